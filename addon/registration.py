"""Adds Oldbones to Blender and takes it away again."""

import atexit
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType
from typing import Any

import bpy

from . import games, ui
from .build.alpha import wire_alpha
from .build.depth import show_depth
from .build.flipbook import show_frames
from .build.particles import refresh_particles
from .build.sprites import refresh_sprites
from .stored import groups, history, other_addons

_undo_steps: list[Callable[[], None]] = []
_set_aside: dict[type, dict[str, Any]] = {}


def _modules() -> list[ModuleType]:
    found = [
        import_module(module.name)
        for package in (ui, games)
        for module in walk_packages(package.__path__, f"{package.__name__}.")
    ]
    return [history, *found]


def _add_class(cls: type) -> None:
    annotations = vars(cls).get("__annotations__", {})
    annotations.update(_set_aside.pop(cls, {}))
    bpy.utils.register_class(cls)

    def remove() -> None:
        bpy.utils.unregister_class(cls)
        # Blender never frees the class, and bpy 4.2 crashes at exit if that keeps a callback alive.
        _set_aside[cls] = dict(annotations)
        annotations.clear()

    _undo_steps.append(remove)


def _add(module: ModuleType) -> None:
    """A module may have any of these:

    `CLASSES`; `PROPERTIES`, each a Blender type, a name and a property; `MENUS`, each a menu's
    name and a function to add to it; `HANDLERS`, each an event's name and a function;
    `TIMERS`, the functions that it may have left waiting;
    `ADDON_READERS`, which read the scenes of other add-ons.
    """
    for cls in getattr(module, "CLASSES", ()):
        _add_class(cls)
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
    for reader in getattr(module, "ADDON_READERS", ()):
        other_addons.READERS.append(reader)
        _undo_steps.append(partial(other_addons.READERS.remove, reader))
    for timer in getattr(module, "TIMERS", ()):
        _undo_steps.append(partial(_stop, timer))


def _stop(timer: Callable[[], Any]) -> None:
    if bpy.app.timers.is_registered(timer):
        bpy.app.timers.unregister(timer)


def _refresh_preview(obj: bpy.types.Object) -> None:
    refresh_sprites(obj)
    refresh_particles(obj)


def register() -> None:
    if _undo_steps:
        return
    _undo_steps.append(groups.unregister)
    try:
        groups.register(_refresh_preview, wire_alpha, show_depth, show_frames)
        for module in _modules():
            _add(module)
    except Exception:
        # Blender does not call `unregister` after a failure, and a second try would then fail too.
        unregister()
        raise
    if not bpy.app.binary_path:
        # The bpy module hangs or crashes at exit while an add-on is registered.
        atexit.register(unregister)
        _undo_steps.append(partial(atexit.unregister, unregister))


def unregister() -> None:
    while _undo_steps:
        _undo_steps.pop()()
