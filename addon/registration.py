"""Adds Oldbones to Blender and takes it away again."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

import bpy

from . import journal, operators, overview, panels, preferences
from .stored import groups

_undo_steps: list[Callable[[], None]] = []


def _modules() -> list[ModuleType]:
    found = [
        import_module(f".{module.name}", package.__name__)
        for package in (operators, panels)
        for module in iter_modules(package.__path__)
    ]
    return [preferences, journal, overview, *found]


def _add(module: ModuleType) -> None:
    """A module may have any of these:

    `CLASSES`; `PROPERTIES`, each a Blender type, a name and a property; `MENUS`, each a menu's
    name and a function to add to it; `HANDLERS`, each an event's name and a function.
    """
    for cls in getattr(module, "CLASSES", ()):
        bpy.utils.register_class(cls)
        _undo_steps.append(partial(bpy.utils.unregister_class, cls))
    for owner, name, definition in getattr(module, "PROPERTIES", ()):
        setattr(owner, name, definition)
        _undo_steps.append(partial(delattr, owner, name))
    for name, draw in getattr(module, "MENUS", ()):
        menu = getattr(bpy.types, name)
        menu.append(draw)
        _undo_steps.append(partial(menu.remove, draw))
    for event, handler in getattr(module, "HANDLERS", ()):
        handlers = getattr(bpy.app.handlers, event)
        handlers.append(bpy.app.handlers.persistent(handler))
        _undo_steps.append(partial(handlers.remove, handler))


def register() -> None:
    if _undo_steps:
        return
    _undo_steps.append(groups.unregister)
    try:
        groups.register()
        for module in _modules():
            _add(module)
    except Exception:
        # Blender does not call `unregister` after a failure, and a second try would then fail too.
        unregister()
        raise


def unregister() -> None:
    while _undo_steps:
        _undo_steps.pop()()
