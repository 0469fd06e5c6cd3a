"""Keys of every type as Curves, and back."""

import copy
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from ....scene import Curve, Floats
from ....scene.arrays import dots, finite
from ....scene.fitting import as_linear, fit_rotation
from ....scene.transforms import IDENTITY, continuous, multiply
from ...codecs import nif
from ...codecs.nif import KeyType
from .splines import straight_tcb, tcb_tangents

Keys = TypeVar("Keys", bound=nif.Keys)

AXIS_ORDERS = ("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX", "XYX", "YZY", "ZXZ")
_LATEST = 1e5


def read_curve(keys: nif.Keys) -> Curve | None:
    rows, key_type = keys.keys, keys.key_type
    if not len(rows):
        return _euler_rotation(keys) if isinstance(keys, nif.NiRotData) and keys.is_euler else None
    curve = Curve(rows["time"].astype(np.float64), _column(rows, "value"))
    if key_type == KeyType.LINEAR:
        return curve
    if key_type == KeyType.CONSTANT:
        curve.interpolation = "step"
    elif not isinstance(keys, nif.NiRotData):  # OpenMW slerps rotations of every key type.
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
    times, values = finite(angles.times, _LATEST), finite(angles.values, 1e3)
    return Curve(times, values, angles.interpolation, *tangents).select(np.argsort(times))


def written_keys(curve: Curve | None, old: Keys) -> Keys:
    """`old` with the keys of `curve`, in its own key type if that can hold them."""
    new = copy.copy(old)
    if isinstance(new, nif.NiRotData):
        new.euler = []
    if curve is None:
        new.key_type, new.keys = KeyType.LINEAR, np.zeros(0, old.dtype(KeyType.LINEAR))
        return new
    if _may_stay_a_spline(curve, old):
        new.keys = _rows(curve, old, old.key_type)
        if curve.is_rotation or _plays_alike(read_curve(new), curve):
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


def _may_stay_a_spline(curve: Curve, old: nif.Keys) -> bool:
    """The original engine bends between rotation keys, and only TCB keys can be told not to."""
    if not curve.is_rotation:
        return old.key_type == KeyType.TCB
    has_same_keys = old.key_type == KeyType.QUADRATIC and len(curve.times) == len(old.keys)
    return curve.interpolation == "linear" and (old.key_type == KeyType.TCB or has_same_keys)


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
        if curve.is_rotation and len(rows) > 1:
            rows["tcb"] = straight_tcb(rows["time"], values)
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
