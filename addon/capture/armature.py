"""Bones as nodes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from bpy.types import Armature, Bone, Object

from ...core.scene import Floats, Node
from ...core.scene.transforms import IDENTITY, affine, compose, in_units, inverse
from ..animation.placement import Placement
from ..stored.declared import declared, read_values
from ..stored.mirror_bones import restore_twins
from ..stored.names import bone_name
from ..stored.other_addons import READERS
from .matrices import read_matrices


def rest_matrices(armature: Armature) -> Floats:
    return read_matrices(armature.bones, "matrix_local")


def axes_of(bones: Sequence[Bone]) -> Floats:
    """Each bone's axes in those of the file's node."""
    axes = np.array([bone.oldbones.axes[:] for bone in bones]).reshape(-1, 3, 3)
    unset = [row for row, bone in enumerate(bones) if not bone.oldbones.is_property_set("axes")]
    for addon in READERS if unset else ():
        if theirs := addon.bone_axes(bones[0].id_data):
            axes[unset] = [theirs[bones[row].name] for row in unset]
    return axes


def tail_to_node(bone: Bone) -> Floats:
    """From the space in which Blender hangs an object on a bone to that of the file's node."""
    (axes,) = axes_of([bone])
    return affine(axes, axes[:, 1] * bone.length)


def capture_bones(
    armature: Object, parent: int, first_id: int, scale: float, *, marked: bool
) -> Iterator[tuple[Node, Placement]]:
    """Parents first, with ids that count down. `marked` says whether stored ids are to count."""
    restore_twins(armature.data)
    bones = list(armature.data.bones)
    if not bones:
        return
    row = {bone: index for index, bone in enumerate(bones)}
    parents = [row.get(bone.parent, -1) for bone in bones]
    groups = [bone.oldbones for bone in bones]
    axes = affine(axes_of(bones))
    from_axes = inverse(axes)
    rest = in_units(rest_matrices(armature.data), 1 / scale) @ from_axes
    local = inverse(np.append(rest, [IDENTITY], axis=0))[parents] @ rest
    before = local @ axes
    poses = _poses(groups, before, from_axes, scale)
    known = declared("node")
    for index, (bone, stored) in enumerate(zip(bones, groups, strict=True)):
        node = Node(
            id=first_id - index,
            name=bone_name(bone),
            kind="bone",
            parent=parent if parents[index] < 0 else first_id - parents[index],
            matrix=local[index],
            pose=poses.get(index),
            deforms=bone.use_deform,
            properties=read_values(stored, known),
            origin=stored.id if marked else 0,
            label=bone.name,
        )
        yield node, Placement(armature, node.label, before[index], from_axes[index])


def _poses(groups: list[Any], before: Floats, after: Floats, scale: float) -> dict[int, Floats]:
    """By row, for the bones that stand away from their rest when nothing moves them."""
    posed = {
        row: (stored.rest_location[:], stored.rest_rotation[:], stored.rest_scale[:])
        for row, stored in enumerate(groups)
        if stored.is_property_set("rest_location")
    }
    if not posed:
        return {}
    rows = list(posed)
    basis = in_units(compose(*map(np.array, zip(*posed.values(), strict=True))), 1 / scale)
    return dict(zip(rows, before[rows] @ basis @ after[rows], strict=True))
