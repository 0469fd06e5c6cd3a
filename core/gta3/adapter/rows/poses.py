"""Where a model is placed, as an IPL row and an A3D's XForm both spell it."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ....changes.values import FLOAT32_NOISE
from ....scene import Floats
from ....scene.arrays import finite
from ....scene.transforms import compose, determinant, from_matrix, normalised, to_matrix
from .rounding import settled, vector

_SIGNS = np.array(list(product((1, -1), repeat=3)))
_TURN_NOISE = 2e-6


class Pose(NamedTuple):
    position: tuple[float, ...] = (0.0, 0.0, 0.0)
    scale: tuple[float, ...] = (1.0, 1.0, 1.0)
    quaternion: tuple[float, ...] = (0.0, 0.0, 0.0, 1.0)
    """x, y, z, w of the inverse of the rotation."""

    @classmethod
    def of(cls, record: Any) -> "Pose":
        return cls(record.position, record.scale, record.quaternion)

    def put(self, record: Any) -> None:
        for key, value in zip(self._fields, self, strict=True):
            if getattr(record, key) != value:
                setattr(record, key, value)

    def shifted_to(self, world: Floats, reach: float) -> "Pose":
        """With the position of a matrix, whose noise grows with `reach`."""
        position = settled(self.position, world[:3, 3], FLOAT32_NOISE * reach)
        return self._replace(position=vector(position))

    def moved_to(self, world: Floats, reach: float) -> "Pose":
        """The pose of a matrix, as like this one as can be."""
        position = self.shifted_to(world, reach).position
        linear = world[:3, :3]
        old = _rotations(np.array(self.quaternion))
        old_turn = to_matrix(old)
        size = np.linalg.norm(linear, axis=0)
        axes = np.where(size > 0, linear / np.where(size > 0, size, 1), old_turn)
        signs = _signs(axes, old_turn, self.scale)
        scale = vector(settled(self.scale, size * signs, _TURN_NOISE * size.max()))
        rotation = from_matrix(axes * signs)
        rotation *= -1 if rotation @ old < 0 else 1
        if np.abs(rotation - normalised(old)).max() <= _TURN_NOISE:
            return Pose(position, scale, self.quaternion)
        spelled = np.append(-rotation[1:], rotation[0])
        return Pose(position, scale, vector(settled(self.quaternion, spelled, 5e-7, decimals=6)))


def matrices(poses: Sequence[Any]) -> Floats:
    """Of poses, or of records that have their fields."""
    rows = [(*pose.position, *pose.scale, *pose.quaternion) for pose in poses]
    table = finite(np.array(rows, np.float64).reshape(-1, 10))
    return compose(table[:, :3], _rotations(table[:, 6:]), table[:, 3:6])


def _rotations(quaternions: Floats) -> Floats:
    return finite(quaternions[..., (3, 0, 1, 2)] * (1, -1, -1, -1))


def _signs(axes: Floats, old_turn: Floats, old_scale: Sequence[float]) -> Floats:
    """Which scales are negative: the same as before, or else those that need the least turning."""
    handedness = -1 if determinant(axes) < 0 else 1
    old = np.where(np.less(old_scale, 0), -1, 1)
    if old.prod() == handedness:
        return old
    possible = _SIGNS[_SIGNS.prod(axis=1) == handedness]
    return possible[(possible @ (axes * old_turn).sum(axis=0)).argmax()]
