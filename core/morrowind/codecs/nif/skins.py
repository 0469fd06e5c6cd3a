"""Skins: which bones move a shape's vertices, and how much."""

from typing import Annotated

import numpy as np

from ....binary import (
    F32,
    U8,
    U16,
    U32,
    Array,
    Count,
    Flag,
    Floats,
    Integers,
    ListOf,
    Matrix3,
    Record,
    Rows,
    Stated,
    Vector3,
    When,
    empty,
)
from .geometry import Strips, triangles_in
from .links import NO_LINK, Pointer, Pointers, Ref, no_items
from .objects import IDENTITY, ORIGIN, NiObject

VERTEX_WEIGHT = np.dtype([("vertex", "<u2"), ("weight", "<f4")])


class NiSkinInstance(NiObject):
    data: Ref = NO_LINK
    root: Pointer = NO_LINK
    bones: Pointers = no_items()


class SkinBone(Record):
    """The transform takes the shape's vertices into the bone's space, where the sphere is."""

    rotation: Matrix3 = IDENTITY
    translation: Vector3 = ORIGIN
    scale: F32 = 1.0
    center: Vector3 = ORIGIN
    radius: F32 = 0.0
    weights: Annotated[Rows, Array(VERTEX_WEIGHT, count=U16)] = empty(VERTEX_WEIGHT)


class NiSkinData(NiObject):
    rotation: Matrix3 = IDENTITY
    translation: Vector3 = ORIGIN
    scale: F32 = 1.0
    bone_count: Annotated[int, Count(U32, "bones")] = 0
    partition: Ref = NO_LINK
    bones: Annotated[list[SkinBone], ListOf(SkinBone, count="bone_count")] = no_items()

    def all_weights(self) -> Rows:
        """Those of each bone in turn."""
        return np.concatenate([np.zeros(0, VERTEX_WEIGHT), *(bone.weights for bone in self.bones)])


class Partition(Record):
    """A piece of a skinned shape with few enough bones for a graphics card."""

    vertex_count: Annotated[int, Count(U16, "vertex_map")] = 0
    triangle_count: Annotated[
        int, Stated(U16, lambda p: len(p.triangles) + triangles_in(p.strips))
    ] = 0
    bone_count: Annotated[int, Count(U16, "bones")] = 0
    strip_count: Annotated[int, Count(U16, "strips")] = 0
    bones_per_vertex: U16 = 4
    bones: Annotated[Integers, Array("<u2", count="bone_count")] = empty("<u2")
    vertex_map: Annotated[Integers, Array("<u2", count="vertex_count")] = empty("<u2")
    weights: Annotated[Floats, Array("<f4", "bones_per_vertex", count="vertex_count")] = empty(
        "<f4", 4
    )
    strips: Annotated[list[Integers], Strips("strip_count")] = no_items()
    triangles: Annotated[
        Integers, Array("<u2", 3, count=lambda p: 0 if p.strip_count else p.triangle_count)
    ] = empty("<u2", 3)
    has_bone_indices: Annotated[int, Flag(U8, "bone_indices")] = 0
    bone_indices: Annotated[
        Integers | None,
        Array("u1", "bones_per_vertex", count="vertex_count"),
        When("has_bone_indices"),
    ] = None


class NiSkinPartition(NiObject):
    partitions: Annotated[list[Partition], ListOf(Partition)] = no_items()
