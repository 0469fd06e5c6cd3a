"""Blender's matrices as arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Matrix

from ...core.scene import Floats
from .mesh import read

Rows = Sequence[Sequence[float]] | Floats


def rows_of(matrix: Matrix) -> Rows:
    """By slices: iterating, as `np.array` would, ends in an exception for every row."""
    x, y, z, w = matrix[:]
    return x[:], y[:], z[:], w[:]


def as_array(matrix: Matrix) -> Floats:
    return np.array(rows_of(matrix))


def read_matrices(items: Any, name: str) -> Floats:
    """That property of each member of one of Blender's collections."""
    return read(items, name, 16).reshape(-1, 4, 4).swapaxes(1, 2).astype(np.float64)
