"""Curves as F-curves."""

from collections.abc import Sequence

import numpy as np
from bpy.types import FCurve

from ...core.scene import Curve, Floats
from ...core.scene.arrays import finite
from ..blender.keyframes import AUTO_CLAMPED, BEZIER, CONSTANT, FREE, LINEAR, Keys, write_keys

_CLOSEST_KEYS = 0.02
"""In frames. Blender merges keys that are about half as far apart."""
_INTERPOLATIONS = {"step": CONSTANT, "linear": LINEAR, "cubic": BEZIER}


def _frames(times: Floats, rate: float) -> Floats:
    frames = times * rate
    whole = np.rint(frames)
    np.copyto(frames, whole, where=np.abs(frames - whole) < 1e-4 + 2e-7 * np.abs(whole))
    if (frames[1:] - frames[:-1] < _CLOSEST_KEYS).any():
        steps = np.arange(len(frames)) * _CLOSEST_KEYS
        frames = np.maximum.accumulate(frames - steps) + steps
    return frames


def fill_fcurves(fcurves: Sequence[FCurve], curve: Curve, rate: float) -> Keys:
    """One F-curve for each component of a curve or a stack. Returns what they now hold."""
    values = _by_fcurve(curve.values)
    keys = Keys(np.empty((*values.shape, 2), np.float32), np.empty(values.shape, np.uint8))
    keys.points[:, :, 0] = _frames(curve.times, rate)
    keys.points[:, :, 1] = values
    keys.modes[:] = _INTERPOLATIONS[curve.interpolation]
    if curve.incoming is not None and curve.outgoing is not None:
        _add_handles(keys, _by_fcurve(curve.incoming), _by_fcurve(curve.outgoing))
    write_keys(fcurves, keys)
    return keys


def _by_fcurve(values: Floats) -> Floats:
    return finite(values).swapaxes(-1, -2).reshape(-1, values.shape[-2])


def _add_handles(keys: Keys, incoming: Floats, outgoing: Floats) -> None:
    """A Hermite segment is the Bézier whose handles reach a third of the way."""
    points = keys.points
    steps = np.zeros((len(points), points.shape[1] + 1, 2))
    steps[:, 1:-1] = points[:, 1:] - points[:, :-1]
    rises = steps[:, :, 1]
    # Where Blender's own handles are the file's, they stay storable when the user retimes a key.
    is_automatic = (incoming == 0) & (outgoing == 0) & (rises[:, :-1] * rises[:, 1:] <= 0)
    keys.handle_types = np.where(is_automatic, np.uint8(AUTO_CLAMPED), np.uint8(FREE))
    steps[:, 0], steps[:, -1] = steps[:, 1], steps[:, -2]
    left, right = steps[:, :-1].copy(), steps[:, 1:]
    left[:, :, 1], right[:, :, 1] = incoming, outgoing
    keys.handles = (points - left / 3).astype(np.float32), (points + right / 3).astype(np.float32)
