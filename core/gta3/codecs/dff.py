"""DFF: a clump, which is a tree of frames, and atomics that each draw a geometry in a frame."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import numpy as np

from ...binary import (
    U8,
    U16,
    U32,
    Array,
    Bytes,
    Count,
    Flag,
    Floats,
    Integers,
    Kind,
    ListOf,
    Reader,
    Record,
    Rows,
    Vector3,
    Vector4,
    When,
    empty,
    kind_of,
)
from ...binary.arrays import check_indices
from ...errors import FormatError
from .dff_plugins import BinMesh, FrameName, HAnim, Skin
from .renderware import (
    HEADER,
    STRING,
    STRUCT,
    Child,
    Chunk,
    Extension,
    IfRoom,
    OptionalChild,
    Text,
    Unknown,
    by_type,
    bytes_of,
    next_type,
    plugin_of,
    read_chunk,
    version_of,
    version_text,
)

MAX_VERTICES = 65_536
MAX_FRAMES = 100_000
MAX_UV_SETS = 8
FRAME = np.dtype(
    [("axes", "<f4", (3, 3)), ("position", "<f4", 3), ("parent", "<i4"), ("flags", "<u4")]
)
TRIANGLE = np.dtype([("b", "<u2"), ("a", "<u2"), ("material", "<u2"), ("c", "<u2")])
"""a, b, c is counter-clockwise."""
STRIPS, POSITIONS, ONE_UV_SET, COLOURS, NORMALS, LIT, TINTED, MORE_UV_SETS = (
    1 << n for n in range(8)
)
GEOMETRY_LIGHTING_UNTIL = 0x34000
_UV_ANIMATIONS = 0x2B

Extended = Annotated[Extension | None, OptionalChild(Extension)]


class Frames(Chunk):
    rows: Annotated[Rows, Array(FRAME, noun="frames")] = empty(FRAME)

    def check(self) -> None:
        parents = self.rows["parent"].astype(np.int64)
        if len(parents) > MAX_FRAMES:
            raise FormatError(f"it has {len(parents):,} frames; the limit is {MAX_FRAMES:,}")
        if len(late := np.flatnonzero(parents >= np.arange(len(parents)))):
            raise FormatError(f"the parent of frame {late[0]} does not come before it")


class FrameList(Chunk):
    TYPE = 0x0E
    PLUGINS: ClassVar = by_type(FrameName, HAnim)
    noun = "frame list"

    data: Annotated[Frames, Child(Frames)]
    extensions: Annotated[
        list[Extension], ListOf(Child(Extension), count=lambda record: len(record.data.rows))
    ]

    def names(self) -> list[str]:
        found = (plugin_of(each, FrameName) for each in self.extensions)
        return [str(each.name) if each else "" for each in found]


class String(Chunk):
    TYPE = STRING

    text: Annotated[str, Text(lambda length: 4 - length % 4)] = ""


class Sampling(Chunk):
    filter: U8 = 6
    addressing: U8 = 0x11
    """A nibble each for u and v: 1 wraps, 2 mirrors, 3 clamps."""
    flags: U16 = 1


class Texture(Chunk):
    TYPE = 6
    noun = "texture"

    sampling: Annotated[Sampling, Child(Sampling)]
    image: Annotated[String, Child(String)]
    mask: Annotated[String, Child(String)]
    extension: Extended = None


class MaterialData(Chunk):
    flags: U32 = 0
    colour: Annotated[bytes, Bytes(4)] = b"\xff" * 4
    unused: U32 = 0
    textured: U32 = 0
    lighting: Annotated[tuple[float, ...] | None, IfRoom(kind_of(Vector3))] = (1.0, 1.0, 1.0)
    """Ambient, specular and diffuse."""


class Material(Chunk):
    TYPE = 7
    noun = "material"

    data: Annotated[MaterialData, Child(MaterialData)]
    texture: Annotated[Texture | None, OptionalChild(Texture)] = None
    extension: Extended = None


class Slots(Chunk):
    repeats: Annotated[Integers, Array("<i4", noun="materials")] = empty("<i4")
    """For each slot, the earlier one that it repeats, or -1 for the next material."""

    def check(self) -> None:
        if (self.repeats >= np.arange(len(self.repeats))).any():
            raise FormatError("a material slot repeats one that does not come before it")


class MaterialList(Chunk):
    TYPE = 8
    noun = "material list"

    data: Annotated[Slots, Child(Slots)]
    materials: Annotated[
        list[Material],
        ListOf(Child(Material), count=lambda record: int((record.data.repeats < 0).sum())),
    ]

    def slots(self) -> list[Material]:
        waiting, slots = iter(self.materials), list[Material]()
        for repeat in self.data.repeats.tolist():
            slots.append(next(waiting) if repeat < 0 else slots[repeat])
        return slots


class MorphTarget(Record):
    sphere: Vector4 = (0.0, 0.0, 0.0, 0.0)
    has_positions: Annotated[int, Flag(U32, "positions")] = 0
    has_normals: Annotated[int, Flag(U32, "normals")] = 0
    positions: Floats | None = None
    normals: Floats | None = None


class _Target(Kind):
    """A morph target, whose number of vertices stands in its geometry."""

    min_size = 24

    def read(self, reader: Reader, record: Any) -> MorphTarget:
        target = reader.read(MorphTarget)
        vectors = Array("<f4", 3, count="vertex_count", noun="vertices")
        target.positions = vectors.read(reader, record) if target.has_positions else None
        target.normals = vectors.read(reader, record) if target.has_normals else None
        return target

    def write(self, out: bytearray, value: MorphTarget, record: Any) -> None:
        kind_of(MorphTarget).write(out, value, None)
        for vectors in (value.positions, value.normals):
            if vectors is not None:
                Array("<f4", 3, count="vertex_count", noun="vertices").write(out, vectors, record)


def _uv_sets(data: Any) -> int:
    return data.uv_count or (2 if data.flags & MORE_UV_SETS else int(bool(data.flags & ONE_UV_SET)))


class _Lighting(IfRoom):
    """Exporters disagree on which versions have it, so the Struct's size decides if it can."""

    def read(self, reader: Reader, record: Any) -> Any:
        if record.native & 1:
            raise reader.error("this geometry is for a console. Take the file from the PC's game")
        flags, count = record.flags, record.vertex_count
        size = count * (4 * bool(flags & COLOURS) + 8 * _uv_sets(record)) + 8 * record.face_count
        size += record.target_count * (24 + count * (24 if flags & NORMALS else 12))
        _, _, stamp = HEADER.unpack_from(reader.data, reader.offset - 16 - HEADER.size)
        by_version = version_of(stamp) < GEOMETRY_LIGHTING_UNTIL
        is_there = {0: False, 12: True}.get(reader.remaining - size, by_version)
        return self.kind.read(reader, record) if is_there else None


