"""MSH: a model of rigid parts. It is an NRes whose entries, the streams, are known by type."""

from dataclasses import field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...binary import Record, empty
from ...binary.arrays import converted
from ...errors import FormatError
from ...scene import Ints
from ...text import code_page
from . import nres

NONE = 0xFFFF
STAGES, LEVELS = 3, 5
"""A node has a slot for each damage stage at four levels of detail, and for its own cockpit."""
NO_LIGHT_MAP = 0xFF
UV_STEPS, NORMAL_STEPS, SHORT_STEPS = 1024, 127, 32767
MAX_FACES = MAX_KEYS = 1_000_000
CODE_PAGE = "cp1251"
NAME_BYTES = 32

_VECTOR = ("<f4", 3)
NODE = np.dtype(
    [
        ("flags", "<u2"),
        ("parent", "<u2"),
        ("first_frame", "<u2"),
        ("last_key", "<u2"),
        ("slots", "<u2", (STAGES, LEVELS)),
    ]
)
BOUNDS = np.dtype(
    [
        ("corners", "<f4", (8, 3)),
        ("centre", *_VECTOR),
        ("radius", "<f4"),
        ("cylinder_ends", "<f4", (2, 3)),
        ("cylinder_radius", "<f4"),
    ]
)
SLOT = np.dtype(
    [
        ("first_face", "<u2"),
        ("face_count", "<u2"),
        ("first_batch", "<u2"),
        ("batch_count", "<u2"),
        ("minimum", *_VECTOR),
        ("maximum", *_VECTOR),
        ("centre", *_VECTOR),
        ("radius", "<f4"),
        ("area", "<f4"),
        ("volume", "<f4"),
        ("unknown", "<u4", 3),
    ]
)
BATCH = np.dtype(
    [
        ("flags", "<u2"),
        ("unknown", "<u2"),
        ("material", "u1"),
        ("light_map", "u1"),
        ("room", "<u2"),
        ("index_count", "<u2"),
        ("first_index", "<u4"),
        ("vertex_count", "<u2"),
        ("first_vertex", "<u4"),
    ]
)
FACE = np.dtype(
    [("flags", "<u2"), ("neighbours", "<u2", 3), ("normal", "<i2", 3), ("edges", "<u2")]
)
#: The rotation is w, x, y, z, and the inverse of Blender's.
KEY = np.dtype([("position", *_VECTOR), ("frame", "<f4"), ("rotation", "<i2", 4)])

_NODES, _SLOTS, _VERTEX_DATA, _BATCHES, _FRAMES, _NAMES = 1, 2, 15, 13, 19, 9
_STREAMS: dict[int, tuple[str, np.dtype[Any]]] = {
    _NODES: ("nodes", NODE),
    _SLOTS: ("slots", SLOT),
    3: ("positions", np.dtype(_VECTOR)),
    4: ("normals", np.dtype(("i1", 4))),
    5: ("uvs", np.dtype(("<u2", 2))),
    18: ("light_map_uvs", np.dtype(("<u2", 2))),
    _VERTEX_DATA: ("vertex_data", np.dtype(("<u4", 2))),
    _BATCHES: ("batches", BATCH),
    6: ("indices", np.dtype("<u2")),
    7: ("faces", FACE),
    8: ("keys", KEY),
    _FRAMES: ("frame_keys", np.dtype("<u2")),
    _NAMES: ("name_fields", np.dtype(("u1", NAME_BYTES))),
}
VERTEX_STREAMS = ("positions", "normals", "uvs", "light_map_uvs", "vertex_data")
_OLD_NODE_BYTES = 24

Table = NDArray[Any]


