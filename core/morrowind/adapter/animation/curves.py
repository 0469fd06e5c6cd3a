"""Keys of every type as Curves, and back."""

import copy
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from ....scene import Curve, Floats
from ....scene.arrays import dots, finite, rows_differ
from ....scene.fitting import as_linear, fit_rotation
from ....scene.transforms import IDENTITY, angle_between, continuous, multiply, normalised
from ...codecs import nif
from ...codecs.nif import KeyType
from .splines import LATEST, Spline, add_following_keys, tcb_tangents

Keys = TypeVar("Keys", bound=nif.Keys)

AXIS_ORDERS = ("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX", "XYX", "YZY", "ZXZ")
_SPLINE_TOLERANCE = np.radians(1)
"""How far the game's spline may stray from what Blender shows for the keys to stay a spline."""


def read_curve(keys: nif.Keys) -> Curve | None:
    splines: list[Spline] = []
    curve = read_keys(keys, splines)
    add_following_keys(splines)
    return curve


def read_keys(keys: nif.Keys, splines: list[Spline]) -> Curve | None:
    """A curve that is added to `splines` is not whole before `add_following_keys`."""
    rows, key_type = keys.keys, keys.key_type
    if not len(rows):
        return _euler_rotation(keys) if isinstance(keys, nif.NiRotData) and keys.is_euler else None
    curve = Curve(rows["time"].astype(np.float64), _column(rows, "value"))
    if key_type == KeyType.LINEAR:
        return curve
    if key_type == KeyType.CONSTANT:
        curve.interpolation = "step"
    elif isinstance(keys, nif.NiRotData):
        if len(rows) > 2:
            tcb = rows["tcb"] if key_type == KeyType.TCB else np.zeros((len(rows), 3))
            splines.append(Spline(curve, tcb))
    else:
        curve.interpolation = "cubic"
        curve.incoming, curve.outgoing = (
            tcb_tangents(curve.times, curve.values, _column(rows, "tcb"))
            if key_type == KeyType.TCB
            else (_column(rows, "in_tangent"), _column(rows, "out_tangent"))
        )
    return curve


def _column(rows: Any, name: str) -> Floats:
    return rows[name].astype(np.float64).reshape(len(rows), -1)


def _euler_rotation(keys: nif.NiRotData) -> Curve | None:
    order = AXIS_ORDERS[keys.axis_order % len(AXIS_ORDERS)]
    # The curves are about x, y and z, unless the order repeats an axis.
    curves = keys.euler if order[0] == order[2] else [keys.euler["XYZ".index(a)] for a in order]
    turns = [
        (IDENTITY["XYZ".index(axis), :3], _tamed(curve))
        for axis, curve in zip(order, map(read_curve, curves), strict=True)
        if curve
    ]

    def sample(times: Floats) -> Floats:
        halves = np.array([angles.sample(times) for _, angles in turns]) / 2
        axes = np.array([axis for axis, _ in turns])[:, None]
        rotations = np.concatenate([np.cos(halves), axes * np.sin(halves)], axis=-1)
        return reduce(multiply, rotations[::-1])

    if not turns:
        return None
    return fit_rotation(sample, np.concatenate([angles.times for _, angles in turns]))


def _tamed(angles: Curve) -> Curve:
    """Absurd angles would be followed with an absurd number of keys."""
    tangents = [
        each if each is None else finite(each, 1e3) for each in (angles.incoming, angles.outgoing)
    ]
    times, values = finite(angles.times, LATEST), finite(angles.values, 1e3)
    return Curve(times, values, angles.interpolation, *tangents).select(np.argsort(times))


