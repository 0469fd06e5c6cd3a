"""Painkiller's (x, y, z) is the Scene's (x, -z, y), and its matrices are for row vectors."""

from typing import Any

import numpy as np

from ...scene import Floats

_ORDER = [0, 2, 1, 3]
_TRANSPOSED = [4 * column + row for row in _ORDER for column in _ORDER]
_TO_SCENE = np.array([1, -1, 1, 1], np.float32)
_TO_FILE = np.array([1, 1, -1, 1], np.float32)


def vectors_to_scene(vectors: Floats) -> Floats:
    return vectors.take(_ORDER[:3], -1) * _TO_SCENE[:3]


def vectors_to_file(vectors: Floats) -> Floats:
    return vectors.take(_ORDER[:3], -1) * _TO_FILE[:3]


def _turned(matrices: Any, signs: Floats) -> Floats:
    matrices = np.asarray(matrices)
    transposed = matrices.reshape(-1, 16).take(_TRANSPOSED, axis=1).reshape(matrices.shape)
    return transposed * np.outer(signs, signs).astype(np.float64)


def matrices_to_scene(matrices: Any) -> Floats:
    return _turned(matrices, _TO_SCENE)


def matrices_to_file(matrices: Floats) -> Floats:
    # Adding zero turns the -0.0 that a change of sign leaves into 0.0.
    return _turned(matrices, _TO_FILE) + 0.0
