"""Painkiller's (x, y, z) is the Scene's (x, -z, y), and its matrices are for row vectors."""

from typing import Any

import numpy as np

from ...scene import Floats

_ORDER = [0, 2, 1, 3]
_TO_SCENE = np.array([1, -1, 1, 1], np.float32)
_TO_FILE = np.array([1, 1, -1, 1], np.float32)


def vectors_to_scene(vectors: Floats) -> Floats:
    return vectors.take(_ORDER[:3], -1) * _TO_SCENE[:3]


def vectors_to_file(vectors: Floats) -> Floats:
    return vectors.take(_ORDER[:3], -1) * _TO_FILE[:3]


def _turned(matrices: Any, signs: Floats) -> Floats:
    transposed = np.asarray(matrices, np.float64).swapaxes(-1, -2)
    return transposed.take(_ORDER, -1).take(_ORDER, -2) * np.outer(signs, signs)


def matrices_to_scene(matrices: Any) -> Floats:
    return _turned(matrices, _TO_SCENE)


def matrices_to_file(matrices: Floats) -> Floats:
    # Adding zero turns the -0.0 that a change of sign leaves into 0.0.
    return _turned(matrices, _TO_FILE) + 0.0
