"""Between the linear light that Blender works in and the sRGB numbers that the games store."""

from typing import Any

import numpy as np

from .arrays import Floats


def to_linear(colours: Any) -> Floats:
    """Of one colour or of rows of them. A fourth number is alpha, and stays."""
    result = np.array(colours)
    result = result if result.dtype.kind == "f" else result.astype(float)
    rgb = result[..., :3]
    curved = ((np.maximum(rgb, 0) + 0.055) / 1.055) ** 2.4
    rgb[:] = np.where(rgb == 1, 1, np.where(rgb > 0.04045, curved, rgb / 12.92))
    return result


def to_srgb(colours: Any) -> Floats:
    """The inverse of `to_linear`. White stays exactly white in both."""
    result = np.array(colours)
    result = result if result.dtype.kind == "f" else result.astype(float)
    rgb = result[..., :3]
    curved = 1.055 * np.maximum(rgb, 0) ** (1 / 2.4) - 0.055
    rgb[:] = np.where(rgb == 1, 1, np.where(rgb > 0.04045 / 12.92, curved, rgb * 12.92))
    return result


def linear_colour(colour: Any) -> tuple[float, ...]:
    """A file's colour as a Material holds it."""
    if all(each in (0, 1) for each in colour):  # Most are black or white, which stay.
        return tuple(map(float, colour))
    return tuple(to_linear(colour).tolist())


def srgb_colour(colour: Any) -> tuple[float, ...]:
    """A Material's colour as a file holds it."""
    return tuple(to_srgb(colour).tolist())