def written_keys(curve: Curve | None, old: Keys) -> Keys:
    """`old` with the keys of `curve`, in its own key type if that can hold them."""
    new = copy.copy(old)
    if isinstance(new, nif.NiRotData):
        new.euler = []
    if curve is None:
        new.key_type, new.keys = KeyType.LINEAR, np.zeros(0, old.dtype(KeyType.LINEAR))
        return new
    if old.key_type == KeyType.TCB or (curve.is_rotation and old.key_type == KeyType.QUADRATIC):
        for candidate in (_without_fitted_keys(curve, old), curve):
            new.keys = _rows(candidate, old, old.key_type)
            if _plays_alike(read_curve(new), curve):
                return new
    if curve.interpolation == "step" and old.key_type == KeyType.CONSTANT:
        new.key_type = KeyType.CONSTANT
    elif curve.interpolation == "cubic":
        new.key_type = KeyType.QUADRATIC
    elif len(curve.times) > 1 or old.key_type != KeyType.QUADRATIC:
        # The game itself has no constant keys.
        new.key_type, curve = KeyType.LINEAR, as_linear(curve)
    new.keys = _rows(curve, old, new.key_type)
    return new


def _without_fitted_keys(curve: Curve, old: nif.Keys) -> Curve:
    """Without the untouched keys that reading added to follow a spline."""
    shown = read_curve(old)
    if shown is None or len(shown.times) == len(old.keys):
        return curve
    at = np.searchsorted(shown.times, curve.times).clip(0, len(shown.times) - 1)
    edited = (shown.times[at] != curve.times) | rows_differ(shown.values[at], curve.values, 1e-9)
    kept = edited | np.isin(curve.times, old.keys["time"])
    return curve.select(kept) if kept.any() else curve


def _rows(curve: Curve, old: nif.Keys, key_type: int) -> Any:
    rows = np.zeros(len(curve.times), old.dtype(key_type))
    values = _signed_like(curve.values, old) if curve.is_rotation else curve.values
    rows["time"], rows["value"] = curve.times, values.reshape(rows["value"].shape)
    for name, tangents in (("in_tangent", curve.incoming), ("out_tangent", curve.outgoing)):
        if key_type == KeyType.QUADRATIC and tangents is not None:
            rows[name] = tangents.reshape(rows[name].shape)
    if key_type == KeyType.TCB and len(rows) == len(old.keys):
        rows["tcb"] = old.keys["tcb"]
    elif key_type == KeyType.TCB and len(old.keys):
        at = np.searchsorted(old.keys["time"], rows["time"]).clip(0, len(old.keys) - 1)
        known = old.keys["time"][at] == rows["time"]
        rows["tcb"][known] = old.keys["tcb"][at[known]]
    return rows


def _signed_like(rotations: Floats, old: nif.Keys) -> Floats:
    """The game turns the long way between keys of opposite sign. Most keep the sign they had."""
    rotations = continuous(rotations)
    shared = min(len(rotations), len(old.keys))
    before: Floats = old.keys["value"][:shared]
    agreement = np.sign(dots(rotations[:shared], before))
    return -rotations if agreement.sum() < 0 else rotations


def _plays_alike(written: Curve | None, wanted: Curve) -> bool:
    if written is None:
        return False
    starts, widths = wanted.times[:-1], np.diff(wanted.times)
    times = np.concatenate([wanted.times, starts + 0.25 * widths, starts + 0.7 * widths])
    a, b = written.sample(times), wanted.sample(times)
    if wanted.is_rotation:
        return bool(angle_between(normalised(a), normalised(b)).max() < _SPLINE_TOLERANCE)
    return bool(np.abs(a - b).max() <= 1e-3 * np.ptp(b, axis=0).max() + 1e-6)


def read_visibility(data: nif.NiVisData) -> Curve | None:
    if not len(data.keys):
        return None
    hidden = (data.keys["value"] == 0).astype(np.float64)
    return Curve(data.keys["time"].astype(np.float64), hidden[:, None], "step")


def written_visibility(hidden: Curve) -> nif.NiVisData:
    keys = np.zeros(len(hidden.times), nif.VISIBILITY_KEY)
    keys["time"], keys["value"] = hidden.times, hidden.values[:, 0] < 0.5
    return nif.NiVisData(keys=keys)
