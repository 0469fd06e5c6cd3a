"""Blender's matrices as arrays."""

from typing import Any

import numpy as np

from ...core.scene import Floats
from .mesh import read


def read_matrices(items: Any, name: str) -> Floats:
    """That property of each member of one of Blender's collections."""
    return read(items, name, 16).reshape(-1, 4, 4).swapaxes(1, 2).astype(np.float64)
