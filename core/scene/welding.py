"""From a file's mesh to one that does not tear when edited and that Blender accepts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from .arrays import Flags, Ints, finite, first_equal_row, first_occurrence, rank_in_group
from .mesh import Mesh, Morph, Skin, Weld


def shown_meshes(meshes: Sequence[Mesh], *, weld: bool) -> Iterator[Mesh]:
    """The meshes without degenerate and doubled faces or NaN, with the way back in their `weld`.

    They are worked on as one, since a file can have thousands of a dozen vertices each.
    """
    if not meshes:
        return
    meshes = [_finite(mesh) for mesh in meshes]
    vertex_starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    face_starts = np.cumsum([0, *(len(mesh.triangles) for mesh in meshes)])
    triangles = np.concatenate([mesh.triangles for mesh in meshes]).astype(np.intp)
    triangles += _of_each(vertex_starts, face_starts)[:, None]
    faces = np.flatnonzero(~_collapsed(triangles))
    triangles = triangles.take(faces, axis=0)
    own = np.arange(vertex_starts[-1])
    stands_for = _equal_vertices(meshes, vertex_starts) if weld else own
    stands_for, twin = _without_harm(stands_for, triangles)

    kept = stands_for == own
    source = np.flatnonzero(kept)
    source_starts = np.searchsorted(source, vertex_starts)
    shown_face_starts = np.searchsorted(faces, face_starts)
    shown = (np.cumsum(kept) - 1)[stands_for] - _of_each(source_starts, vertex_starts)
    shown = shown.astype(np.int32)
    twinned = set(np.searchsorted(shown_face_starts, _repeats(twin), side="right").tolist())
    parts = zip(
        meshes,
        _cut(shown, vertex_starts),
        _cut(_within(source, vertex_starts, source_starts), source_starts),
        _cut(_within(faces, face_starts, shown_face_starts), shown_face_starts),
        _cut(shown.take(triangles), shown_face_starts),
        strict=True,
    )
    for number, (mesh, shown, source, faces, triangles) in enumerate(parts, 1):
        if number in twinned:
            source, triangles = _separate_twins(source, triangles)
        result = mesh.select(source, faces, triangles)
        result.weld = Weld(shown, source, faces)
        yield result


def _of_each(values: Ints, starts: Ints) -> Ints:
    """Each mesh's value, repeated for each of its rows."""
    return np.repeat(values[:-1], starts[1:] - starts[:-1])


def _within(indices: Ints, firsts: Ints, starts: Ints) -> Ints:
    """Indices into all the meshes as indices into their own."""
    return (indices - _of_each(firsts, starts)).astype(np.int32)


def _cut(rows: Ints, starts: Ints) -> list[Ints]:
    return [rows[start:end] for start, end in pairwise(starts.tolist())]


def _repeats(first: Ints) -> Ints:
    return np.flatnonzero(first != np.arange(len(first)))


def _equal_vertices(meshes: Sequence[Mesh], starts: Ints) -> Ints:
    """For each vertex, the first of its mesh that has the same position, weights and morphs."""
    first = np.empty(starts[-1], np.intp)
    is_rigid = [mesh.skin is None and not mesh.morphs for mesh in meshes]
    for mesh, rigid, (start, end) in zip(meshes, is_rigid, pairwise(starts.tolist()), strict=True):
        if not rigid:
            first[start:end] = start + first_equal_row(mesh.vertex_tables())
    if positions := [mesh.positions for mesh, rigid in zip(meshes, is_rigid, strict=True) if rigid]:
        rows = np.flatnonzero(np.repeat(is_rigid, np.diff(starts)))
        tables = np.concatenate(positions, dtype=np.float32), _of_each(starts, starts)[rows]
        first[rows] = rows[first_equal_row(tables)]
    return first


def _without_harm(stands_for: Ints, triangles: Ints) -> tuple[Ints, Ints]:
    """The welds that neither double nor collapse a face, and each face's first twin after them."""
    welded = stands_for.take(triangles)
    twin = _first_twin(welded)
    harmed = _collapsed(welded)
    repeats = _repeats(twin)
    harmed[repeats] = harmed[twin[repeats]] = True
    if not harmed.any():
        return stands_for, twin
    apart = triangles[harmed].ravel()
    keys = stands_for.copy()
    keys[apart] = len(keys) + apart
    stands_for = first_occurrence(keys)
    return stands_for, _first_twin(stands_for.take(triangles))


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
    return first_equal_row([low, high, a + b + c])


def _separate_twins(source: Ints, triangles: Ints) -> tuple[Ints, Ints]:
    """Give each layer of back-to-back faces its own vertices."""
    twin = _first_twin(triangles.astype(np.intp))
    later = _repeats(twin)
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
