"""Curves as F-curves."""

from collections.abc import Iterable

import numpy as np
from bpy.types import FCurve

from ...core.scene import Curve, Floats
from ...core.scene.arrays import finite
from ..keyframes import AUTO_CLAMPED, BEZIER, CONSTANT, FREE, LINEAR
from .mesh import flat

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
    interpolation = np.full(count, _INTERPOLATIONS[curve.interpolation], np.int32)
    for index, fcurve in enumerate(fcurves):
        keys = fcurve.keyframe_points
        keys.add(count)
        keys.foreach_set("co", points[index].ravel())
        keys.foreach_set("interpolation", interpolation)
        if curve.incoming is not None and curve.outgoing is not None:
            _set_handles(fcurve, points[index], curve.incoming[:, index], curve.outgoing[:, index])
        fcurve.update()


def _set_handles(fcurve: FCurve, points: Floats, incoming: Floats, outgoing: Floats) -> None:
    """A Hermite segment is the Bézier whose handles reach a third of the way."""
    fcurve.auto_smoothing = "CONT_ACCEL"
    frames, values = points.astype(np.float64).T
    widths = np.diff(frames) if len(frames) > 1 else np.ones(1)
    left = np.append(widths[0], widths)[: len(frames)]
    right = np.append(widths, widths[-1])[: len(frames)]
    keys = fcurve.keyframe_points
    keys.foreach_set("handle_left", flat(np.stack([frames - left / 3, values - incoming / 3], 1)))
    keys.foreach_set("handle_right", flat(np.stack([frames + right / 3, values + outgoing / 3], 1)))
    # Where Blender's own handles are the file's, they stay storable when the user retimes a key.
    rises = np.diff(values, prepend=values[0], append=values[-1])
    is_automatic = (rises[:-1] * rises[1:] <= 0) & (incoming == 0) & (outgoing == 0)
    kinds = flat(np.where(is_automatic, AUTO_CLAMPED, FREE), np.int32)
    keys.foreach_set("handle_left_type", kinds)
    keys.foreach_set("handle_right_type", kinds)
