"""From values a corner to values a vertex, for formats that split vertices at seams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, first_equal_row, rows_differ
from .mesh import Mesh

NORMAL_NOISE = 2e-3
"""Blender stores a custom normal once for each fan of faces, each with its own rounding."""
_NOISE = 1e-6
_ROUNDS = 4


@dataclass(eq=False)
class Split:
    """The mesh's vertices keep their numbers, and the copies that seams need follow them."""

    vertices: Ints
    """For each vertex, the mesh's: `mesh.positions[split.vertices]`."""
    corners: Ints
    """For each vertex, a corner with its values; -1 if no face uses it."""
    triangles: Ints

    def gather(self, corner_values: Floats, old: Floats | None = None) -> Floats:
        """A value for each vertex. One that no face uses has its row of `old`, or zeros."""
        values = np.zeros((len(self.corners), corner_values.shape[1]), corner_values.dtype)
        if old is not None:
            values[: len(old)] = old
        used = self.corners >= 0
        values[used] = corner_values[self.corners[used]]
        return values


def split_at_seams(mesh: Mesh) -> Split:
    """Split where normals, UVs or colours differ. Drop from the mesh first what the file lacks."""
    tables = [(uv, _NOISE) for uv in mesh.uvs]
    if mesh.normals is not None:
        tables.append((mesh.normals, NORMAL_NOISE))
    if mesh.colours is not None:
        tables.append((mesh.colours, _NOISE))
    return split_where_different(mesh.triangles, len(mesh.positions), tables)


def split_where_different(
    triangles: Ints, count: int, tables: Sequence[tuple[Floats, float]]
) -> Split:
    """`tables` pairs values a corner with the difference below which they count as the same."""
    vertex = triangles.ravel().astype(np.intp)
    every = np.arange(len(vertex))
    corners = _first_corners(vertex, every, count)
    leader = corners[vertex]
    waiting = every
    for _ in range(_ROUNDS):
        differs = np.zeros(len(waiting), bool)
        for values, tolerance in tables:
            mine, leaders = values.take(waiting, axis=0), values.take(leader[waiting], axis=0)
            differs |= rows_differ(mine, leaders, tolerance)
        waiting = waiting[differs]
        if not len(waiting):
            break
        leader[waiting] = _first_corners(vertex, waiting, count)[vertex[waiting]]
    else:
        # More rounds would cost the square of the faces round a cone's tip.
        rest = [vertex[waiting], *(values[waiting] for values, _ in tables)]
        leader[waiting] = waiting[first_equal_row(rest)]
    extra = np.flatnonzero((leader == every) & (corners[vertex] != every))
    numbers = vertex.copy()
    numbers[extra] = count + np.arange(len(extra))
    return Split(
        np.append(np.arange(count), vertex[extra]),
        np.append(corners, extra),
        numbers[leader].reshape(-1, 3),
    )


def _first_corners(vertex: Ints, among: Ints, count: int) -> Ints:
    first = np.full(count, -1, np.intp)
    first[vertex[among[::-1]]] = among[::-1]
    return first
