"""Particle systems, as far as a preview needs them. Lengths are in the file's units."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from .properties import Section

Range = tuple[float, float]
Point = tuple[float, ...]


@dataclass(frozen=True)
class Force:
    acceleration: float
    way: Literal["along", "from point", "from axis", "from plane"]
    """The axis and the plane go through `position`, and `direction` is along or across them."""
    position: Point
    direction: Point
    decay: float = 0.0
    """Each unit of distance weakens it by e to this power."""
    reach: float | None = None
    """The distance at which it has evenly dwindled to nothing."""
    lasts: Range | None = None
    """On the emitter's clock."""


@dataclass(frozen=True)
class Ball:
    """Particles bounce off its inside and its outside."""

    bounce: float
    position: Point
    radius: float


@dataclass(frozen=True)
class Board:
    """A rectangle that particles bounce off."""

    bounce: float
    position: Point
    axes: tuple[Point, ...]
    """Along its width, along its length, and its normal."""
    size: tuple[float, float]


@dataclass(frozen=True)
class Emitter:
    """Each particle takes its own value from a range. Times are in seconds."""

    rate: float
    most: int
    life: Range
    speed: Range
    tilt: Range
    """From the emitter's Z axis, in radians."""
    heading: Range
    """Around that axis, from X."""
    box: Point
    """The sides of the box in which they are born."""
    width: float
    grow: float
    shrink: float
    colours: list[tuple[float, ...]]
    """Rows of a share of the life, linear red, green and blue, and opacity."""
    forces: list[Force]
    colliders: list[Ball | Board]
    emits: Range
    cycle: Range
    """The times between which the emitter's clock runs."""
    repeats: bool


@dataclass(frozen=True, kw_only=True)
class EmitterSection(Section):
    """The properties of a node of the kind `particles`."""

    look: Callable[[Mapping[str, Any]], Emitter]
