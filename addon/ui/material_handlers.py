"""Keeps images and materials in step with what happens to them in Blender."""

from typing import Any

import bpy

from ..build.alpha import follow_alpha
from ..build.flipbook import stop_if_retextured
from ..stored.colours import convert_old_colours
from ..stored.history import history_of, key_of
from ..stored.images import file_of, is_stamped, just_imported, restamp
from ..stored.locations import forget, relocate_images

_WATCH_SECONDS = 0.3
_states: dict[int, tuple[bool, bool]] = {}
"""By `session_uid`: whether an image had pixels, and unsaved paint, when it was last looked at."""


def _opened(*_: Any) -> None:
    convert_old_colours()
    forget()
    relocate_images()
    _states.clear()
    for image in filter(is_stamped, bpy.data.images):
        _matches_its_file(image)


def _appended(*_: Any) -> None:
    convert_old_colours()


def _matches_its_file(image: bpy.types.Image) -> None:
    if (now := restamp(image)) is None or not (history := history_of(None)):
        return
    key = key_of(file_of(image))
    # What it now shows is newer than what an export last wrote there.
    if key in history and history[key].known.digest != now:
        del history[key]


def watch_images() -> float:
    """A timer. No handler tells when Blender reads an image's file, or saves it."""
    just_imported.clear()
    for image in bpy.data.images:
        state = image.has_data, image.is_dirty
        # One that import stamped may have been read before the file changed.
        before = _states.get(image.session_uid, state if is_stamped(image) else None)
        if state == (True, False) != before:
            _matches_its_file(image)
        _states[image.session_uid] = state
    return _WATCH_SECONDS


def _updated(_: Any, graph: Any) -> None:
    if graph.id_type_updated("MATERIAL") or graph.id_type_updated("IMAGE"):
        for updated in (update.id for update in graph.updates):
            if isinstance(updated, bpy.types.Material):
                stop_if_retextured(updated.original)
                follow_alpha(updated.original)
            elif isinstance(updated, bpy.types.Image) and not updated.original.has_data:
                _matches_its_file(updated.original)
        if bpy.data.images and not bpy.app.timers.is_registered(watch_images):
            bpy.app.timers.register(watch_images, persistent=True)
        watch_images()


TIMERS = (watch_images,)
HANDLERS = [("load_post", _opened), ("depsgraph_update_post", _updated)]
if hasattr(bpy.app.handlers, "blend_import_post"):
    HANDLERS.append(("blend_import_post", _appended))
