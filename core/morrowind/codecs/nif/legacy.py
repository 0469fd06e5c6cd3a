"""Blocks that this version of the format allows, though Morrowind has no use for them."""

from typing import Annotated

import numpy as np

from ....binary import (
    F32,
    I16,
    U8,
    U16,
    U32,
    Array,
    Bytes,
    Count,
    Flag,
    Floats,
    Integers,
    ListOf,
    Record,
    Rows,
    String,
    Vector,
    When,
    empty,
)
from .controllers import NiTimeController
from .geometry import NiTriBasedGeom, NiTriBasedGeomData, NiTriShapeData
from .links import NO_LINK, LinkListKind, Pointer, Pointers, Ref, Refs, no_items
from .nodes import NiNode
from .objects import NiAVObject, NiObject, NiObjectNET
from .properties import NiProperty, NiTexturingProperty
from .skins import NiSkinInstance


class NiMorphController(NiTimeController): ...


class NiMultiTextureProperty(NiTexturingProperty): ...


class NiEnvMappedTriShapeData(NiTriShapeData): ...


class NiClod(NiTriBasedGeom): ...


class NiClodSkinInstance(NiSkinInstance): ...


class NiTransparentProperty(NiObjectNET):
    unknown: Annotated[bytes, Bytes(6)] = bytes(6)


class NiTextureModeProperty(NiProperty):
    ps2_l: I16 = 0
    ps2_k: I16 = -75


class NiTextureProperty(NiProperty):
    image: Ref = NO_LINK


class NiImage(NiObject):
    external: Annotated[int, Flag(U8, "file_name")] = 1
    file_name: Annotated[str | None, String(), When("external")] = None
    image_data: Annotated[Ref, When(lambda image: not image.external)] = NO_LINK
    unknown_integer: U32 = 7
    unknown_float: F32 = 128.5


def _pixel_size(image: "NiRawImageData") -> int:
    return {1: 3, 2: 4}.get(image.image_type, 0)


class NiRawImageData(NiObject):
    width: U32 = 0
    height: U32 = 0
    image_type: U32 = 1
    pixels: Annotated[
        bytes, Bytes(lambda image: image.width * image.height * _pixel_size(image))
    ] = b""


class NiEnvMappedTriShape(NiObjectNET):
    flags: U16 = 0
    matrix: Annotated[tuple[float, ...], Vector(16)] = (0.0,) * 16
    children: Refs = no_items()
    second_child: Ref = NO_LINK
    third_child: Ref = NO_LINK


class NiBezierTriangle4(NiObject):
    unknown: Annotated[bytes, Bytes(147)] = bytes(147)


class NiBezierMesh(NiAVObject):
    triangles: Refs = no_items()
    unknown_1: U32 = 0
    point_count: Annotated[int, Count(U16, "points")] = 0
    unknown_2: U16 = 0
    points: Annotated[Floats, Array("<f4", 3, count="point_count")] = empty("<f4", 3)
    unknown_3: U32 = 0
    uvs: Annotated[Floats, Array("<f4", 2, count="point_count")] = empty("<f4", 2)
    unknown_4: U32 = 0
    indices: Annotated[Integers, Array("<u2", 4, count=U16)] = empty("<u2", 4)


class NiClodData(NiTriBasedGeomData):
    unknown_1: U16 = 0
    first_count: Annotated[int, Count(U16, "first_table")] = 0
    second_count: Annotated[int, Count(U16, "second_table")] = 0
    third_count: Annotated[int, Count(U16, "third_table")] = 0
    unknown_2: F32 = 0.0
    unknown_3: U16 = 0
    first_table: Annotated[Integers, Array("<u2", 6, count="first_count")] = empty("<u2", 6)
    second_table: Annotated[Integers, Array("<u2", count="second_count")] = empty("<u2")
    third_table: Annotated[Integers, Array("<u2", 6, count="third_count")] = empty("<u2", 6)


OLD_WEIGHT = np.dtype([("weight", "<f4"), ("vertex", "<u2"), ("offset", "<f4", 3)])


class NiTriShapeSkinController(NiTimeController):
    """`weights` holds the rows of every bone in turn, as many as `weight_counts` says."""

    weight_counts: Annotated[Integers, Array("<u4")] = empty("<u4")
    bones: Annotated[
        list[int], LinkListKind(owning=False, count=lambda c: len(c.weight_counts))
    ] = no_items()
    weights: Annotated[
        Rows, Array(OLD_WEIGHT, count=lambda c: int(np.sum(c.weight_counts, dtype=np.int64)))
    ] = empty(OLD_WEIGHT)


class NodeGroup(Record):
    nodes: Pointers = no_items()


class NiBoneLODController(NiTimeController):
    level: U32 = 0
    level_count: Annotated[int, Count(U32, "levels")] = 0
    group_count: U32 = 0
    levels: Annotated[list[NodeGroup], ListOf(NodeGroup, count="level_count")] = no_items()


class NiRoomGroup(NiNode):
    shell: Pointer = NO_LINK
    rooms: Pointers = no_items()


class NiRoom(NiNode):
    walls: Annotated[Floats, Array("<f4", 4)] = empty("<f4", 4)
    portals_in: Pointers = no_items()
    portals_out: Pointers = no_items()
    fixtures: Pointers = no_items()


class NiPortal(NiAVObject):
    portal_flags: U16 = 0
    plane_count: U16 = 0
    vertices: Annotated[Floats, Array("<f4", 3, count=U16)] = empty("<f4", 3)
    adjoiner: Pointer = NO_LINK
