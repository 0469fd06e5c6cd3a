"""Between smoothing groups, with which ASC and 3DS files shade their faces, and normals."""

from collections.abc import Callable

import numpy as np

from ...scene import Floats, Ints, Mesh
from ...scene.arrays import (
    Flags,
    dots,
    finite,
    first_equal_row,
    first_occurrence,
    rows_differ,
    unit,
)
from ...scene.mesh import face_normals
from ...scene.splitting import split_where_different

_GROUPS = 32
_SAME_NORMAL = 0.02
_OWN_NORMAL = 0.05
_MOST_NEIGHBOURS = 64
"""Pairing all the faces round a cone's tip would cost the square of their number."""


def smoothed_normals(positions: Floats, triangles: Ints, groups: Ints) -> Floats:
    """A normal a corner. Faces in the same groups blend; a face in none is flat."""
    return _fan_normals(np.repeat(face_normals(positions, triangles), 3, axis=0), triangles, groups)


def is_reshaded(new: Mesh, old: Mesh) -> bool:
    """Of two with the same faces. Normals that a moved vertex has bent do not count."""
    if new.normals is old.normals or new.normals is None or old.normals is None:
        return new.normals is not old.normals
    triangles = welded_triangles(old)
    moved = rows_differ(new.positions, old.positions)[old.triangles].any(axis=1)
    is_near = np.isin(triangles.ravel(), triangles[moved])
    return bool((rows_differ(new.normals, old.normals, _SAME_NORMAL) & ~is_near).any())


def welded_triangles(mesh: Mesh) -> Ints:
    """The faces as the game joins them: shading goes across a UV seam."""
    if not len(mesh.triangles):
        return mesh.triangles
    return first_equal_row([finite(mesh.positions)])[mesh.triangles]


def has_own_normals(mesh: Mesh, groups: Ints) -> bool:
    """Whether they were set to something that the groups do not give, by area or by angle."""
    if mesh.normals is None or not mesh.custom_normals:
        return False
    corners = mesh.positions[mesh.triangles]
    ahead, behind = (unit(np.roll(corners, step, axis=1) - corners) for step in (-1, 1))
    angles = np.arccos(dots(ahead, behind).clip(-1, 1))[..., None]
    by_angle = unit(face_normals(mesh.positions, mesh.triangles))[:, None] * angles
    smooth = smoothed_normals(mesh.positions, mesh.triangles, groups)
    differs = rows_differ(mesh.normals, smooth, _OWN_NORMAL)
    smooth = _fan_normals(by_angle.reshape(-1, 3), mesh.triangles, groups)
    return bool((differs & rows_differ(mesh.normals, smooth, _OWN_NORMAL)).any())


def _fan_normals(own: Floats, triangles: Ints, groups: Ints) -> Floats:
    """`own` has each corner's share of its fan's normal."""
    masks = np.repeat(groups, 3)
    fan = first_occurrence(triangles.ravel().astype(np.int64) << _GROUPS | masks)
    fan = np.where(masks == 0, np.arange(len(fan)), fan)
    sums = np.stack([np.bincount(fan, axis, len(fan)) for axis in own.T], axis=1)[fan]
    # The normals of back-to-back faces cancel.
    agrees = dots(sums, unit(own)) > 1e-6 * np.linalg.norm(own, axis=1)
    return unit(np.where(agrees[:, None], sums, own))


def normals_by_shared_groups(positions: Floats, triangles: Ints, groups: Ints) -> Floats:
    """As `smoothed_normals`, where a face may be in several groups and one in common is enough."""
    if not (groups & (groups - 1)).any():
        return smoothed_normals(positions, triangles, groups)
    return _blended(positions, triangles, lambda own, other: groups[own] & groups[other] != 0)


def normals_by_angle(positions: Floats, triangles: Ints, degrees: float) -> Floats:
    """A normal a corner. Faces blend unless they meet at more than this angle."""
    flat, least = unit(face_normals(positions, triangles)), np.cos(np.radians(degrees)) - 1e-6
    return _blended(positions, triangles, lambda own, other: dots(flat[own], flat[other]) >= least)


def _blended(positions: Floats, triangles: Ints, blends: Callable[[Ints, Ints], Flags]) -> Floats:
    """Each corner's face, plus those at its vertex that `blends` pairs it with."""
    order = np.argsort(triangles.ravel(), kind="stable")
    vertices, faces = triangles.ravel()[order], order // 3
    flat = face_normals(positions, triangles)
    sums, first = flat[faces], np.arange(len(order))
    for step in range(1, _MOST_NEIGHBOURS):
        first = first[first + step < len(order)]
        first = first[vertices[first] == vertices[first + step]]
        pairs = first[blends(faces[first], faces[first + step])]
        sums[pairs] += flat[faces[pairs + step]]
        sums[pairs + step] += flat[faces[pairs]]
    normals = np.empty_like(sums)
    agrees = dots(sums, flat[faces]) > 0
    normals[order] = unit(np.where(agrees[:, None], sums, flat[faces]))
    return normals


def smoothing_groups(mesh: Mesh) -> Ints:
    """No group for a flat face, and different ones on the two sides of a sharp edge."""
    if mesh.normals is None or not len(mesh.triangles):
        return np.zeros(len(mesh.triangles), np.int64)
    flat_normals = unit(face_normals(mesh.positions, mesh.triangles))
    smooth = rows_differ(mesh.normals.reshape(-1, 3, 3), flat_normals[:, None], _SAME_NORMAL)
    tables = [(mesh.normals, _SAME_NORMAL)]
    split = split_where_different(mesh.triangles, len(mesh.positions), tables)
    if len(split.vertices) == len(mesh.positions):
        return np.ones(len(smooth), np.int64)
    _, patch = np.unique(_patches(split.triangles, len(split.vertices)), return_inverse=True)
    curved = np.bincount(patch, smooth) > 0
    return np.where(curved[patch], 1 << (curved.cumsum(dtype=np.int64)[patch] - 1) % _GROUPS, 0)


def _patches(triangles: Ints, count: int) -> Ints:
    """For each face, the lowest vertex that it is connected to."""
    lowest = np.arange(count)
    while True:
        corners = lowest[triangles]
        least = corners.min(axis=1, keepdims=True)
        if (corners == least).all():
            return least.ravel()
        np.minimum.at(lowest, corners, np.broadcast_to(least, corners.shape))
        while not np.array_equal(lowest[lowest], lowest):
            lowest = lowest[lowest]
