"""How keys must change for a skeleton to move as it did before its rest pose was edited."""

import numpy as np

from .arrays import Flags, Floats
from .transforms import IDENTITY, affine, inverse, transform_points

_NOISE = 1e-3
"""In radians, and as a share of the skeleton's size."""


def key_changes(old: Floats, old_lengths: Floats, new: Floats, new_lengths: Floats) -> Floats:
    """For each bone the matrix C such that its pose B becomes `C @ B @ inverse(C)`.

    `old` and `new` are the bones' rest matrices in the armature. What is mere rounding is left out.
    """
    before, after = _ends(old, old_lengths), _ends(new, new_lengths)
    reach = _NOISE * float(np.ptp(after, axis=0).max())
    changes = inverse(new) @ _applied_transform(before, after, reach) @ old
    unturned = np.abs(changes - IDENTITY)[:, :3, :3].max(axis=(1, 2)) < _NOISE
    changes[unturned, :3, :3] = IDENTITY[:3, :3]
    changes[np.abs(changes[:, :3, 3]).max(axis=1) < reach, :3, 3] = 0
    return changes


def _ends(rest: Floats, lengths: Floats) -> Floats:
    heads = rest[:, :3, 3]
    return np.concatenate([heads, heads + rest[:, :3, 1] * lengths[:, None]])


def _applied_transform(before: Floats, after: Floats, reach: float) -> Floats:
    """What moved the skeleton as a whole, as Apply Scale does. Single joints may have moved too."""

    def misses(matrix: Floats) -> Floats:
        return np.linalg.norm(transform_points(matrix, before) - after, axis=1)

    fitting: Flags = np.ones(len(before), bool)
    stayed = misses(IDENTITY) < reach
    while not stayed.all() and fitting.sum() > max(stayed.sum(), len(before) / 2):
        matrix = _similarity(before[fitting], after[fitting])
        gaps = misses(matrix) * fitting
        if gaps.max() < reach:
            return matrix
        fitting[gaps.argmax()] = False
    return IDENTITY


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
