"""An object's transform at rest, whatever the frame."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Euler, Matrix, Quaternion

from ...core.scene import Floats
from ...core.scene.transforms import IDENTITY, affine, inverse
from ..animation.holders import Holder
from ..blender.objects import rides_on_shape
from ..blender.versions import fcurves
from .armature import tail_to_node
from .baking import is_constrained, local_matrix
from .curves import quaternions, rotation_property
from .temporary_scene import Stage

_UNMOVED = Matrix.Identity(4)


class Standing(NamedTuple):
    """Where an object rests, in Blender's units."""

    parent: Object | None
    bone: Any
    offset: Floats
    """What stands between the parent node and the object's own transform."""
    matrix: Floats
    """Relative to the parent node."""


def standing(obj: Object) -> Standing:
    parent, bone, offset = obj.parent, None, IDENTITY
    if parent is not None:
        if obj.parent_type == "BONE" and parent.type == "ARMATURE":
            bone = parent.data.bones.get(obj.parent_bone)
        offset = _array(obj.matrix_parent_inverse)
        if bone:
            offset = _to_node(bone) @ offset
    if rides_on_shape(obj) or is_constrained(obj):
        return Standing(parent, bone, offset, _evaluated(obj, bone))
    basis = _rest_basis(obj) if obj.animation_data or obj.oldbones.actions else obj.matrix_basis
    own = _array(basis)
    return Standing(parent, bone, offset, own if offset is IDENTITY else offset @ own)


def _array(matrix: Matrix) -> Floats:
    # Blender works out an object's own Matrix anew for each number that is read from it.
    matrix = matrix.copy()
    return IDENTITY if matrix == _UNMOVED else np.array([row[:] for row in matrix[:]])


def _to_node(bone: Any) -> Floats:
    if bone.use_relative_parent:
        # The child is then placed in the armature's space, and follows only the bone's change.
        return _axes(bone) @ inverse(np.array(bone.matrix_local))
    return tail_to_node(bone)


def parent_world(child: Standing) -> Floats:
    """The rest matrix in the world of the node that an object hangs on."""
    if child.parent is None:
        return IDENTITY
    parent = standing(child.parent)
    world = parent_world(parent) @ parent.matrix
    if child.bone:
        world = world @ np.array(child.bone.matrix_local) @ inverse(_axes(child.bone))
    return world


def _axes(bone: Any) -> Floats:
    return affine(tail_to_node(bone)[:3, :3])


def _evaluated(obj: Object, bone: Any) -> Floats:
    with Stage() as stage:
        copy = stage.copy(obj)
        local = local_matrix(copy.evaluated_get(stage.evaluate()))
    return _axes(bone) @ local if bone else local


def _rest_basis(obj: Object) -> Matrix:
    """A keyed channel shows the current frame. It rests as stored, or else as at its first key."""
    holder = Holder(obj)
    mode, stored = obj.rotation_mode, obj.oldbones
    actions = [holder.action]
    actions += [strip.action for strip in holder.live_strips()]
    # Import stores the rest whenever one of its actions moves the object itself.
    actions += holder.listed() if stored.is_property_set("rest_location") else []
    names = {"location": "location", rotation_property(mode): "rotation", "scale": "scale"}
    keyed = [
        (path, curve)
        for action in reversed([each for each in dict.fromkeys(actions) if each])
        for curve in fcurves(action, obj)
        if (path := curve.data_path) in names and curve.keyframe_points and not curve.mute
    ]
    if not keyed:
        return obj.matrix_basis
    values = {name: list(getattr(obj, name)[:]) for name in names}
    parts = {}
    if stored.is_property_set("rest_location"):
        channels = {names[path] for path, _ in keyed}
        parts = {channel: getattr(stored, f"rest_{channel}") for channel in channels}
    else:
        for path, curve in keyed:
            values[path][curve.array_index] = curve.keyframe_points[0].co.y
    location, rotation, scale = values.values()
    return Matrix.LocRotScale(
        parts.get("location", location),
        parts["rotation"] if "rotation" in parts else _rotation(rotation, mode),
        parts.get("scale", scale),
    )


def _rotation(values: list[float], mode: str) -> Euler | Quaternion:
    return Euler(values, mode) if len(values) == 3 else Quaternion(quaternions(values, mode))
