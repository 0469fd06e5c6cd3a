"""Writing skins: weights, and the transforms that bind a shape to its bones."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....report import Report
from ....scene import Floats, Ints, Skin
from ....scene.arrays import Flags
from ....scene.transforms import transform_points
from ...codecs import nif
from ..blocks.tree import is_close, matrix_of, set_matrix
from .geometry import bounding_sphere

_SUM_NOISE = 1e-3


def playable(skin: Skin, edited: Flags, anchor: int, report: Report, label: str) -> Skin:
    """The edited vertices with weights that sum to 1, which Blender supplies and the game does not.

    The game pulls a vertex without weights to the origin, so it follows `anchor` instead.
    """
    bones = np.where(edited[:, None] & ~(skin.weights > 0), 0, skin.bones)
    weights = np.where(bones == 0, 0, skin.weights).astype(np.float32)
    totals = weights.sum(axis=1)
    loose = edited & (totals == 0)
    uneven = edited & ~loose & (np.abs(totals - 1) > _SUM_NOISE)
    weights[uneven] /= totals[uneven, None]
    bones[loose, 0], weights[loose, 0] = anchor, 1
    if loose.any():
        report.warn(f'"{label}": {loose.sum():,} vertices have no weights and stay still', label)
    if uneven.any():
        report.note(f'"{label}": the weights of {uneven.sum():,} vertices now sum to 1', label)
    return Skin(bones, weights)


@dataclass(eq=False)
class Weighting:
    """The weights of the vertices as they are written."""

    vertices: Floats
    skin: Skin
    fresh: Flags
    """The vertices whose weights in the file, if any, no longer count."""
    moved: Flags

    def __post_init__(self) -> None:
        rows, bones, weights = self.skin.influences()
        new = self.fresh[rows]
        self._rows, self._bones, self._weights = rows[new], bones[new], weights[new]

    def new_bones(self) -> list[int]:
        return np.unique(self._bones).tolist()

    def bone(self, id: int, old: nif.SkinBone, matrix: Floats, *, in_order: bool) -> nif.SkinBone:
        bone = copy.copy(old)
        kept = old.weights if in_order else old.weights[:0]
        mine = self._bones == id
        added = np.zeros(int(mine.sum()), nif.VERTEX_WEIGHT)
        added["vertex"], added["weight"] = self._rows[mine], self._weights[mine]
        bone.weights = self._merged(kept, added)
        rebound = not is_close(matrix, matrix_of(old), 1e-6)
        if rebound:
            set_matrix(bone, matrix)
        members: Ints = bone.weights["vertex"]
        points = transform_points(matrix, self.vertices[members])
        strays = np.linalg.norm(points - old.center, axis=1) > old.radius
        arrived = self.moved[members[strays]]
        if len(added):
            arrived |= ~np.isin(members[strays], kept["vertex"])
        if rebound or not len(kept) or arrived.any():
            bone.center, bone.radius = bounding_sphere(points)
        return bone

    def _merged(self, old: Any, new: Any) -> Any:
        """Rows keep their places, and those of newcomers follow."""
        stays = ~self.fresh[old["vertex"]]
        if not len(new):
            return old[stays]
        place = np.full(len(self.vertices), len(old))
        place[old["vertex"]] = np.arange(len(old))
        order = np.append(np.flatnonzero(stays), place[new["vertex"]])
        return np.append(old[stays], new)[np.argsort(order, kind="stable")]
