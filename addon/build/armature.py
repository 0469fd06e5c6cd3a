"""Bones that point at their children, each remembering how its axes stand to the file's."""

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...core.scene import Floats, Node
from ...core.scene.arrays import finite
from ...core.scene.spaces import aimed_bones
from ...core.scene.transforms import IDENTITY, affine, decompose, in_units, inverse
from ..capture.armature import rest_matrices
from ..stored.declared import declared, write_values
from ..stored.mirror_bones import pair_up
from ..stored.names import remember, shown_name

_FLIP_X = np.diag([-1.0, 1, 1])


def build_bones(armature: Object, bones: Sequence[Node], scale: float) -> dict[int, str]:
    """Returns the name that each node has as a bone."""
    row = {bone.id: index for index, bone in enumerate(bones)}
    parents = np.array([row.get(bone.parent, -1) for bone in bones])
    local = in_units(finite(np.array([bone.matrix for bone in bones], np.float64)), scale)
    local[:, 3] = IDENTITY[3]
    rest = local.copy()
    for index, parent in enumerate(parents.tolist()):
        if parent >= 0:
            rest[index] = finite(rest[parent].dot(local[index]), 1e9)
    names = _edit_bones(armature, bones, rest, parents)
    data = armature.data
    order = {name: index for index, name in enumerate(data.bones.keys())}
    held = rest_matrices(data)[[order[name] for name in names]]
    axes = finite(inverse(rest[:, :3, :3]) @ held[:, :3, :3])
    for index, (node, name) in enumerate(zip(bones, names, strict=True)):
        stored = remember(data.bones[name], node.name, node.id, None)
        stored.axes = axes[index].ravel().tolist()
        write_values(stored, node.properties, declared("node"))
    if posed := {row: node.pose for row, node in enumerate(bones) if node.pose is not None}:
        rows = list(posed)
        turns, poses = affine(axes[rows]), in_units(finite(np.array(list(posed.values()))), scale)
        parts = decompose(finite(inverse(local[rows] @ turns) @ poses @ turns))
        for index, *basis in zip(rows, *parts, strict=True):
            _set_pose(armature.pose.bones[names[index]], *basis)
    for left, right in _twins(bones):
        pair_up(data.bones[names[left]], data.bones[names[right]])
    return dict(zip(row, names, strict=True))


def _twins(bones: Sequence[Node]) -> list[tuple[int, int]]:
    """The rows of each left and right bone that were given names for mirroring."""
    rows = {bone.label: row for row, bone in enumerate(bones)}
    lefts = (label for label in rows if label.endswith(".L"))
    return [(rows[label], rows[twin]) for label in lefts if (twin := f"{label[:-1]}R") in rows]


def _edit_bones(
    armature: Object, bones: Sequence[Node], rest: Floats, parents: Floats
) -> list[str]:
    rotations, lengths = aimed_bones(rest, parents)
    heads = rest[:, :3, 3]
    # Blender's mirroring expects that of twins which stand opposite each other.
    for left, right in _twins(bones):
        if np.abs(_FLIP_X @ heads[left] - heads[right]).max() < 0.01 * np.ptp(heads, axis=0).max():
            rotations[right], lengths[right] = _FLIP_X @ rotations[left] @ _FLIP_X, lengths[left]
    # Blender deletes a bone whose tail rounds to its head.
    lengths = np.maximum(lengths, 1e-4 * np.maximum(np.abs(heads).max(axis=1), 1))
    bpy.context.view_layer.objects.active = armature
    _set_mode(armature, "EDIT")
    made: list[bpy.types.EditBone] = []
    new_bone = armature.data.edit_bones.new
    columns = (each.tolist() for each in (affine(rotations, heads), lengths, parents))
    for node, matrix, length, parent in zip(bones, *columns, strict=True):
        bone = new_bone(shown_name(node.label or node.name, "Bone"))
        bone.tail = (0, length, 0)
        bone.matrix = Matrix(matrix)
        if parent >= 0:
            bone.parent = made[parent]
        made.append(bone)
    names = [bone.name for bone in made]
    _set_mode(armature, "OBJECT")
    return names


def _set_mode(armature: Object, mode: str) -> None:
    # A script may have overridden the scene, but the active object would still be the window's.
    edited = armature if armature.mode == "EDIT" else None
    with bpy.context.temp_override(active_object=armature, object=armature, edit_object=edited):
        bpy.ops.object.mode_set(mode=mode)


def _set_pose(bone: bpy.types.PoseBone, location: Floats, rotation: Floats, scale: Floats) -> None:
    stored = bone.bone.oldbones
    bone.location = stored.rest_location = location
    bone.rotation_quaternion = stored.rest_rotation = rotation
    bone.scale = stored.rest_scale = scale