class GeometryData(Chunk):
    flags: U16 = POSITIONS | LIT
    uv_count: U8 = 0
    native: U8 = 0
    face_count: Annotated[int, Count(U32, "triangles")] = 0
    vertex_count: U32 = 0
    target_count: Annotated[int, Count(U32, "targets")] = 0
    lighting: Annotated[tuple[float, ...] | None, _Lighting(kind_of(Vector3))] = None
    colours: Annotated[
        Integers | None,
        Array("u1", 4, count="vertex_count"),
        When(lambda record: record.flags & COLOURS),
    ] = None
    uvs: Annotated[
        list[Floats], ListOf(Array("<f4", 2, count="vertex_count", noun="UVs"), count=_uv_sets)
    ] = field(default_factory=list)
    triangles: Annotated[Rows, Array(TRIANGLE, count="face_count")] = empty(TRIANGLE)
    targets: Annotated[list[MorphTarget], ListOf(_Target(), count="target_count")] = field(
        default_factory=list
    )

    def check(self) -> None:
        if self.vertex_count and not (self.targets and self.targets[0].positions is not None):
            raise FormatError("the vertices have no positions")
        for corner in "abc":
            check_indices(self.triangles[corner], self.vertex_count)


class Geometry(Chunk):
    TYPE = 0x0F
    PLUGINS: ClassVar = by_type(BinMesh, Skin)
    noun = "geometry"

    data: Annotated[GeometryData, Child(GeometryData)]
    material_list: Annotated[MaterialList, Child(MaterialList)]
    extension: Extended = None

    def check(self) -> None:
        if bin_mesh := plugin_of(self.extension, BinMesh):
            for batch in bin_mesh.batches:
                check_indices(batch.indices, self.data.vertex_count)


