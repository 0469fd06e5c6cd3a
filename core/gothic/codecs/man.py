"""MAN: one animation of a hierarchy, evenly sampled, in 16-bit numbers."""

from dataclasses import field
from math import isfinite
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...binary import F32, U16, U32, Array, Count, Integers, ListOf, Record, Rows, Vector4, empty
from ...errors import FormatError
from .chunks import Chunk, Chunked
from .fields import Box, Line, Source

MAX_FRAMES = 1_000_000
SAMPLE = np.dtype([("rotation", "<u2", 3), ("position", "<u2", 3)])

_LARGEST = 0xFFFF
_ROTATION_ZERO = 0x7FFF
_ROTATION_STEP = 2.1 / _LARGEST


class Event(Record):
    noun = "event"

    type: U32 = 0
    frame: U32 = 0
    tag: Line = ""
    texts: Annotated[list[str], ListOf(Line, count=4)] = field(default_factory=lambda: [""] * 4)
    values: Vector4 = (0.0, 0.0, 0.0, 0.0)
    probability: F32 = 1.0


_HEADER_FIELDS = (
    "version", "name", "layer", "frame_count", "node_count", "fps", "source_fps",
    "position_minimum", "position_step", "bounds", "next_animation",
)  # fmt: skip


class Document(Chunked):
    noun = "animation"
    chunks = (
        Chunk(0xA000, "opening"),
        Chunk(0xA020, "header", _HEADER_FIELDS),
        Chunk(0xA010, "source", ("source", "script_line")),
        Chunk(0xA030, "events", ("events",), only_with="events"),
        Chunk(0xA090, "samples", ("checksum", "nodes", "samples")),
    )

    version: U16 = 12
    name: Line = ""
    layer: U32 = 1
    frame_count: Annotated[int, Count(U32, "samples")] = 0
    node_count: Annotated[int, Count(U32, "nodes")] = 0
    fps: F32 = 25.0
    source_fps: F32 = 25.0
    position_minimum: F32 = 0.0
    position_step: F32 = 0.0
    bounds: Box = field(default_factory=Box)
    next_animation: Line = ""
    source: Source = field(default_factory=Source)
    script_line: Line = ""
    events: Annotated[list[Event], ListOf(Event)] = field(default_factory=list)
    checksum: U32 = 0
    """The hierarchy's."""
    nodes: Annotated[Integers, Array("<u4", count="node_count")] = empty("<u4")
    """For each track, the index of its node in the hierarchy."""
    samples: Annotated[Rows, Array(SAMPLE, "node_count", count="frame_count")] = empty(SAMPLE, 0)
    """By frame and then by track. Each takes the place of its node's rest matrix."""

    def check(self) -> None:
        if self.frame_count > MAX_FRAMES:
            raise FormatError(f"{self.frame_count:,} frames; the limit is {MAX_FRAMES:,}")


def unpack_rotations(packed: Integers) -> NDArray[np.float64]:
    """Unit quaternions (x, y, z, w), with w >= 0. Each is the inverse of its node's rotation."""
    axes = (packed.astype(float) - _ROTATION_ZERO) * _ROTATION_STEP
    squared = (axes * axes).sum(-1, keepdims=True)
    return np.concatenate(
        [axes / np.sqrt(np.maximum(squared, 1)), np.sqrt(np.maximum(1 - squared, 0))], axis=-1
    )


def pack_rotations(quaternions: ArrayLike) -> NDArray[np.uint16]:
    values = np.asarray(quaternions, float)
    lengths = np.linalg.norm(values, axis=-1, keepdims=True)
    if not (np.isfinite(lengths) & (lengths > 0)).all():
        raise FormatError("a rotation is zero or not a number")
    axes = values[..., :3] / np.where(values[..., 3:] < 0, -lengths, lengths)
    return (np.rint(axes / _ROTATION_STEP) + _ROTATION_ZERO).astype(np.uint16)


def positions(document: Document) -> NDArray[np.float64]:
    """By frame and track, relative to the node's parent."""
    steps = document.samples["position"].astype(float)
    return steps * document.position_step + document.position_minimum


def set_positions(document: Document, points: ArrayLike) -> None:
    """Pack all positions. The file's range stays if they fit it, and so do unchanged samples."""
    values = np.asarray(points, float)
    if not (np.abs(values) < np.finfo(np.float32).max / 2).all():
        raise FormatError("a position is too large or not a number")
    if not values.size:
        return
    low, step = document.position_minimum, document.position_step
    if not low - step / 2 <= values.min() <= values.max() <= low + step * (_LARGEST + 0.5):
        low = float(np.float32(values.min()))
        step = float(np.float32(max(values.max() - low, 0) / _LARGEST))
        document.position_minimum, document.position_step = low, step
    if step:
        document.samples["position"] = np.rint((values - low) / step).clip(0, _LARGEST)


parse, serialise = Document.from_bytes, Document.to_bytes


def summarise(document: Document) -> dict[str, object]:
    return {
        "name": document.name,
        "frames": len(document.samples),
        "nodes": len(document.nodes),
        "fps": document.fps if isfinite(document.fps) else None,
        "layer": document.layer,
        "next": document.next_animation,
        "events": len(document.events),
        "checksum": document.checksum,
        "source": document.source.path,
    }
