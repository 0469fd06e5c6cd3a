"""Between the linear light that Blender works in and the sRGB numbers that the games store."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import Floats

_Function = Callable[[Floats], Floats]
_KNEE = 0.04045
"""Up to this sRGB value the curve is a straight line."""


def to_linear(colours: Any) -> Floats:
    """Of one colour or of rows of them. A fourth number is alpha, and stays."""
    return _converted(colours, _KNEE, lambda low: low / 12.92, _darkened)


def to_srgb(colours: Any) -> Floats:
    """The inverse of `to_linear`. White stays exactly white in both."""
    return _converted(colours, _KNEE / 12.92, lambda low: low * 12.92, _brightened)


def _darkened(values: Any) -> Any:
    return ((values + 0.055) / 1.055) ** 2.4


def _brightened(values: Any) -> Any:
    return 1.055 * values ** (1 / 2.4) - 0.055


def _converted(colours: Any, knee: float, below: _Function, above: _Function) -> Floats:
    given = np.asarray(colours)
    result = np.where(given == 1, given, below(given))
    is_curved = (given > knee) & (given != 1)
    result[is_curved] = above(given[is_curved])
    result[..., 3:] = given[..., 3:]
    return result


def linear_colour(colour: Any) -> tuple[float, ...]:
    """A file's colour as a Material holds it."""
    return tuple([_darkened(each) if each > _KNEE else each / 12.92 for each in map(float, colour)])


def srgb_colour(colour: Any) -> tuple[float, ...]:
    """A Material's colour as a file holds it."""
    return tuple(to_srgb(colour).tolist())
