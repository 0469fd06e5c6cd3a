"""Adds Oldbones to Blender and takes it away again."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

import bpy

from . import operators, panels
from .preferences import Preferences
from .stored import groups

_undo_steps: list[Callable[[], None]] = []


def _interface_modules() -> list[ModuleType]:
    """Each may have `CLASSES`, and `MENUS`: pairs of a menu's name and a function to add to it."""
    return [
        import_module(f".{module.name}", package.__name__)
        for package in (operators, panels)
        for module in iter_modules(package.__path__)
    ]


def register() -> None:
    if _undo_steps:
        return
    groups.register()
    _undo_steps.append(groups.unregister)
    modules = _interface_modules()
    for cls in (Preferences, *(cls for each in modules for cls in getattr(each, "CLASSES", ()))):
        bpy.utils.register_class(cls)
        _undo_steps.append(partial(bpy.utils.unregister_class, cls))
    for module in modules:
        for name, draw in getattr(module, "MENUS", ()):
            menu = getattr(bpy.types, name)
            menu.append(draw)
            _undo_steps.append(partial(menu.remove, draw))


def unregister() -> None:
    while _undo_steps:
        _undo_steps.pop()()