class Document(Record):
    """`streams` keeps the order, names and attributes, and the data of those that are unknown."""

    streams: nres.Document = field(default_factory=nres.Document)
    is_model: bool = True
    """False for terrain, and for the one file with nodes of an older kind. Nothing else is read."""
    nodes: Table = empty(NODE)
    bounds: Table = field(default_factory=lambda: np.zeros(1, BOUNDS))
    slots: Table = empty(SLOT)
    positions: Table = empty("<f4", 3)
    normals: Table = empty("i1", 4)
    uvs: Table = empty("<u2", 2)
    light_map_uvs: Table = empty("<u2", 2)
    vertex_data: Table = empty("<u4", 2)
    batches: Table = empty(BATCH)
    indices: Table = empty("<u2")
    """Each counts from its batch's first vertex."""
    faces: Table = empty(FACE)
    keys: Table = empty(KEY)
    frame_keys: Table = empty("<u2")
    """An animated node has `frame_count` of these, each the key at or before that frame."""
    frame_count: int = 0
    name_fields: Table = empty("u1", NAME_BYTES)

    def name_of(self, node: int) -> str:
        stored = self.name_fields[node].tobytes() if node < len(self.name_fields) else b""
        return code_page.decode(stored.partition(b"\0")[0], CODE_PAGE)

    def is_animated(self, node: int) -> bool:
        return bool(self.frame_count and self.nodes["first_frame"][node] != NONE)

    def keys_of(self, node: int) -> slice:
        """A still node has only its last."""
        last = int(self.nodes["last_key"][node])
        first = self.frame_keys[self.nodes["first_frame"][node]] if self.is_animated(node) else last
        return slice(min(int(first), last), last + 1)

    def faces_in(self, slot: int) -> tuple[Ints, Ints]:
        first = int(self.slots["first_batch"][slot])
        return self.faces_of(slice(first, first + int(self.slots["batch_count"][slot])))

    def faces_of(self, batches: slice) -> tuple[Ints, Ints]:
        """The numbers of the batches' triangles, and the batch of each."""
        numbers = np.arange(len(self.batches))[batches]
        counts = self.batches["index_count"][numbers].astype(np.int64) // 3
        firsts = self.batches["first_index"][numbers].astype(np.int64) // 3
        faces = np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        return faces, np.repeat(numbers, counts)

    def triangles(self, faces: Ints, batches: Ints) -> Ints:
        corners = self.indices[3 * faces[:, None] + np.arange(3)]
        return corners + self.batches["first_vertex"][batches, None].astype(np.int64)

    def has_stream(self, name: str) -> bool:
        return any(_STREAMS[kind][0] == name for kind in _known(self.streams))


def _known(streams: nres.Document) -> dict[int, nres.Entry]:
    """The first stream of each type that has a layout."""
    by_type = {int.from_bytes(entry.type, "little"): entry for entry in reversed(streams.entries)}
    return {kind: entry for kind, entry in by_type.items() if kind in _STREAMS}


def parse(data: bytes) -> Document:
    document = Document(streams=nres.parse(data))
    known = _known(document.streams)
    if _NODES not in known:
        raise FormatError("this NRes is no model: it has no stream of nodes", offset=0)
    if _BATCHES not in known or known[_NODES].attributes[2] == _OLD_NODE_BYTES:
        return replace(document, is_model=False)
    for kind, entry in known.items():
        name, dtype = _STREAMS[kind]
        start = BOUNDS.itemsize * (kind == _SLOTS)
        if len(entry.data) < start or (len(entry.data) - start) % dtype.itemsize:
            cause = (
                f"its {len(entry.data):,} bytes are no whole number of records of {dtype.itemsize}"
            )
            raise FormatError(cause, part=f"stream {kind}")
        if start:
            document.bounds = np.frombuffer(entry.data, BOUNDS, 1).copy()
        setattr(document, name, np.frombuffer(entry.data[start:], dtype).copy())
        entry.data = b""
        _add_to_count(entry, -len(getattr(document, name)))
    document.frame_count = known[_FRAMES].attributes[1] if _FRAMES in known else 0
    _check_references(document)
    _check_size(document)
    return document


def _add_to_count(stream: nres.Entry, records: int) -> None:
    """A stream states its count. In memory it keeps only how far that is off, usually 0."""
    count, second, third = stream.attributes
    stream.attributes = (count + records) % (1 << 32), second, third


