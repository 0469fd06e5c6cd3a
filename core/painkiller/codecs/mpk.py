"""MPK: a level's meshes, with their offsets at the end of the file."""

from dataclasses import field
from typing import Annotated, Any

import numpy as np

from ...binary import (
    U16,
    U32,
    Array,
    Floats,
    Integers,
    ListOf,
    Matrix4,
    Reader,
    Record,
    Rows,
    Vector2,
    When,
    empty,
    write,
)
from ...errors import FormatError
from .directory import Placed, read_placed
from .names import Name
from .pkmdl import IDENTITY
from .world_mesh import NO_BOX, ONE_UV_SET, TWO_UV_SETS, Box, summary

MAGIC, VARIANT_MAGIC, END_MAGIC = 0xDEAFBABE, 0xDEADBABE, 0xDEADBEEF
MAX_COUNT = 0xFFFF
"""Of a mesh's vertices and triangles, and of the index at which a run starts."""

_VARIANT_VERTEX = np.dtype(
    [
        ("position", "<f4", 3),
        ("uv", "<f4", 2),
        ("second_uv", "<f4", 2),
        ("tangents", "<f4", 6),
        ("normal", "<f4", 3),
    ]
)


class Layer(Record):
    """A texture, which is read at (uv - offset) x tiling, with v running upwards."""

    texture: Name = ""
    offset: Vector2 = (0.0, 0.0)
    tiling: Vector2 = (1.0, 1.0)


class Run(Record):
    """Triangles that share their textures. The light map and the mask use the second UV set."""

    first_index: U16 = 0
    triangle_count: U16 = 0
    colour: Layer = field(default_factory=lambda: Layer(texture="notex"))
    light_map: Layer = field(default_factory=Layer)
    blend: Layer = field(default_factory=Layer)
    mask: Layer = field(default_factory=Layer)

    @property
    def layers(self) -> tuple[Layer, ...]:
        return self.colour, self.light_map, self.blend, self.mask


def _is_variant(mesh: "Mesh") -> bool:
    return mesh.magic == VARIANT_MAGIC and mesh.uv_sets == 2


def vertex_type(mesh: "Mesh") -> np.dtype[Any]:
    if mesh.uv_sets != 2:
        return ONE_UV_SET
    return _VARIANT_VERTEX if _is_variant(mesh) else TWO_UV_SETS


class Mesh(Placed):
    """Triangles are clockwise."""

    noun = "mesh"

    magic: U32 = MAGIC
    name: Name = ""
    matrix: Matrix4 = IDENTITY
    uv_sets: U32 = 1
    vertices: Annotated[Rows, Array(vertex_type)] = empty(ONE_UV_SET)
    normals: Annotated[Floats, Array("<f4", 3)] = empty("<f4", 3)
    box: Box = NO_BOX
    indices: Annotated[Integers, Array("<u2")] = empty("<u2")
    unknown: Annotated[U32, When(_is_variant)] = 0
    runs: Annotated[list[Run], ListOf(Run)] = field(default_factory=list)

    def check(self) -> None:
        if self.magic not in (MAGIC, VARIANT_MAGIC):
            raise FormatError(f"a mesh starts with {MAGIC:#X}, not {self.magic:#X}")
        if self.uv_sets not in (1, 2):
            raise FormatError(f"{self.uv_sets:,} UV sets declared; a mesh has 1 or 2")


class Document(Record):
    """`padding` comes before the first mesh."""

    meshes: list[Mesh] = field(default_factory=list)
    padding: bytes = b""


def parse(data: bytes) -> Document:
    end = Reader(data, max(len(data) - 8, 0))
    count, magic = end.read(U32), end.read(U32)
    if magic != END_MAGIC:
        cause = "it does not end like a Painkiller level. The file is cut off or damaged"
        raise end.error(cause, len(data) - 4)
    table = len(data) - 8 - 4 * count
    if table < 0:
        raise end.error(f"{count:,} meshes declared in {len(data):,} bytes", len(data) - 8)
    offsets, reader = np.frombuffer(data, "<u4", count, table).tolist(), Reader(data, 0, table)
    meshes, padding = read_placed(reader, offsets, lambda _: reader.read(Mesh))
    return Document(meshes=meshes, padding=padding)


def serialise(document: Document) -> bytes:
    out = bytearray(document.padding)
    offsets = [0] * len(document.meshes)
    for row, mesh in sorted(enumerate(document.meshes), key=lambda pair: pair[1].rank):
        offsets[row] = len(out)
        write(out, Mesh, mesh)
        out += mesh.trailing
    out += np.array([*offsets, len(offsets), END_MAGIC], "<u4").tobytes()
    return bytes(out)


def summarise(document: Document) -> dict[str, object]:
    meshes = document.meshes
    return summary(
        [mesh.name for mesh in meshes],
        meshes,
        sum(len(mesh.indices) // 3 for mesh in meshes),
        (layer.texture for mesh in meshes for run in mesh.runs for layer in run.layers),
    )
