"""How keys must change for a skeleton to move as it did before its rest pose was edited."""

from typing import NamedTuple

import numpy as np

from .arrays import Flags, Floats
from .transforms import IDENTITY, affine, inverse, transform_points

_NOISE = 1e-3
"""In radians, and as a share of the skeleton's size."""


class Rest(NamedTuple):
    """Of some bones, in their armature."""

    matrices: Floats
    lengths: Floats

    def select(self, rows: list[int]) -> "Rest":
        return Rest(self.matrices[rows], self.lengths[rows])

    def tails(self) -> Floats:
        """The spaces in which objects hang on the bones."""
        tails = self.matrices.copy()
        tails[:, :3, 3] += self.matrices[:, :3, 1] * self.lengths[:, None]
        return tails

    def ends(self) -> Floats:
        return np.concatenate([self.matrices, self.tails()])[:, :3, 3]

    def noise(self) -> float:
        return _NOISE * float(np.ptp(self.ends(), axis=0).max())


def key_changes(old: Rest, new: Rest) -> Floats:
    """For each bone the matrix C such that its pose B becomes `C @ B @ inverse(C)`.

    What is mere rounding is left out.
    """
    changes = inverse(new.matrices) @ _applied_transform(old, new) @ old.matrices
    unturned = np.abs(changes - IDENTITY)[:, :3, :3].max(axis=(1, 2)) < _NOISE
    changes[unturned, :3, :3] = IDENTITY[:3, :3]
    changes[np.abs(changes[:, :3, 3]).max(axis=1) < new.noise(), :3, 3] = 0
    return changes


def hanging_changes(old: Rest, new: Rest) -> tuple[Floats, Floats]:
    """What puts an object that hangs on a bone back where it stood: for each bone a matrix to go
    before its parent inverse, and one of the armature's space to go after it."""
    applied = _applied_transform(old, new)
    if applied is IDENTITY:
        return inverse(new.tails()) @ old.tails(), IDENTITY
    # Apply Scale fits the parent inverse to the armature without its scale, but to the old bones.
    scale = affine(np.eye(3) * np.linalg.norm(applied[:3, 0]))
    return np.broadcast_to(scale, new.matrices.shape), applied @ inverse(applied @ scale)


def _applied_transform(old: Rest, new: Rest) -> Floats:
    """What moved the skeleton as a whole, as Apply Scale does. Single joints may have moved too."""
    before, after, reach = old.ends(), new.ends(), new.noise()

    def misses(matrix: Floats) -> Floats:
        return np.linalg.norm(transform_points(matrix, before) - after, axis=1)

    if (stretch := _stretch(before, after, reach)) is not None:
        return stretch
    fitting: Flags = np.ones(len(before), bool)
    stayed = misses(IDENTITY) < reach
    while not stayed.all() and fitting.sum() > max(stayed.sum(), len(before) / 2):
        matrix = _similarity(before[fitting], after[fitting])
        gaps = misses(matrix) * fitting
        if gaps.max() < reach:
            return matrix
        fitting[gaps.argmax()] = False
    return IDENTITY


def _stretch(before: Floats, after: Floats, reach: float) -> Floats | None:
    """An uneven scale that explains every joint, where there are too many for that to be chance."""
    distinct = np.unique((np.hstack([before, after]) / (reach or 1)).round(), axis=0)
    moved = (np.abs(distinct[:, :3] - distinct[:, 3:]).max(axis=1) > 1).sum()
    even = _similarity(before, after)
    gaps, middle = after - transform_points(even, before), before.mean(axis=0)
    rest, _, rank, _ = np.linalg.lstsq(before - middle, gaps, rcond=_NOISE)
    matrix = affine(even[:3, :3] + rest.T, even[:3, 3] - middle @ rest)
    is_exact = np.abs(transform_points(matrix, before) - after).max() < reach
    is_sure = moved > 2 and len(distinct) > rank + 2 and np.abs(gaps).max() > reach
    return matrix if is_exact and is_sure and np.linalg.det(matrix) > 0 else None


def _similarity(points: Floats, goals: Floats) -> Floats:
    """The turn, even scale and shift that bring the points nearest to their goals."""
    middle, goal = points.mean(axis=0), goals.mean(axis=0)
    points, goals = points - middle, goals - goal
    products = goals.T @ points
    # Points in a line leave the turn about it open. This settles for none.
    left, _, right = np.linalg.svd(products + 1e-5 * np.abs(products).max() * np.eye(3))
    left[:, 2] *= np.sign(np.linalg.det(left @ right))
    linear = left @ right * np.linalg.norm(goals) / (np.linalg.norm(points) or 1)
    return affine(linear, goal - linear @ middle)