def _require(is_right: Any, noun: str, cause: str) -> None:
    if not np.all(is_right):
        raise FormatError(f"{cause}. The file is damaged", part=f"{noun} {np.argmin(is_right):,}")


def _check_references(document: Document) -> None:
    nodes, slots, batches = document.nodes, document.slots, document.batches
    parents, cells = nodes["parent"], nodes["slots"].reshape(-1, STAGES * LEVELS)
    _require((parents == NONE) | (parents < np.arange(len(nodes))), "node", "its parent follows it")
    _require(((cells == NONE) | (cells < len(slots))).all(axis=1), "node", "a slot is missing")
    _require(nodes["last_key"] < len(document.keys), "node", "its keys are missing")
    frames = nodes["first_frame"].astype(np.int64)
    has_frames = (frames == NONE) | (frames + document.frame_count <= len(document.frame_keys))
    _require(has_frames, "node", "its frames are missing")
    ends = slots["first_batch"].astype(np.int64) + slots["batch_count"]
    _require(ends <= len(batches), "slot", "its batches are missing")
    firsts, counts = batches["first_index"].astype(np.int64), batches["index_count"]
    _require(firsts + counts <= len(document.indices), "batch", "its indices are missing")
    _require((firsts % 3 == 0) & (counts % 3 == 0), "batch", "it has no whole triangles")
    order = np.lexsort((counts, firsts))
    is_apart = np.ones(len(batches), bool)
    is_apart[order[1:]] = firsts[order[1:]] >= (firsts + counts)[order[:-1]]
    _require(is_apart, "batch", "its triangles are also another's")
    faces, owners = document.faces_of(slice(None))
    has_vertices = np.ones(len(batches), bool)
    is_beyond = document.triangles(faces, owners).max(axis=1) >= len(document.positions)
    has_vertices[owners[is_beyond]] = False
    _require(has_vertices, "batch", "its vertices are missing")


def _check_size(document: Document) -> None:
    """Nodes may share slots and keys, so a small file could ask for any amount of work."""
    nodes, slots = document.nodes, document.slots
    totals = np.append(0, document.batches["index_count"].astype(np.int64).cumsum())
    firsts = slots["first_batch"].astype(np.int64)
    sizes = totals[firsts + slots["batch_count"]] - totals[firsts] + slots["batch_count"]
    cells = nodes["slots"][nodes["slots"] != NONE]
    if len(nodes) >= NONE or sizes[cells].sum() > 3 * MAX_FACES:
        raise FormatError(
            f"a model has under {NONE:,} nodes, which show {MAX_FACES:,} faces at most",
            part="nodes",
        )
    spans = map(document.keys_of, range(len(nodes)))
    if sum(span.stop - span.start for span in spans) > MAX_KEYS:
        raise FormatError(f"its nodes use over {MAX_KEYS:,} keys", part="nodes")


def serialise(document: Document) -> bytes:
    entries = [replace(entry) for entry in document.streams.entries]
    streams = replace(document.streams, entries=entries)
    for kind, entry in _known(streams).items() if document.is_model else ():
        name, dtype = _STREAMS[kind]
        rows = converted(getattr(document, name), dtype.base, name.replace("_", " "))
        entry.data = document.bounds.tobytes() * (kind == _SLOTS) + rows.tobytes()
        _add_to_count(entry, len(rows))
        if kind == _FRAMES:
            entry.attributes = entry.attributes[0], document.frame_count, entry.attributes[2]
    return nres.serialise(streams)


def summarise(document: Document) -> dict[str, object]:
    nodes = range(len(document.nodes))
    return {
        "nodes": len(nodes),
        "slots": len(document.slots),
        "vertices": len(document.positions),
        "triangles": len(document.indices) // 3,
        "keys": len(document.keys),
        "frames": document.frame_count,
        "animated_nodes": sum(map(document.is_animated, nodes)),
        "material_rows": np.unique(document.batches["material"]).tolist(),
        "node_names": [document.name_of(node) for node in nodes],
    }
