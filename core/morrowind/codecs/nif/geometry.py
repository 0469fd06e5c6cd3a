"""Shapes and their vertices."""

from typing import Annotated, Any

from ....binary import (
    F32,
    U16,
    U32,
    Array,
    Count,
    Flag,
    Floats,
    Integers,
    Kind,
    ListOf,
    Reader,
    Stated,
    Vector3,
    When,
    empty,
)
from ....binary.arrays import check_indices
from ....binary.compiler import Unusual
from .links import NO_LINK, Ref, no_items
from .objects import ORIGIN, NiAVObject, NiObject

MAX_VERTICES = MAX_TRIANGLES = 0xFFFF


class NiGeometry(NiAVObject):
    data: Ref = NO_LINK
    skin: Ref = NO_LINK


class NiTriBasedGeom(NiGeometry): ...


class NiTriShape(NiTriBasedGeom): ...


class NiTriStrips(NiTriBasedGeom): ...


class NiLines(NiGeometry): ...


def per_vertex(*shape: int) -> Array:
    return Array("<f4", *shape, count="vertex_count")


class NiGeometryData(NiObject):
    """`uv_sets` has the shape (sets, vertices, 2). Counts and flags are worked out on writing."""

    vertex_count: Annotated[int, Stated(U16, lambda d: len(d.vertices))] = 0
    has_vertices: Annotated[int, Stated(U32, lambda d: 1 if len(d.vertices) else 0)] = 0
    vertices: Annotated[
        Floats, Array("<f4", 3, count=lambda d: d.has_vertices and d.vertex_count)
    ] = empty("<f4", 3)
    has_normals: Annotated[int, Flag(U32, "normals")] = 0
    normals: Annotated[Floats | None, per_vertex(3), When("has_normals")] = None
    center: Vector3 = ORIGIN
    radius: F32 = 0.0
    has_colors: Annotated[int, Flag(U32, "colors")] = 0
    colors: Annotated[Floats | None, per_vertex(4), When("has_colors")] = None
    uv_set_count: Annotated[int, Stated(U16, lambda d: len(d.uv_sets))] = 0
    has_uv_sets: Annotated[int, Stated(U32, lambda d: 1 if len(d.uv_sets) else 0)] = 0
    uv_sets: Annotated[
        Floats, Array("<f4", "vertex_count", 2, count=lambda d: d.has_uv_sets and d.uv_set_count)
    ] = empty("<f4", 0, 2)


class NiTriBasedGeomData(NiGeometryData):
    triangle_count: U16 = 0


class NiTriShapeData(NiTriBasedGeomData):
    """Each of `shared_normals` lists vertices at one place."""

    triangle_count: Annotated[int, Stated(U16, lambda d: len(d.triangles))] = 0
    corner_count: Annotated[int, Stated(U32, lambda d: 3 * len(d.triangles))] = 0
    triangles: Annotated[
        Integers, Array("<u2", 3, count=lambda d: d.corner_count and d.triangle_count)
    ] = empty("<u2", 3)
    shared_normals: Annotated[list[Integers], ListOf(Array("<u2", count=U16), count=U16)] = (
        no_items()
    )

    @property
    def misstates_corners(self) -> bool:
        """Whether the corner count that would be written is not three a triangle."""
        stored = self.corner_count
        return isinstance(stored, Unusual) and stored.usual == 3 * len(self.triangles)

    def check(self) -> None:
        check_indices(self.triangles, self.vertex_count)


class NiTriShapeDynamicData(NiTriShapeData):
    active_vertices: U16 = 0
    active_triangles: U16 = 0


class Strips(Kind):
    """The length of every strip, then the indices of every strip."""

    def __init__(self, count: object) -> None:
        self.lengths = Array("<u2", count=count, noun="strip lengths")
        self.indices = Array("<u2", count=lambda length: length, noun="strip indices")

    def read(self, reader: Reader, record: Any) -> list[Integers]:
        return [self.indices.read(reader, n) for n in self.lengths.read(reader, record).tolist()]

    def write(self, out: bytearray, value: list[Integers], record: Any) -> None:
        self.lengths.write(out, [len(strip) for strip in value], record)
        for strip in value:
            self.indices.write(out, strip, len(strip))


def triangles_in(strips: list[Integers]) -> int:
    return sum(max(len(strip) - 2, 0) for strip in strips)


class NiTriStripsData(NiTriBasedGeomData):
    triangle_count: Annotated[int, Stated(U16, lambda d: triangles_in(d.strips))] = 0
    strips: Annotated[list[Integers], Strips(U16)] = no_items()

    def check(self) -> None:
        for strip in self.strips:
            check_indices(strip, self.vertex_count)


class NiLinesData(NiGeometryData):
    """A vertex whose entry in `connected` is 1 has a line to the next."""

    connected: Annotated[Integers, Array("u1", count="vertex_count")] = empty("u1")


class NiScreenPolygon(NiObject):
    vertex_count: Annotated[int, Count(U16, "vertices")] = 0
    vertices: Annotated[Floats, per_vertex(3)] = empty("<f4", 3)
    has_uvs: Annotated[int, Flag(U32, "uvs")] = 0
    uvs: Annotated[Floats | None, per_vertex(2), When("has_uvs")] = None
    has_colors: Annotated[int, Flag(U32, "colors")] = 0
    colors: Annotated[Floats | None, per_vertex(4), When("has_colors")] = None
    property_states: Annotated[Integers, Array("<i4")] = empty("<i4")
