"""A mesh's tangent data after an edit.

No source says which direction is which. So each is measured against the surface at its old vertex,
and takes the same stand to the surface at the new one.
"""

from dataclasses import dataclass

import numpy as np

from ...scene import Floats, Ints
from ...scene.arrays import dots, finite, first_equal_row, unit

_NOISE = np.radians(0.05)
_IN_THE_SURFACE = 0.2
_SLIGHT_TILT = np.radians(1)
"""Tangents that lie in the surface follow a normal that turns by more."""
_SLIGHT_BEND = np.radians(30)
"""Otherwise a local edit that turns the surface by less keeps the file's own values."""


@dataclass(eq=False)
class Surface:
    """Vertices and faces in the file's axes."""

    positions: Floats
    normals: Floats
    uvs: Floats
    triangles: Ints

    def frames(self) -> Floats:
        """For each vertex three rows of length 1: along u, across it, and the normal."""
        normals = unit(finite(self.normals).astype(np.float64))
        normals[~normals.any(axis=1)] = 0, 1, 0
        a, b, c = finite(self.positions).astype(np.float64)[self.triangles.T]
        uv_a, uv_b, uv_c = finite(self.uvs).astype(np.float64)[self.triangles.T]
        (u1, v1), (u2, v2) = (uv_b - uv_a).T, (uv_c - uv_a).T
        along = (b - a) * v2[:, None] - (c - a) * v1[:, None]
        along = unit(along) * np.sign(u1 * v2 - u2 * v1)[:, None]
        sums = np.zeros_like(normals)
        np.add.at(sums, self.triangles, along[:, None])
        across = np.cross(normals, sums)
        no_uvs = dots(across, across) < 1e-12
        across[no_uvs] = np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])[no_uvs]
        across = unit(across)
        return np.stack([np.cross(across, normals), across, normals], axis=1)


def carried(values: Floats, old: Surface, new: Surface, sources: Ints | None) -> Floats:
    """`values` has three floats a vertex of `old`, or two groups of four that start with three.

    `sources` gives each new vertex's old one, where that is known.
    """
    if not len(values) or not len(old.positions):
        return values[:0]
    if sources is None:
        sources = counterparts(old, new)
    result = values[np.minimum(sources, len(values) - 1)]
    before, after = old.frames()[sources], new.frames()
    turns = before.transpose(0, 2, 1) @ after
    angles = np.arccos(np.clip((np.trace(turns, axis1=1, axis2=2) - 1) / 2, -1, 1))
    is_local = len(angles) and np.median(angles) < _NOISE
    turned = angles > (_SLIGHT_BEND if is_local else _NOISE)
    lean = np.abs(dots(unit(finite(result[:, :3])), before[:, 2]))
    if len(lean) and np.median(lean) < _IN_THE_SURFACE:
        turned |= dots(before[:, 2], after[:, 2]) < np.cos(_SLIGHT_TILT)
    turned &= np.isin(np.arange(len(turned)), new.triangles)
    for start in range(0, values.shape[1], 4):
        vectors = finite(result[turned, None, start : start + 3])
        result[turned, start : start + 3] = (vectors @ turns[turned])[:, 0]
    return result


def counterparts(old: Surface, new: Surface) -> Ints:
    """The old vertex with the same place and UV, else with either, else that of a neighbour."""
    count = len(old.positions)
    positions, uvs = np.vstack([old.positions, new.positions]), np.vstack([old.uvs, new.uvs])
    # Blender rounds a UV on its way in and out.
    uvs = finite(uvs).round(5)
    sources = np.full(len(new.positions), count)
    for tables in ([positions, uvs], [positions], [uvs]):
        sources = np.where(sources < count, sources, first_equal_row(tables)[count:])
    of_neighbour = np.full(len(sources), count)
    np.minimum.at(of_neighbour, new.triangles, sources[new.triangles].min(axis=1, keepdims=True))
    sources = np.where(sources < count, sources, of_neighbour)
    return np.where(sources < count, sources, 0)
