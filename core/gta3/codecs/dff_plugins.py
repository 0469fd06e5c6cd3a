"""The plug-ins of a DFF that are read: frame names, bones, skins and the faces that are drawn."""

from dataclasses import field
from typing import Annotated, Any

import numpy as np

from ...binary import (
    I32,
    U32,
    Array,
    Count,
    Floats,
    Integers,
    Kind,
    ListOf,
    Reader,
    Record,
    Rows,
    Stated,
    When,
    empty,
)
from ...errors import FormatError
from .renderware import Chunk, Text

BONE = np.dtype([("id", "<i4"), ("index", "<u4"), ("flags", "<u4")])
NO_CHILD, SIBLING_FOLLOWS = 1, 2
MARKER = 0xDEADDEAD
MARKED_BIND = np.dtype([("marker", "<u4"), ("matrix", "<f4", (4, 4))])
PLAIN_BIND = np.dtype([("matrix", "<f4", (4, 4))])


class FrameName(Chunk):
    TYPE = 0x253F2FE
    noun = "frame"

    name: Annotated[str, Text(lambda length: 0)] = ""


class HAnim(Chunk):
    """Makes a frame a bone. That of the root bone lists them all, depth first."""

    TYPE = 0x11E
    noun = "bone"

    version: U32 = 0x100
    id: I32 = -1
    count: Annotated[int, Count(U32, "bones")] = 0
    flags: Annotated[U32, When("count")] = 0
    key_size: Annotated[U32, When("count")] = 36
    bones: Annotated[Rows, Array(BONE, count="count")] = empty(BONE)


class Batch(Record):
    """The faces of one material."""

    count: Annotated[int, Count(U32, "indices")] = 0
    material: U32 = 0
    indices: Annotated[Integers, Array("<u4", count="count")] = empty("<u4")


def _index_count(record: Any) -> int:
    return sum(len(batch.indices) for batch in record.batches)


class BinMesh(Chunk):
    """The faces as the game draws them."""

    TYPE = 0x50E
    noun = "bin mesh"

    strips: U32 = 0
    count: Annotated[int, Count(U32, "batches")] = 0
    index_count: Annotated[int, Stated(U32, _index_count)] = 0
    batches: Annotated[list[Batch], ListOf(Batch, count="count")] = field(default_factory=list)


class Skin(Chunk):
    """Its bones are rows of the root bone's table."""

    TYPE = 0x116

    most_weights: int = 0
    unused: int = 0
    used_bones: bytes = b""
    """Empty before version 3.4, whose matrices each have a marker instead."""
    bones: Integers = empty("u1", 4)
    weights: Floats = empty("<f4", 4)
    binds: Rows = empty(MARKED_BIND)
    """From the geometry into each bone, for row vectors. The last column holds leftovers."""

    @classmethod
    def layout(cls) -> Kind:  # type: ignore[override]
        return _SkinLayout()


class _SkinLayout(Kind):
    """Its size depends on the geometry that owns it."""

    def read(self, reader: Reader, record: Any) -> Skin:
        count, used, most, unused = reader.take(4, "a skin")
        vertices = record.data.vertex_count
        used_bones = reader.take(used, "a skin")
        bones = Array("u1", 4, count=vertices, noun="bone numbers").read(reader, None)
        weights = Array("<f4", 4, count=vertices, noun="weights").read(reader, None)
        is_marked = not used and reader.remaining != count * PLAIN_BIND.itemsize + 12
        binds = Array(MARKED_BIND if is_marked else PLAIN_BIND, count=count, noun="bind matrices")
        return Skin(
            most_weights=most,
            unused=unused,
            used_bones=used_bones,
            bones=bones,
            weights=weights,
            binds=binds.read(reader, None),
        )

    def write(self, out: bytearray, value: Skin, record: Any) -> None:
        if len(value.binds) > 255:
            raise FormatError(f"{len(value.binds):,} bones, but a skin holds 255. Remove some")
        out += bytes([len(value.binds), len(value.used_bones), value.most_weights, value.unused])
        out += value.used_bones + value.bones.astype("u1").tobytes()
        out += value.weights.astype("<f4").tobytes() + value.binds.tobytes()
