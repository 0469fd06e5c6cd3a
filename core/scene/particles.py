"""Particle systems, as far as a preview needs them. Lengths are in the file's units."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats, finite
from .properties import Section

MAX_SHOWN_PARTICLES = 2_000
_FAR = 1e9

Range = tuple[float, float]


@dataclass(frozen=True)
class Force:
    acceleration: float
    direction: tuple[float, ...] | None
    """None for one that pulls towards its position."""
    position: tuple[float, ...]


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
    box: tuple[float, ...]
    """The sides of the box in which they are born."""
    width: float
    grow: float
    shrink: float
    colours: list[tuple[float, ...]]
    """Rows of a share of the life, linear red, green and blue, and opacity."""
    forces: list[Force]
    emits: Range
    cycle: Range
    """The times between which the emitter's clock runs."""
    repeats: bool


@dataclass(frozen=True, kw_only=True)
class EmitterSection(Section):
    """The properties of a node of the kind `particles`."""

    look: Callable[[Mapping[str, Any]], Emitter]


def sample_particles(emitter: Emitter, to_node: Floats) -> dict[str, Floats]:
    """A row for each particle, which is born anew every `period`. The same each time.

    `to_node` leads from the emitter's space to that of the forces, in which `pull` is.
    """
    longest = float(np.clip(np.nan_to_num(max(emitter.life)), 0, _FAR))
    rate = float(np.clip(np.nan_to_num(emitter.rate), 0, _FAR))
    count = max(int(min(np.ceil(rate * longest), emitter.most, MAX_SHOWN_PARTICLES)), 0)
    random = np.random.default_rng(0)

    def within(limits: Range) -> Floats:
        low, high = finite(np.array(limits, np.float64), _FAR)
        return low + (high - low) * random.random(count)

    tilt, heading, speed = map(within, (emitter.tilt, emitter.heading, emitter.speed))
    aim = np.stack([np.sin(tilt) * np.cos(heading), np.sin(tilt) * np.sin(heading), np.cos(tilt)])
    start = (random.random((count, 3)) - 0.5) * finite(np.array(emitter.box), _FAR)
    pull = np.zeros((count, 3))
    for force in emitter.forces:
        born_at = start @ to_node[:3, :3].T + to_node[:3, 3]
        way = np.array(force.direction) if force.direction else force.position - born_at
        length = np.linalg.norm(way, axis=-1, keepdims=True)
        pull += force.acceleration * way / np.maximum(length, 1e-9)
    return {
        "start": start,
        "velocity": (aim * speed).T,
        "pull": pull,
        "life": within(emitter.life),
        "birth": np.arange(count) / (rate or 1),
        "period": np.full(count, max(longest, count / (rate or 1))),
    }


def colours_over_life(emitter: Emitter, steps: int) -> Floats:
    keys = finite(np.array(sorted(emitter.colours), np.float64))
    ages = np.linspace(0, 1, steps)
    return np.stack([np.interp(ages, keys[:, 0], each) for each in keys[:, 1:].T], axis=1)
