"""What formats of the role `SlotsRole` share: files that name a mesh's materials and hold no shape.

Their Scene is one mesh node, a swatch. If the user has a mesh of their own, only the swatch's
materials and properties go onto it.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

from .mesh import Mesh
from .properties import Property

MAX_SLOTS = 4096
"""How many slots an import gives to one mesh."""

NEW_SWATCH = Property(
    "new_swatch",
    "New Swatch",
    False,
    "Show a material table on a new object, and leave the active mesh as it is",
)


@dataclass(frozen=True)
class SlotTable(Property):
    """A table with one row for each material slot of its node, which follows that slot."""


def follow_slots(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[int | None]:
    """For each slot, where it was before, or None for a new one. Slots are given as materials.

    A slot has no identity of its own, and several may hold one material.
    """
    shared = range(min(len(old), len(new)))
    if len(old) == len(new):
        places = {slot: slot for slot in shared if old[slot] == new[slot]}
    else:
        head = next((slot for slot in shared if old[slot] != new[slot]), len(shared))
        places = {slot: slot for slot in range(head)}
        for back in range(1, len(shared) - head + 1):
            if old[-back] != new[-back]:
                break
            places[len(new) - back] = len(old) - back
    free = defaultdict[Hashable, deque[int]](deque)
    for place in sorted(set(range(len(old))) - set(places.values())):
        free[old[place]].append(place)
    for slot, material in enumerate(new):
        if slot not in places and free[material]:
            places[slot] = free[material].popleft()
    # What is left where it stood has been given another material.
    refilled = {place for waiting in free.values() for place in waiting}
    return [places.get(slot, slot if slot in refilled else None) for slot in range(len(new))]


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
