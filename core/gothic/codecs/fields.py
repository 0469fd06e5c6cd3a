"""Small parts that several compiled formats hold: texts, boxes and the note of a source file."""

from copy import copy
from dataclasses import field
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ...binary import (
    U16,
    U32,
    Floats,
    Kind,
    ListOf,
    Matrix3,
    Reader,
    Record,
    Vector,
    Vector3,
)
from ...errors import FormatError
from ...text import code_page, shown

ORIGIN = (0.0, 0.0, 0.0)

_FIT = 1e-3
"""Centimetres by which a box may miss its points."""


class Terminated(Kind):
    """Text up to one closing character."""

    min_size = 1

    def __init__(self, end: str) -> None:
        self.end = end

    def read(self, reader: Reader, record: Any) -> str:
        return code_page.decode(reader.until(self.end.encode(), "a name"), code_page.WINDOWS_1252)

    def write(self, out: bytearray, value: str, record: Any) -> None:
        if self.end in value:
            raise FormatError(f"{shown(value)} holds a line break or a zero. Rename it")
        out += code_page.encode(value + self.end, code_page.WINDOWS_1252)


Line = Annotated[str, Terminated("\n")]
CString = Annotated[str, Terminated("\0")]


class Box(Record):
    minimum: Vector3 = ORIGIN
    maximum: Vector3 = ORIGIN

    @classmethod
    def around(cls, points: Floats) -> Self:
        if not len(points):
            return cls()
        return cls(minimum=tuple(points.min(0).tolist()), maximum=tuple(points.max(0).tolist()))

    def refitted(self, points: Floats) -> "Box":
        """A side that still fits stays: the compiler measured it before it welded the points."""
        new = Box.around(points)
        old, fitted = np.array([(box.minimum, box.maximum) for box in (self, new)])
        low, high = np.where(np.abs(fitted - old) < _FIT, old, fitted).tolist()
        return Box(minimum=tuple(low), maximum=tuple(high))


class OrientedBox(Record):
    centre: Vector3 = ORIGIN
    axes: Matrix3 = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    half_sizes: Vector3 = ORIGIN
    children: Annotated[list["OrientedBox"], ListOf(lambda: OrientedBox, U16)] = field(
        default_factory=list
    )

    def refitted(self, old: Floats, new: Floats) -> "OrientedBox":
        """Round the faces [faces, corners, 3] that it held at `old`, now that they are at `new`.

        Each box of the tree keeps its axes, and stays as it is unless its own faces moved.
        """
        if not len(new):
            return self
        box = copy(self)
        if not np.array_equal(old, new) or not (self._overshoot(new) < _FIT).all():
            axes = np.array(self.axes, float)
            if not np.allclose(axes @ axes.T, np.eye(3), atol=1e-3):
                axes, box.axes = np.eye(3), OrientedBox.axes
            along = new.reshape(-1, 3) @ axes.T
            low, high = along.min(axis=0), along.max(axis=0)
            box.centre = tuple(np.linalg.solve(axes, (low + high) / 2).tolist())
            box.half_sizes = tuple(((high - low) / 2).tolist())
        if self.children:
            overshoots = np.array([child._overshoot(old) for child in self.children])
            held = overshoots <= np.maximum(overshoots.min(axis=0), _FIT)
            shares = zip(self.children, held, strict=True)
            box.children = [child.refitted(old[own], new[own]) for child, own in shares]
        return box

    def _overshoot(self, faces: Floats) -> Floats:
        """How far each face reaches out of the box, or out of the children that fit it best."""
        along = (faces - np.array(self.centre)) @ np.array(self.axes).T
        own = np.nan_to_num(np.abs(along) - self.half_sizes, nan=np.inf).max(axis=(1, 2))
        if not self.children:
            return own
        return np.maximum(own, np.min([child._overshoot(faces) for child in self.children], axis=0))


class Source(Record):
    """The file that was compiled. But in an MMB, the date is zeros or leftover memory."""

    year: U32 = 0
    date: Annotated[tuple[int, ...], Vector(6, "H")] = (0, 0, 0, 0, 0, 0)
    """Month, day, hour, minute, second and padding."""
    path: Line = ""


def check_indices(indices: ArrayLike, count: int, user: str, used: str, part: str = "") -> None:
    values = np.asarray(indices)
    outside = values[(values < 0) | (values >= count)]
    if len(outside):
        cause = f"{user} refers to {used} {outside[0]:,}, but there are only {count:,}"
        raise FormatError(cause, part=part or None)
