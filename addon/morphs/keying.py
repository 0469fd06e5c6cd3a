"""Making shape keys, their F-curves and text keys, in place of any that have the same name."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Action, FCurve, Object

from ...core.scene import Marker
from ..animation.clips import Clip
from ..animation.holders import Holder
from ..animation.placement import morph_path
from ..animation.switching import new_action
from ..blender.linked import require_local
from ..blender.versions import fcurves
from ..capture.animation import rate_of
from ..stored.markers import add_marker, read_marker


def basis_name(obj: Object) -> str:
    return obj.data.shape_keys.reference_key.name if obj.data.shape_keys else "Basis"


def shape_key(obj: Object, name: str) -> Any:
    """The shape key of that name, made if there is none."""
    if not obj.data.shape_keys:
        obj.shape_key_add(name=basis_name(obj), from_mix=False)
    key = obj.data.shape_keys.key_blocks.get(name)
    if key is None:
        key = obj.shape_key_add(name=name, from_mix=False)
        key.value = 0
    return key


def morph_action(obj: Object, clip: Clip) -> Action:
    """The action that moves the object's shape keys while the clip plays."""
    holder = Holder(obj, True)
    action = (holder.animation and holder.animation.action) or clip.actions.get(holder)
    action = action or new_action(f"{clip.name} ({obj.name})", holder, rate_of(clip.lead))
    require_local(action)
    holder.assign(action)
    return action


def empty_curve(key: Any, action: Action) -> FCurve:
    """The F-curve of a shape key's value in the action that is assigned to it, without keys."""
    # This makes the curve, and whatever this Blender wants around it.
    key.keyframe_insert("value", frame=0)
    path = morph_path(key.name)
    curve = next(each for each in fcurves(action, key.id_data) if each.data_path == path)
    curve.keyframe_points.clear()
    return curve


def _words(text: str) -> list[str]:
    return text.lower().split()


def put_text_keys(clip: Clip, markers: Sequence[Marker]) -> None:
    wanted = [_words(marker.text) for marker in markers]
    missing = list(markers)
    for action in filter(None, dict.fromkeys(clip.actions.values())):
        for existing in list(action.pose_markers):
            old = read_marker(existing, rate_of(action))
            same = [m for m in missing if m.text == old.text and abs(m.time - old.time) < 1e-5]
            if same:
                missing.remove(same[0])
            elif _words(old.text) in wanted:
                action.pose_markers.remove(existing)
    lead: Action = clip.lead
    for marker in missing:
        add_marker(lead, Marker(marker.time, marker.text), rate_of(lead))
