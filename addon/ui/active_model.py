"""What the sidebar shows of the active model, worked out again only when it may differ.

It holds names alone: after an undo, a reference to a datablock would crash Blender. They are full
names, since a linked action may be called the same as a local one.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy

from ...core.errors import FormatError
from ..animation.clips import Clip, find_clips
from ..animation.holders import holders
from ..animation.switching import current_clip, model_of
from ..scope import active_source, home_of
from ..stored.source import Source


@dataclass(frozen=True)
class Overview:
    source: Path | None
    """The file that an export would go back to."""
    format: str
    problem: str = ""
    """Why its record cannot be read."""
    can_animate: bool = False
    has_text_keys: bool = False
    has_morphs: bool = False
    """What its format can hold. Objects that came from no file may be meant for any."""
    animations: dict[str, bool] = field(default_factory=dict)
    """The leading action of each animation, and whether it is a file's timeline."""
    playing: tuple[str, ...] = ()
    """The actions of the animation that plays, the leading one first."""
    with_text_keys: tuple[str, ...] = ()
    """Its leading action, and any other that has markers."""
    has_outdated_keys: bool = False
    """Whether an edit of the rest pose has changed an animation."""


def actions_by_name() -> dict[str, bpy.types.Action]:
    return {action.name_full: action for action in bpy.data.actions}


def active_clips() -> list[Clip]:
    return find_clips(model_of(bpy.context.view_layer.objects.active))


def _state() -> tuple[object, ...]:
    """Quick to get. It stays the same while the user selects and moves parts of a large map."""
    active = bpy.context.view_layer.objects.active
    record = active and active.oldbones.source
    assigned = (holder.animation for holder in holders([active] if active else []))
    parts = [bpy.context.scene, home_of(active), record, *(at.action for at in assigned if at)]
    return len(bpy.data.objects), len(bpy.data.actions), *(at and at.name_full for at in parts)


def overview() -> Overview:
    found = _overview(_state())
    if not actions_by_name().keys() >= {*found.animations, *found.playing}:
        forget()
        found = _overview(_state())
    return found


@lru_cache(maxsize=1)
def _overview(state: object) -> Overview:
    active = bpy.context.view_layer.objects.active
    home = home_of(active)
    try:
        source = Source(home.oldbones.source) if home else active_source()
        path, clips = source.path if source else None, active_clips() if bpy.data.actions else []
    except FormatError as error:
        return Overview(None, "", str(error))
    animations = {clip.lead.name_full: clip.timeline for clip in clips if clip.lead}
    clip = current_clip(clips)
    actions = list(filter(None, dict.fromkeys([clip.lead, *clip.actions.values()]))) if clip else []
    marked = [action for action in actions if action == actions[0] or action.pose_markers]
    playing, with_text_keys = (tuple(each.name_full for each in some) for some in (actions, marked))
    role = source.kind.role if source and home else None
    has_objects = role is not None or bool(model_of(active))
    return Overview(
        path,
        f"{source.kind.game.label} {source.kind.format.label}" if source else "",
        can_animate=bool(clips) or (role.has_animation if role else has_objects),
        has_text_keys=role.has_text_keys if role else has_objects,
        has_morphs=role.has_morphs if role else has_objects,
        animations=animations,
        playing=playing,
        with_text_keys=with_text_keys,
        has_outdated_keys=any(clip.is_outdated() for clip in clips),
    )


def forget(*_: Any) -> None:
    _overview.cache_clear()


def _forget_if_touched(scene: Any, graph: Any) -> None:
    if any(graph.id_type_updated(kind) for kind in ("ACTION", "COLLECTION", "KEY", "ARMATURE")):
        forget()


HANDLERS = (
    ("depsgraph_update_post", _forget_if_touched),
    *((event, forget) for event in ("undo_post", "redo_post", "load_post")),
)
