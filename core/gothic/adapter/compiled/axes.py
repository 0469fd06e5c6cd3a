"""Between a compiled file, which is Y-up and left-handed, and a Scene. Each works both ways."""

import numpy as np
from numpy.typing import ArrayLike

from ....scene import Floats, Scene
from ....scene.arrays import finite
from ....scene.transforms import IDENTITY
from ...compiled_properties import TURNED

HALF_TURN = np.diag([-1.0, -1.0, 1.0, 1.0])
"""About a Scene's Z: what the compiler does to a model's root."""

_AXES = [0, 2, 1, 3]
_LARGEST = 1e9


def is_turned(scene: Scene) -> bool:
    return any(TURNED.of(node.properties) for node in scene.nodes.values())


def swapped(vectors: Floats) -> Floats:
    """A mirror image, so triangles keep the order of their corners and still face outwards."""
    return vectors[..., _AXES[:3]]


def swapped_matrices(matrices: ArrayLike) -> Floats:
    result = bounded(matrices)[..., _AXES, :][..., _AXES]
    result[..., 3, :] = IDENTITY[3]
    return result


def bounded(numbers: ArrayLike) -> Floats:
    """Numbers that are safe to calculate with."""
    return finite(np.asarray(numbers), _LARGEST).astype(np.float64)
