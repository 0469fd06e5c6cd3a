"""From a file's mesh to one that does not tear when edited and that Blender accepts."""

from dataclasses import replace

import numpy as np

from .arrays import Flags, Ints, finite, first_equal_row, first_occurrence, rank_in_group
from .mesh import Mesh, Morph, Skin, Weld


def shown_mesh(mesh: Mesh, *, weld: bool) -> Mesh:
    """The mesh without degenerate and doubled faces or NaN, with the way back in its `weld`."""
    mesh = _finite(mesh)
    count = len(mesh.positions)
    faces = np.flatnonzero(~_collapsed(mesh.triangles))
    triangles = mesh.triangles[faces].astype(np.intp)
    own = np.arange(count)
    stands_for = first_equal_row(mesh.vertex_tables(), count) if weld else own
    welded = stands_for.take(triangles)
    twin = _first_twin(welded)
    repeated = twin != np.arange(len(twin))
    harmed = repeated | _collapsed(welded)
    if harmed.any():
        harmed[twin[repeated]] = True
        apart = np.zeros(count, bool)
        apart[triangles[harmed]] = True
        stands_for = first_occurrence(np.where(apart, count + own, stands_for))
        twin = _first_twin(stands_for[triangles])
    kept = stands_for == own
    shown = (np.cumsum(kept) - 1)[stands_for]
    source, triangles = _separate_twins(np.flatnonzero(kept), shown[triangles], twin)
    result = mesh.select(source, faces, triangles.astype(np.int32))
    result.weld = Weld(shown.astype(np.int32), source.astype(np.int32), faces.astype(np.int32))
    return result


def _collapsed(triangles: Ints) -> Flags:
    a, b, c = triangles.T
    return (a == b) | (b == c) | (a == c)


def _first_twin(triangles: Ints) -> Ints:
    """For each face, the first one with the same vertices in any order."""
    a, b, c = triangles.T
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    base = int(high.max(initial=0)) + 1
    if base < 1 << 20:
        return first_occurrence((low * base + high) * (3 * base) + a + b + c)
    return first_equal_row([low, high, a + b + c], len(triangles))


def _separate_twins(source: Ints, triangles: Ints, twin: Ints) -> tuple[Ints, Ints]:
    """Give each layer of back-to-back faces its own vertices."""
    later = np.flatnonzero(twin != np.arange(len(twin)))
    if not len(later):
        return source, triangles
    layer = rank_in_group(twin[later])
    keys = layer[:, None] * len(source) + triangles[later]
    copies, corners = np.unique(keys.ravel(), return_inverse=True)
    triangles[later] = len(source) + corners.reshape(-1, 3)
    return np.append(source, source[copies % len(source)]), triangles


def _finite(mesh: Mesh) -> Mesh:
    return replace(
        mesh,
        positions=finite(mesh.positions),
        normals=None if mesh.normals is None else finite(mesh.normals),
        uvs=[finite(uv) for uv in mesh.uvs],
        colours=None if mesh.colours is None else finite(mesh.colours),
        skin=mesh.skin and Skin(mesh.skin.bones, finite(mesh.skin.weights)),
        morphs=[Morph(morph.name, finite(morph.offsets)) for morph in mesh.morphs],
    )
