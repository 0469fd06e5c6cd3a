"""The box and the sphere round a model."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..scene import Floats
from .properties import BOUNDS

_SLACK = 1e-3
_RELATIVE_SLACK = 2e-5
"""Text with six digits leaves shapes this far outside bounds that were fitted to them."""


class Bounds(NamedTuple):
    """Shapes are given as balls: rows of x, y, z and a radius, which is 0 for a vertex."""

    box_centre: tuple[float, ...]
    box_size: tuple[float, ...]
    sphere_centre: tuple[float, ...]
    sphere_radius: float

    @classmethod
    def of(cls, properties: Mapping[str, Any]) -> "Bounds":
        return cls(*(each.of(properties) for each in BOUNDS))

    @classmethod
    def stated_by(cls, component: Any) -> "Bounds":
        """An A3D's component has fields of the same names."""
        return cls._make(getattr(component, name) for name in cls._fields)

    @classmethod
    def from_numbers(cls, row: Sequence[float]) -> "Bounds":
        return cls(tuple(row[:3]), tuple(row[3:6]), tuple(row[6:9]), row[9])

    @classmethod
    def fitted(cls, balls: Floats) -> "Bounds":
        centre, size = _box(*_extremes(balls))
        return cls(centre, size, centre, _reach(balls, centre))

    @property
    def properties(self) -> dict[str, Any]:
        return {each.key: value for each, value in zip(BOUNDS, self, strict=True)}

    @property
    def numbers(self) -> tuple[float, ...]:
        return *self.box_centre, *self.box_size, *self.sphere_centre, self.sphere_radius

    @property
    def corners(self) -> tuple[Floats, Floats]:
        half = np.array(self.box_size) / 2
        return self.box_centre - half, self.box_centre + half

    @property
    def is_unset(self) -> bool:
        return not any(self.box_size) and not self.sphere_radius

    def grown(self, balls: Floats) -> "Bounds":
        """Never smaller, since bounds also enclose the visible model."""
        if not len(balls):
            return self
        if self.is_unset:
            return self.fitted(balls)
        (low, high), (least, most) = self.corners, _extremes(balls)
        reach = _reach(balls, self.sphere_centre)
        slack = _SLACK + _RELATIVE_SLACK * float(np.abs(balls).max())
        bounds = self._replace(sphere_radius=reach) if reach > self.sphere_radius + slack else self
        below, above = least < low - slack, most > high + slack
        if not (below | above).any():
            return bounds
        centre, size = _box(np.where(below, least, low), np.where(above, most, high))
        return bounds._replace(box_centre=centre, box_size=size)


def as_balls(points: Floats, radius: float = 0.0) -> Floats:
    return np.column_stack([points, np.full(len(points), radius)])


def _extremes(balls: Floats) -> tuple[Floats, Floats]:
    centres, radii = balls[:, :3], balls[:, 3:]
    return (centres - radii).min(axis=0), (centres + radii).max(axis=0)


def _box(low: Floats, high: Floats) -> tuple[tuple[float, ...], tuple[float, ...]]:
    return tuple(((low + high) / 2).tolist()), tuple((high - low).tolist())


def _reach(balls: Floats, centre: tuple[float, ...]) -> float:
    return float((np.linalg.norm(balls[:, :3] - centre, axis=1) + balls[:, 3]).max())
