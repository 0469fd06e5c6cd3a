"""An object's transform at rest, whatever the frame."""

from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Quaternion

from ...core.scene import Floats
from ...core.scene.transforms import IDENTITY, affine, inverse
from ..playback import Holder
from ..versions import fcurves
from .armature import tail_to_node
from .baking import is_constrained, local_matrix
from .curves import quaternions, rotation_property
from .stage import Stage

_NO_OFFSET = Matrix.Identity(4)


def parent_bone(obj: Object) -> Any:
    if obj.parent_type == "BONE" and obj.parent and obj.parent.type == "ARMATURE":
        return obj.parent.data.bones.get(obj.parent_bone)
    return None


def parent_offset(obj: Object) -> Floats | None:
    """What stands between the parent node and the object's own transform, in Blender's units."""
    if obj.parent is None:
        return None
    offset = obj.matrix_parent_inverse
    if bone := parent_bone(obj):
        return _to_node(bone) @ np.array(offset, np.float64)
    return None if offset == _NO_OFFSET else np.array(offset, np.float64)


def _to_node(bone: Any) -> Floats:
    if bone.use_relative_parent:
        # The child is then placed in the armature's space, and follows only the bone's change.
        return _axes(bone) @ inverse(np.array(bone.matrix_local))
    return tail_to_node(bone)


def rides_on_shape(obj: Object) -> bool:
    """Whether it hangs on its parent's vertices or path, rather than on its origin."""
    parent = obj.parent
    if parent is None:
        return False
    is_path = parent.type == "CURVE" and parent.data.use_path
    return bool(is_path or obj.parent_type.startswith("VERTEX"))


def rest_matrix(obj: Object, offset: Floats | None) -> Any:
    """Relative to the parent node, in Blender's units."""
    if (obj.constraints and is_constrained(obj)) or rides_on_shape(obj):
        return _evaluated(obj)
    basis = _rest_basis(obj) if obj.animation_data or obj.oldbones.actions else obj.matrix_basis
    return basis if offset is None else offset @ np.array(basis, np.float64)


def parent_world(obj: Object) -> Floats:
    """The rest matrix in the world of the node that the object hangs on."""
    parent = obj.parent
    if parent is None:
        return IDENTITY
    world = parent_world(parent) @ np.array(rest_matrix(parent, parent_offset(parent)), np.float64)
    if bone := parent_bone(obj):
        world = world @ np.array(bone.matrix_local) @ inverse(_axes(bone))
    return world


def _axes(bone: Any) -> Floats:
    return affine(tail_to_node(bone)[:3, :3])


def _evaluated(obj: Object) -> Floats:
    with Stage() as stage:
        copy = stage.copy(obj)
        local = local_matrix(copy.evaluated_get(stage.evaluate()))
    bone = parent_bone(obj)
    return _axes(bone) @ local if bone else local


def _rest_basis(obj: Object) -> Matrix:
    """A keyed channel shows the current frame. It rests as stored, or else as at its first key."""
    holder = Holder(obj)
    mode, stored = obj.rotation_mode, obj.oldbones
    actions = [holder.animation and holder.animation.action]
    actions += [strip.action for strip in holder.live_strips()]
    # Import stores the rest whenever one of its actions moves the object itself.
    actions += holder.listed() if stored.is_property_set("rest_location") else []
    names = {"location": "location", rotation_property(mode): "rotation", "scale": "scale"}
    keyed = [
        curve
        for action in reversed([each for each in dict.fromkeys(actions) if each])
        for curve in fcurves(action, obj)
        if curve.data_path in names and curve.keyframe_points and not curve.mute
    ]
    if not keyed:
        return obj.matrix_basis
    values = {name: list(getattr(obj, name)[:]) for name in names}
    parts = {}
    if stored.is_property_set("rest_location"):
        channels = {names[curve.data_path] for curve in keyed}
        parts = {channel: getattr(stored, f"rest_{channel}") for channel in channels}
    else:
        for curve in keyed:
            values[curve.data_path][curve.array_index] = curve.keyframe_points[0].co.y
    location, rotation, scale = values.values()
    return Matrix.LocRotScale(
        parts.get("location", location),
        parts["rotation"] if "rotation" in parts else Quaternion(quaternions(rotation, mode)),
        parts.get("scale", scale),
    )
