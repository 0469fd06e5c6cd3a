"""Small parts that several compiled formats hold: texts, boxes and the note of a source file."""

import math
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

_WELD_DISTANCE = 1e-3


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
        low, high = np.where(np.abs(fitted - old) < _WELD_DISTANCE, old, fitted).tolist()
        return Box(minimum=tuple(low), maximum=tuple(high))


class OrientedBox(Record):
    centre: Vector3 = ORIGIN
    axes: Matrix3 = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    half_sizes: Vector3 = ORIGIN
    children: Annotated[list["OrientedBox"], ListOf(lambda: OrientedBox, U16)] = field(
        default_factory=list
    )

    @classmethod
    def around(cls, points: Floats) -> Self:
        """One box along the axes, where the compiler makes a tree of tighter ones."""
        box = Box.around(points)
        low, high = np.array(box.minimum), np.array(box.maximum)
        centre, half_sizes = (low + high) / 2, (high - low) / 2
        return cls(centre=tuple(centre.tolist()), half_sizes=tuple(half_sizes.tolist()))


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


def finite(number: float) -> float | None:
    """A number that JSON can hold."""
    return number if math.isfinite(number) else None
