"""Keys added after a track's last one, in the track's own key type.

A new animation group lengthens every track. Fitting the whole curve again would replace the keys of
all the old groups.
"""

import copy
from dataclasses import replace
from typing import Any

import numpy as np

from ....scene import Curve, Floats
from ....scene.fitting import ROTATION_TOLERANCE, SHORTEST_STEP, as_linear
from ....scene.transforms import (
    IDENTITY,
    angle_between,
    conjugate,
    continuous,
    from_axis_angle,
    from_euler,
    multiply,
    normalised,
    to_matrix,
)
from ...codecs import nif
from ...codecs.nif import KeyType
from .curves import AXIS_ORDERS, Keys, read_curve
from .splines import straight_tcb


def with_appended_keys(curve: Curve, old: Keys) -> Keys | None:
    """None unless `curve` is that of `old` with more keys after it."""
    shown = read_curve(old)
    if shown is None or not _starts_with(curve, shown):
        return None
    tail = curve.select(slice(len(shown.times) - 1, None))
    if isinstance(old, nif.NiRotData) and old.is_euler:
        return _with_angles(old, as_linear(tail))
    return _followed_by(old, tail)


def _starts_with(curve: Curve, start: Curve) -> bool:
    count = len(start.times)
    if len(curve.times) <= count or not np.array_equal(curve.times[:count], start.times):
        return False
    between = (start.times[:-1] + share * np.diff(start.times) for share in (0.3, 0.7))
    times = np.concatenate([start.times, *between])
    return np.allclose(curve.sample(times), start.sample(times), atol=1e-6)


def _followed_by(old: Keys, tail: Curve) -> Keys | None:
    """`tail` starts with the last key of `old`."""
    is_rotation, new = isinstance(old, nif.NiRotData), copy.copy(old)
    if old.key_type == KeyType.QUADRATIC and not is_rotation:
        rows = _quadratic_rows(old, as_linear(tail) if tail.interpolation == "step" else tail)
    elif old.key_type in (KeyType.LINEAR, KeyType.TCB):
        tail = as_linear(tail)
        if is_rotation:
            tail = replace(
                tail, values=continuous(np.vstack([old.keys["value"][-1], tail.values[1:]]))
            )
        rows = _tcb_rows(old, tail) if old.key_type == KeyType.TCB else _rows(old, tail)
    else:
        return None
    new.keys = np.concatenate([old.keys[:-1], rows])
    return new


def _rows(old: nif.Keys, tail: Curve) -> Any:
    rows = np.zeros(len(tail.times), old.keys.dtype)
    rows["time"], rows["value"] = tail.times, tail.values.reshape(rows["value"].shape)
    rows[0] = old.keys[-1]
    return rows


def _quadratic_rows(old: nif.Keys, tail: Curve) -> Any:
    rows, rises = _rows(old, tail), np.diff(tail.values, axis=0)
    incoming = rises if tail.incoming is None else tail.incoming[1:]
    outgoing = rises if tail.outgoing is None else tail.outgoing[:-1]
    rows["in_tangent"][1:] = incoming.reshape(rows["value"][1:].shape)
    rows["out_tangent"][:-1] = outgoing.reshape(rows["value"][1:].shape)
    return rows


def _tcb_rows(old: nif.Keys, tail: Curve) -> Any:
    # The old last key's tangent depends on the next one, unless that follows at once and is level.
    soon = tail.times[0] + min(SHORTEST_STEP, (tail.times[1] - tail.times[0]) / 2)
    values = np.insert(tail.values, 1, tail.values[0], axis=0)
    rows = _rows(old, Curve(np.insert(tail.times, 1, soon), values))
    tension, continuity, bias = rows["tcb"][0]
    if continuity != bias and len(old.keys) > 1:
        rows["tcb"][0] = 1 - (1 - tension) * (1 - continuity * bias), 0, 0
    rows["tcb"][1:] = straight_tcb(rows["time"], values)[1:]
    return rows


def _with_angles(old: Any, tail: Curve) -> Any:
    order = AXIS_ORDERS[old.axis_order % len(AXIS_ORDERS)]
    if order[0] == order[2]:
        return None
    start = np.array([axis.keys["value"][-1] if len(axis.keys) else 0 for axis in old.euler], float)
    times, angles = _as_euler(tail, order, start)
    new = copy.copy(old)
    new.euler = [_with_angle(axis, times, angles[:, at]) for at, axis in enumerate(old.euler)]
    return new if all(new.euler) else None


def _with_angle(old: nif.NiFloatData, times: Floats, angles: Floats) -> nif.NiFloatData | None:
    if np.ptp(angles) < 1e-6:
        return old
    if not len(old.keys):
        first = np.array([(times[0], 0)], old.dtype(KeyType.LINEAR))
        old = nif.NiFloatData(keys=first)
    if (last := float(old.keys["time"][-1])) < times[0] - 1e-5:
        times, angles = np.append(last, times), np.append(angles[0], angles)
    return _followed_by(old, Curve(times, angles[:, None]))


def _as_euler(tail: Curve, order: str, start: Floats) -> tuple[Floats, Floats]:
    """Times, and angles about x, y and z, whose straight blends follow the rotation."""
    times = tail.times
    while True:
        angles = _angles(normalised(tail.sample(times)), order, start)
        middles = (times[1:] + times[:-1]) / 2
        blended = from_euler((angles[1:] + angles[:-1]) / 2, order)
        strays = angle_between(blended, tail.sample(middles)) > ROTATION_TOLERANCE / 4
        strays &= np.diff(times) > 2 * SHORTEST_STEP
        if not strays.any():
            return times, angles
        times = np.union1d(times, middles[strays])


def _angles(rotations: Floats, order: str, start: Floats) -> Floats:
    """Of the many angles that give each rotation, those nearest to the ones before."""
    i, j, k = map("XYZ".index, order)
    sign = 1 if (j - i) % 3 == 1 else -1
    column = to_matrix(rotations)[:, :, i]
    angles = np.zeros((len(rotations), 3))
    angles[:, k] = np.arctan2(sign * column[:, j], column[:, i])
    angles[:, j] = np.arctan2(-sign * column[:, k], np.hypot(column[:, i], column[:, j]))
    # Taken from what is left, the first angle is right in gimbal lock too.
    outer = multiply(*(from_axis_angle(IDENTITY[axis, :3], angles[:, axis]) for axis in (k, j)))
    rest = multiply(conjugate(outer), rotations)
    angles[:, i] = 2 * np.arctan2(rest[:, 1 + i], rest[:, 0])
    others = angles + np.pi
    others[:, j] = np.pi - angles[:, j]
    angles[0] = start
    for at in range(1, len(angles)):
        steps = (np.array([angles[at], others[at]]) - angles[at - 1] + np.pi) % (2 * np.pi) - np.pi
        angles[at] = angles[at - 1] + steps[np.abs(steps).sum(axis=1).argmin()]
    return angles
