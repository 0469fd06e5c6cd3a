"""A mesh that shows materials."""

from math import ceil, sqrt

import numpy as np

from .mesh import Mesh

_CORNERS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], np.float32)
"""Counter-clockwise from the lower left, with v running downwards."""
_TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]], np.int32)
_PITCH = 1.1


def swatch(materials: list[int]) -> Mesh:
    """An upright square for each slot, facing the front view, in the order of reading."""
    slots = np.arange(len(materials), dtype=np.int32)
    columns = max(ceil(sqrt(len(slots))), 1)
    row, column = np.divmod(slots, columns)
    positions = np.zeros((len(slots), 4, 3), np.float32)
    positions[..., 0] = _PITCH * column[:, None] + _CORNERS[:, 0]
    positions[..., 2] = _PITCH * (row.max(initial=0) - row[:, None]) + 1 - _CORNERS[:, 1]
    triangles = (4 * slots[:, None, None] + _TRIANGLES).reshape(-1, 3)
    return Mesh(
        positions.reshape(-1, 3),
        triangles,
        uvs=[_CORNERS[triangles.ravel() % 4]],
        materials=materials,
        face_slots=np.repeat(slots, 2),
    )
