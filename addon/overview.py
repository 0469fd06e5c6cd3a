"""What the sidebar shows of the active model, worked out once for each change to the scene.

It holds names alone: after an undo, a reference to a datablock would crash Blender.
"""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy

from ..core.errors import FormatError
from .playback import Take, find_takes
from .scope import choose_scope
from .takes import current_take, model_of


@dataclass(frozen=True)
class Overview:
    source: Path | None
    """The file that an export would go back to."""
    problem: str
    """Why its record cannot be read."""
    has_objects: bool
    animations: dict[str, bool]
    """The leading action of each animation, and whether it is a file's timeline."""
    playing: tuple[str, ...]
    """The actions of the animation that plays, the leading one first."""
    with_text_keys: tuple[str, ...]
    """Its leading action, and any other that has markers."""


def active_takes() -> list[Take]:
    return find_takes(model_of(bpy.context.view_layer.objects.active))


def overview() -> Overview:
    data, active = bpy.data, bpy.context.view_layer.objects.active
    state = (bpy.context.scene.name, active and active.name, len(data.objects), len(data.actions))
    found = _overview(state)
    if not all(name in data.actions for name in (*found.animations, *found.playing)):
        forget()
        found = _overview(state)
    return found


@lru_cache(maxsize=1)
def _overview(state: object) -> Overview:
    objects = model_of(bpy.context.view_layer.objects.active)
    try:
        source = choose_scope().source
        path, takes = source.path if source else None, find_takes(objects)
    except FormatError as error:
        return Overview(None, str(error), False, {}, (), ())
    animations = {take.lead.name: take.timeline for take in takes if take.lead}
    take = current_take(takes)
    actions = list(filter(None, dict.fromkeys([take.lead, *take.actions.values()]))) if take else []
    marked = [action for action in actions if action is actions[0] or action.pose_markers]
    playing, with_text_keys = (tuple(each.name for each in some) for some in (actions, marked))
    return Overview(path, "", bool(objects), animations, playing, with_text_keys)


def forget(*_: Any) -> None:
    _overview.cache_clear()


def _forget_unless_dragging(*_: Any) -> None:
    window = bpy.context.window
    running = (each.bl_idname for each in window.modal_operators) if window else ()
    if not any(name.startswith("TRANSFORM_OT") for name in running):
        forget()


HANDLERS = (
    ("depsgraph_update_post", _forget_unless_dragging),
    *((event, forget) for event in ("undo_post", "redo_post", "load_post")),
)
