"""Bones as nodes."""

from collections.abc import Iterator

import numpy as np
from bpy.types import Armature, Bone, Object

from ...core.scene import Floats, Node
from ...core.scene.transforms import IDENTITY, affine, compose, in_units, inverse
from ..placement import Placement
from ..stored.declared import declared, read_values
from ..stored.names import bone_name


def matrices(items: object, name: str, count: int) -> Floats:
    values = np.empty(count * 16, np.float32)
    items.foreach_get(name, values)  # type: ignore[attr-defined]
    return values.reshape(-1, 4, 4).swapaxes(1, 2).astype(np.float64)


def rest_matrices(armature: Armature) -> Floats:
    return matrices(armature.bones, "matrix_local", len(armature.bones))


def tail_to_node(bone: Bone) -> Floats:
    """From the space in which Blender hangs an object on a bone to that of the file's node."""
    axes = np.array(bone.oldbones.axes, np.float64).reshape(3, 3)
    return affine(axes, axes[:, 1] * bone.length)


def capture_bones(
    armature: Object, parent: int, first_id: int, scale: float, *, marked: bool
) -> Iterator[tuple[Node, Placement]]:
    """Parents first, with ids that count down. `marked` says whether stored ids are to count."""
    bones = list(armature.data.bones)
    if not bones:
        return
    row = {bone: index for index, bone in enumerate(bones)}
    parents = [row.get(bone.parent, -1) for bone in bones]
    axes = affine(np.array([bone.oldbones.axes[:] for bone in bones]).reshape(-1, 3, 3))
    from_axes = inverse(axes)
    rest = in_units(rest_matrices(armature.data), 1 / scale) @ from_axes
    local = inverse(np.append(rest, [IDENTITY], axis=0))[parents] @ rest
    before = local @ axes
    for index, bone in enumerate(bones):
        stored = bone.oldbones
        node = Node(
            id=first_id - index,
            name=bone_name(bone),
            kind="bone",
            parent=parent if parents[index] < 0 else first_id - parents[index],
            matrix=local[index],
            deforms=bone.use_deform,
            properties=read_values(stored, declared("node")),
            origin=stored.id if marked else 0,
            label=bone.name,
        )
        if stored.is_property_set("rest_location"):
            parts = stored.rest_location, stored.rest_rotation, stored.rest_scale
            basis = in_units(compose(*(np.array(part, np.float64) for part in parts)), 1 / scale)
            node.pose = before[index] @ basis @ from_axes[index]
        yield node, Placement(armature, bone.name, before[index], from_axes[index])
