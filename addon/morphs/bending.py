"""Bending one cloud of vertices smoothly onto another.

Modellers put many vertices where a face has detail, so pairing vertices rather than surfaces brings
eyes to eyes and lips to lips. Lengths here are shares of the goal's size.
"""

import numpy as np

from ...core.scene import Floats

_REACHES = np.geomspace(0.1, 0.008, 16)
"""How far a vertex looks for partners, in each round."""
_WIDTH = 0.08
"""Of the region that moves along with a vertex."""
_UNPAIRED = 0.3
"""The pull of having no partner, as a beard has none."""
_BALANCING_ROUNDS = 5
_BLOCK = 4096


def _closeness(a: Floats, b: Floats, width: float) -> Floats:
    squares = (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T
    return np.exp(squares / (-2 * width * width))


def bent(points: Floats, handles: Floats, goals: Floats) -> Floats:
    """Where `points` go when `handles`, a few hundred of them, are pulled onto `goals`."""
    middle, size = goals.mean(axis=0), np.ptp(goals, axis=0).max()
    points, handles, goals = ((each - middle) / size for each in (points, handles, goals))
    spread = _closeness(handles, handles, _WIDTH)
    pulls = np.zeros_like(handles)
    for reach in _REACHES:
        pairing = _closeness(handles + spread @ pulls, goals, reach)
        for _ in range(_BALANCING_ROUNDS):
            pairing /= pairing.sum(axis=0) + _UNPAIRED
            pairing /= pairing.sum(axis=1, keepdims=True) + _UNPAIRED
        paired = pairing.sum(axis=1, keepdims=True)
        stiffness = paired * spread + np.eye(len(handles))
        pulls = np.linalg.solve(stiffness, pairing @ goals - paired * handles)
    blocks = np.array_split(points, len(points) // _BLOCK + 1)
    moved = [block + _closeness(block, handles, _WIDTH) @ pulls for block in blocks]
    return np.concatenate(moved) * size + middle