class Number(Chunk):
    value: U32 = 0


class GeometryList(Chunk):
    TYPE = 0x1A
    noun = "geometry list"

    count: Annotated[Number, Child(Number)]
    geometries: Annotated[
        list[Geometry], ListOf(Child(Geometry), count=lambda record: record.count.value)
    ]


class AtomicData(Chunk):
    frame: U32 = 0
    geometry: U32 = 0
    flags: U32 = 5
    unused: U32 = 0


class Atomic(Chunk):
    TYPE = 0x14
    noun = "atomic"

    data: Annotated[AtomicData, Child(AtomicData)]
    extension: Extended = None


class Attachment(Record):
    """A light or a camera, with its frame."""

    frame: Annotated[Number, Child(Number)]
    chunk: Annotated[Unknown, Child(Unknown)]


class _Attachments(Kind):
    def read(self, reader: Reader, record: Any) -> list[Attachment]:
        found = []
        while next_type(reader) == STRUCT:
            found.append(reader.read(Attachment))
        return found

    def write(self, out: bytearray, value: list[Attachment], record: Any) -> None:
        for each in value:
            kind_of(Attachment).write(out, each, None)


class Counts(Chunk):
    atomics: U32 = 0
    lights: Annotated[int | None, IfRoom(kind_of(U32))] = 0
    cameras: Annotated[int | None, IfRoom(kind_of(U32))] = 0


class Clump(Chunk):
    TYPE = 0x10
    noun = "clump"

    counts: Annotated[Counts, Child(Counts)]
    frame_list: Annotated[FrameList, Child(FrameList)]
    geometry_list: Annotated[GeometryList, Child(GeometryList)]
    atomics: Annotated[
        list[Atomic], ListOf(Child(Atomic), count=lambda record: record.counts.atomics)
    ]
    attachments: Annotated[list[Attachment], _Attachments()] = field(default_factory=list)
    extension: Extended = None

    def check(self) -> None:
        frames, geometries = len(self.frame_list.extensions), self.geometry_list.count.value
        for number, atomic in enumerate(self.atomics):
            if atomic.data.frame >= frames or atomic.data.geometry >= geometries:
                raise FormatError(f"atomic {number} uses a frame or a geometry that is not there")


@dataclass
class Document:
    clump: Clump
    uv_animations: Unknown | None = None
    """San Andreas puts these first."""
    trailing: bytes = b""
    """Padding from an IMG archive, or chunks that an exporter left."""


def parse(data: bytes) -> Document:
    reader = Reader(data)
    first = read_chunk(reader, Unknown) if next_type(reader) == _UV_ANIMATIONS else None
    if not data.startswith(Clump.TYPE.to_bytes(4, "little"), reader.offset):
        raise reader.error("this is not a DFF file: it does not start with a clump")
    return Document(read_chunk(reader, Clump), first, reader.rest())


def serialise(document: Document) -> bytes:
    chunks = filter(None, (document.uv_animations, document.clump))
    return b"".join([*map(bytes_of, chunks), document.trailing])


def texture_names(document: Document) -> list[str]:
    """Each once, in the order of their use."""
    lists = (each.material_list for each in document.clump.geometry_list.geometries)
    textures = (material.texture for each in lists for material in each.materials)
    return list(
        dict.fromkeys(str(each.image.text) for each in textures if each and each.image.text)
    )


def summarise(document: Document) -> dict[str, object]:
    clump = document.clump
    geometries = clump.geometry_list.geometries
    skins = filter(None, (plugin_of(each.extension, Skin) for each in geometries))
    return {
        "version": version_text(clump.stamp),
        "frames": len(clump.frame_list.extensions),
        "atomics": len(clump.atomics),
        "vertices": sum(each.data.vertex_count for each in geometries),
        "triangles": sum(len(each.data.triangles) for each in geometries),
        "materials": sum(len(each.material_list.data.repeats) for each in geometries),
        "textures": sorted(texture_names(document)),
        "bones": max((len(skin.binds) for skin in skins), default=0),
        "trailing_bytes": len(document.trailing),
    }
