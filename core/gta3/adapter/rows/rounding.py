"""Numbers on their way from Blender into text, without the noise of 32 bits."""

import numpy as np
from numpy.typing import ArrayLike

from ....scene import Floats

_DIGITS = 7
LENGTH_NOISE = 5e-6


def rounded(values: ArrayLike, decimals: int = 5) -> Floats:
    values = np.asarray(values, np.float64)
    whole_digits = np.floor(np.log10(np.maximum(np.abs(values), 1))) + 1
    steps = 10.0 ** np.minimum(np.maximum(_DIGITS - whole_digits, 0), decimals)
    return np.rint(values * steps) / steps + 0.0


def settled(
    old: ArrayLike, new: ArrayLike, noise: float = LENGTH_NOISE, decimals: int = 5
) -> Floats:
    """The file's own number wherever the new one is within `noise`, so that its spelling stays."""
    return np.where(np.abs(np.subtract(new, old)) <= noise, old, rounded(new, decimals))


def vector(values: Floats) -> tuple[float, ...]:
    return tuple(values.tolist())
