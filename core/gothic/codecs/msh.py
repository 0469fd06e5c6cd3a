"""MSH: a compiled mesh of polygons, which is also the mesh of a world. It is Y-up, left-handed."""

from dataclasses import field
from typing import Annotated, Any

import numpy as np

from ...binary import U16, U32, Array, Floats, Integers, Kind, Reader, Rows, empty, write
from ...binary.arrays import converted
from ...errors import FormatError
from .chunks import Chunk, Chunked
from .counted_rows import head_bytes, interleaved
from .fields import Box, OrientedBox, Source, check_indices
from .materials import Archive, Material, read_materials, write_materials

GOTHIC_1_MSH, GOTHIC_2_MSH = 9, 265
GAME_OF_VERSION = {GOTHIC_1_MSH: "Gothic 1", GOTHIC_2_MSH: "Gothic 2"}
MAX_TRIANGLES = 5_000_000

FEATURE = np.dtype([("uv", "<f4", 2), ("light", "<u4"), ("normal", "<f4", 3)])


def _polygon(flags: str) -> np.dtype[Any]:
    plane = [("distance", "<f4"), ("normal", "<f4", 3)]
    rest = [("flags", flags), ("sector", "<i2"), ("corners", "u1")]
    return np.dtype([("material", "<u2"), ("light_map", "<i2"), *plane, *rest])


POLYGON = {GOTHIC_1_MSH: _polygon("<u2"), GOTHIC_2_MSH: _polygon("u1")}
NARROW_CORNER = np.dtype([("position", "<u2"), ("feature", "<u4")])
CORNER = np.dtype([("position", "<u4"), ("feature", "<u4")])


class _Materials(Kind):
    def read(self, reader: Reader, record: "Document") -> list[Material]:
        materials, record.archive = read_materials(reader)
        return materials

    def write(self, out: bytearray, value: list[Material], record: "Document") -> None:
        write_materials(out, value, record.archive, counted=True)


class _Polygons(Kind):
    """Each is followed by its corners, which go to `Document.corners`."""

    def read(self, reader: Reader, record: "Document") -> Rows:
        if record.version not in POLYGON:
            raise reader.error(
                f"the polygons are of version {record.version}, not of Gothic 1 or 2"
            )
        head, count = _polygon_of(record), reader.read(U32)
        reader.expect(count, head.itemsize, "polygons")
        # Gothic 1 numbers positions with 16 bits, unless a community patch widened them.
        for corner in (NARROW_CORNER, CORNER) if record.version == GOTHIC_1_MSH else (CORNER,):
            if (counts := _corner_counts(reader, count, head.itemsize, corner.itemsize)) is None:
                continue
            is_head = head_bytes(np.array(counts, np.int64), head.itemsize, corner.itemsize)
            block = np.frombuffer(reader.rest(), np.uint8)
            record.corners = block[~is_head].view(corner)
            return block[is_head].view(head)
        raise reader.error(f"the {count:,} polygons do not fill their chunk. The file is damaged")

    def write(self, out: bytearray, value: Rows, record: "Document") -> None:
        heads = converted(value, _polygon_of(record), "polygons")
        is_narrow = record.version == GOTHIC_1_MSH and record.corners.dtype == NARROW_CORNER
        corners = converted(record.corners, NARROW_CORNER if is_narrow else CORNER, "corners")
        write(out, U32, len(heads))
        out += interleaved(heads, np.asarray(heads["corners"]), corners)


def _polygon_of(document: "Document") -> np.dtype[Any]:
    if document.version not in POLYGON:
        raise FormatError(f"mesh version {document.version} is not of Gothic 1 or 2")
    return POLYGON[document.version]


def _corner_counts(reader: Reader, count: int, head: int, corner: int) -> list[int] | None:
    """None unless polygons of these sizes end just where their chunk does."""
    data, offset, counts = reader.data, reader.offset, []
    for _ in range(count):
        if (offset := offset + head) > reader.end:
            return None
        counts.append(data[offset - 1])
        offset += counts[-1] * corner
    return counts if offset == reader.end else None


class Document(Chunked):
    """Its light maps are kept as unknown chunks."""

    noun = "polygon mesh"
    chunks = (
        Chunk(0xB000, "header", ("version", "source")),
        Chunk(0xB010, "bounds", ("bounds", "oriented_bounds")),
        Chunk(0xB020, "materials", ("materials",)),
        Chunk(0xB030, "positions", ("positions",)),
        Chunk(0xB040, "features", ("features",)),
        Chunk(0xB050, "polygons", ("polygons",)),
        Chunk(0xB060, "end", closes=True),
    )

    version: U16 = GOTHIC_2_MSH
    source: Source = field(default_factory=Source)
    bounds: Box = field(default_factory=Box)
    oriented_bounds: OrientedBox = field(default_factory=OrientedBox)
    materials: Annotated[list[Material], _Materials()] = field(default_factory=list)
    archive: Archive = field(default_factory=Archive, compare=False)
    positions: Annotated[Floats, Array("<f4", 3)] = empty("<f4", 3)
    features: Annotated[Rows, Array(FEATURE)] = empty(FEATURE)
    """What a corner has besides its position. V runs down the image."""
    polygons: Annotated[Rows, _Polygons()] = empty(POLYGON[GOTHIC_2_MSH])
    corners: Rows = empty(CORNER)
    """Those of each polygon in turn."""

    def check(self) -> None:
        if (count := np.sum(self.polygons["corners"], dtype=np.int64)) != len(self.corners):
            raise FormatError(f"the polygons have {count:,} corners, not {len(self.corners):,}")
        if (count := self.triangle_counts().sum()) > MAX_TRIANGLES:
            raise FormatError(f"{count:,} triangles; the limit is {MAX_TRIANGLES:,}")
        check_indices(self.polygons["material"], len(self.materials), "a polygon", "material")
        check_indices(self.corners["position"], len(self.positions), "a polygon", "position")
        check_indices(self.corners["feature"], len(self.features), "a polygon", "feature")

    def triangle_counts(self) -> Integers:
        return np.maximum(np.asarray(self.polygons["corners"], np.int64) - 2, 0)


parse, serialise = Document.from_bytes, Document.to_bytes


def summarise(document: Document) -> dict[str, object]:
    return {
        "compiled_by": GAME_OF_VERSION[document.version],
        "positions": len(document.positions),
        "polygons": len(document.polygons),
        "triangles": int(document.triangle_counts().sum()),
        "materials": len(document.materials),
        "textures": sorted({each.texture for each in document.materials} - {""}),
    }
