"""Matrices for column vectors, and quaternions as w, x, y, z. Every function takes batches."""

from typing import NamedTuple

import numpy as np

from .arrays import Flags, Floats, dots, finite, rows_differ, unit

IDENTITY = np.eye(4)
IDENTITY.flags.writeable = False
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


class Parts(NamedTuple):
    translation: Floats
    rotation: Floats
    scale: Floats


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation `b`, then `a`."""
    (aw, ax, ay, az), (bw, bx, by, bz) = (np.moveaxis(q, -1, 0).copy() for q in (a, b))
    w = aw * bw - ax * bx - ay * by - az * bz
    x = aw * bx + ax * bw + ay * bz - az * by
    y = aw * by - ax * bz + ay * bw + az * bx
    z = aw * bz + ax * by - ay * bx + az * bw
    return np.stack([w, x, y, z], axis=-1, dtype=np.float64)


def conjugate(rotation: Floats) -> Floats:
    return rotation * (1, -1, -1, -1)


def normalised(rotation: Floats) -> Floats:
    """Unit quaternions. One of length zero becomes no rotation."""
    rotation = np.asarray(rotation, np.float64)
    length = np.sqrt(dots(rotation, rotation))[..., None]
    return rotation / length if length.all() else np.where(length == 0, IDENTITY[0], unit(rotation))


def continuous(rotations: Floats) -> Floats:
    """The same rotations, each with the sign that is nearer to the one before."""
    flips = dots(rotations[..., 1:, :], rotations[..., :-1, :]) < 0
    signs = np.ones(rotations.shape[:-1])
    signs[..., 1:][np.logical_xor.accumulate(flips, axis=-1)] = -1
    return rotations * signs[..., None]


def rotations_differ(old: Floats, new: Floats, noise: float) -> Flags:
    """A quaternion and its negative are the same rotation."""
    return rows_differ(old, new, noise) & rows_differ(old, -new, noise)


def angle_between(a: Floats, b: Floats) -> Floats:
    """In radians, for unit quaternions."""
    return 2 * np.arccos(np.minimum(np.abs(dots(a, b)), 1))


def slerp(a: Floats, b: Floats, share: Floats) -> Floats:
    """Turn from `a` to `b` evenly, the short way round."""
    a, b = normalised(a), normalised(b)
    cosine = dots(a, b)[..., None]
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-9)
    share = np.asarray(share)[..., None]
    nearer = np.where(cosine < 0, -b, b)
    return (np.sin((1 - share) * angle) * a + np.sin(share * angle) * nearer) / np.sin(angle)


def from_axis_angle(axis: Floats, angle: Floats) -> Floats:
    half = np.asarray(angle, np.float64)[..., None] / 2
    vector = unit(np.asarray(axis, np.float64)) * np.sin(half)
    return normalised(np.concatenate([np.cos(half), vector], axis=-1))


def from_euler(angles: Floats, order: str = "XYZ") -> Floats:
    """`angles` are about x, y and z; `order` says which is applied first."""
    first, second, third = (
        from_axis_angle(IDENTITY[axis, :3], angles[..., axis]) for axis in map("XYZ".index, order)
    )
    return multiply(third, multiply(second, first))


def to_matrix(rotation: Floats) -> Floats:
    rotation = normalised(rotation)
    w, vector = rotation[..., :1, None], rotation[..., 1:]
    skew = np.zeros((*rotation.shape[:-1], 3, 3))
    skew[..., _LAST, _NEXT], skew[..., _NEXT, _LAST] = vector, -vector
    return IDENTITY[:3, :3] + 2 * (w * skew + skew @ skew)


def _entries(matrix: Floats) -> Floats:
    """The upper 3 x 3 as [3, 3, matrices], since numpy is slow along a short last axis."""
    linear = matrix.reshape(-1, *matrix.shape[-2:])[:, :3, :3]
    return np.array(linear.transpose(1, 2, 0), np.float64, order="C")


def from_matrix(matrix: Floats) -> Floats:
    """The quaternion of a 3 x 3 rotation, with w >= 0."""
    return _quaternions(_entries(matrix)).reshape(*matrix.shape[:-2], 4)


def _quaternions(entries: Floats) -> Floats:
    trace, count = entries.trace(), entries.shape[2]
    # Row i is the quaternion times four times its component i: take the best-conditioned one.
    rows = np.empty((4, 4, count))
    rows[0, 0] = 1 + trace
    rows[0, 1:] = rows[1:, 0] = entries[_LAST, _NEXT] - entries[_NEXT, _LAST]
    np.add(entries, entries.swapaxes(0, 1), out=rows[1:, 1:])
    diagonal = rows.reshape(16, count)[::5]
    diagonal[1:] += 1 - trace
    rotation = rows[diagonal.argmax(axis=0), :, np.arange(count)]
    length = np.sqrt(dots(rotation, rotation))
    rotation /= np.where(rotation[:, 0] < 0, -length, length)[:, None]
    return rotation


def compose(translation: Floats, rotation: Floats, scale: Floats) -> Floats:
    linear = to_matrix(rotation) * np.asarray(scale)[..., None, :]
    return affine(linear, translation)


def affine(linear: Floats, translation: Floats | float = 0.0) -> Floats:
    matrix = np.zeros((*linear.shape[:-2], 4, 4))
    matrix[..., :3, :3] = linear
    matrix[..., :3, 3] = translation
    matrix[..., 3, 3] = 1
    return matrix


def decompose(matrix: Floats) -> Parts:
    """Shear is dropped. A mirroring matrix gets three negative scales."""
    matrix = np.asarray(matrix)
    batch, entries = matrix.shape[:-2], _entries(matrix)
    scale = np.sqrt(np.einsum("ijn,ijn->jn", entries, entries))
    scale *= np.where(_volumes(entries) < 0, -1, 1)
    entries /= scale + (scale == 0)
    return Parts(
        np.array(matrix[..., :3, 3], np.float64),
        _quaternions(entries).reshape(*batch, 4),
        np.ascontiguousarray(scale.T).reshape(*batch, 3),
    )


def is_sheared(matrix: Floats, cosine: float = 2e-4) -> Flags:
    """Whether two axes are over `cosine` from a right angle, which `decompose` would lose."""
    products = matrix[..., :3, :3].swapaxes(-1, -2) @ matrix[..., :3, :3]
    squares = products.diagonal(0, -2, -1)
    return (
        products[..., _NEXT, _LAST] ** 2 > cosine**2 * squares[..., _NEXT] * squares[..., _LAST]
    ).any(-1)


def determinant(matrix: Floats) -> Floats:
    """Of the upper 3 x 3. Negative for a matrix that mirrors."""
    return _volumes(_entries(matrix)).reshape(matrix.shape[:-2])


def _volumes(entries: Floats) -> Floats:
    # Written out, as `np.linalg.det` calls LAPACK for each of an animation's many matrices.
    a, b, c = entries
    return np.einsum("in,in->n", a, b[_NEXT] * c[_LAST] - b[_LAST] * c[_NEXT])


def inverse(matrix: Floats) -> Floats:
    """Of a 3 x 3 or an affine 4 x 4, or the nearest thing to it for a matrix that flattens."""
    try:
        undo = np.linalg.inv(np.asarray(matrix[..., :3, :3], np.float64))
    except np.linalg.LinAlgError:
        return np.linalg.pinv(finite(matrix))
    return undo if matrix.shape[-1] == 3 else affine(undo, -(undo @ matrix[..., :3, 3:])[..., 0])


def transform_points(matrix: Floats, points: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def transform_normals(matrix: Floats, normals: Floats) -> Floats:
    return unit(normals @ inverse(matrix[:3, :3]))


def in_units(matrix: Floats, factor: float) -> Floats:
    """The same transform where every length is `factor` times as large."""
    result = np.array(matrix, np.float64)
    result[..., :3, 3] *= factor
    return result
