"""Curves as F-curves."""

from collections.abc import Iterable

import numpy as np
from bpy.types import FCurve

from ...core.scene import Curve, Floats
from ...core.scene.arrays import finite
from ..keyframes import AUTO_CLAMPED, BEZIER, CONSTANT, FREE, LINEAR

_CLOSEST_KEYS = 0.02
"""In frames. Blender merges keys that are about half as far apart."""
_INTERPOLATIONS = {"step": CONSTANT, "linear": LINEAR, "cubic": BEZIER}


def playable(curve: Curve) -> Curve:
    """In the order of time, and without NaN."""
    times = finite(curve.times.astype(np.float64), 1e5)
    tangents = [None if each is None else finite(each) for each in (curve.incoming, curve.outgoing)]
    sane = Curve(times, finite(curve.values), curve.interpolation, tangents[0], tangents[1])
    return sane.select(np.argsort(times, kind="stable")) if (times[1:] < times[:-1]).any() else sane


def frames_of(times: Floats, rate: float) -> Floats:
    frames = times * rate
    whole = frames.round()
    frames = np.where(np.abs(frames - whole) < 1e-4 + 2e-7 * np.abs(whole), whole, frames)
    if (frames[1:] - frames[:-1] < _CLOSEST_KEYS).any():
        steps = np.arange(len(frames)) * _CLOSEST_KEYS
        frames = np.maximum.accumulate(frames - steps) + steps
    return frames


def fill_fcurves(fcurves: Iterable[FCurve], curve: Curve, rate: float) -> None:
    """One F-curve for each component."""
    count = len(curve.times)
    points = np.empty((curve.values.shape[1], count, 2), np.float32)
    points[:, :, 0] = frames_of(curve.times, rate)
    points[:, :, 1] = curve.values.T
    interpolation = np.full(count, _INTERPOLATIONS[curve.interpolation], np.uint8)
    handles = _handles(curve, points)
    for index, fcurve in enumerate(fcurves):
        # Set later, this would flatten the handles again.
        fcurve.auto_smoothing = "CONT_ACCEL"
        keys = fcurve.keyframe_points
        keys.add(count)
        keys.foreach_set("co", points[index].ravel())
        keys.foreach_set("interpolation", interpolation)
        for name, values in handles.items():
            keys.foreach_set(name, values[index].ravel())
        if not handles:
            keys.handles_recalc()


def _handles(curve: Curve, points: Floats) -> dict[str, Floats]:
    """A Hermite segment is the Bézier whose handles reach a third of the way."""
    if curve.incoming is None or curve.outgoing is None:
        return {}
    steps = np.zeros((len(points), len(curve.times) + 1, 2))
    steps[:, 1:-1] = points[:, 1:] - points[:, :-1]
    rises = steps[:, :, 1].copy()
    steps[:, 0], steps[:, -1] = steps[:, 1], steps[:, -2]
    left, right = steps[:, :-1].copy(), steps[:, 1:].copy()
    left[:, :, 1], right[:, :, 1] = curve.incoming.T, curve.outgoing.T
    # Where Blender's own handles are the file's, they stay storable when the user retimes a key.
    is_level = (left[:, :, 1] == 0) & (right[:, :, 1] == 0)
    is_automatic = is_level & (rises[:, :-1] * rises[:, 1:] <= 0)
    kinds = np.where(is_automatic, AUTO_CLAMPED, FREE).astype(np.uint8)
    return {
        "handle_left": (points - left / 3).astype(np.float32),
        "handle_right": (points + right / 3).astype(np.float32),
        "handle_left_type": kinds,
        "handle_right_type": kinds,
    }
