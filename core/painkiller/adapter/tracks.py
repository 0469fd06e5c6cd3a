"""A joint's motion as the keys of a track, each a whole matrix."""

import numpy as np

from ...binary import Rows
from ...errors import FormatError
from ...scene import Animation, Curve, Floats, Target
from ...scene.animation import TRANSFORM_CHANNELS
from ...scene.arrays import rows_differ
from ...scene.fitting import MAX_KEYS, as_linear
from ...scene.flatten import Joint, curves_of
from ...scene.transforms import angle_between, normalised, rotations_differ
from ..codecs import ani
from .axes import matrices_to_file

_USUAL_RATE = 24
_BETWEEN_FRAMES = np.radians(1)
"""How far a rotation may stray between two frames before it gets a key there."""


def frame_times(animation: Animation) -> Floats:
    """Every frame from 0, or from the start of a clip. Other tools expect a key on each."""
    rate = animation.rate or _USUAL_RATE
    start, stop = animation.extent()
    start = start if animation.span else min(start, 0)
    count = max(int(np.ceil((stop - start) * rate - 1e-3)), 1)
    if count > MAX_KEYS:
        raise FormatError(f'"{animation.name}" has {count:,} frames; the limit is {MAX_KEYS:,}')
    return start + np.arange(count + 1) / rate


def new_keys(joint: Joint, animation: Animation, frames: Floats) -> Rows:
    curves = [curve for node in joint.chain for curve in curves_of(node, animation)]
    times = np.concatenate([frames, *(_missed_by(frames, curve) for curve in curves)])
    return _keys(joint, animation, times)


def _missed_by(frames: Floats, curve: Curve) -> Floats:
    """The times between frames at which the curve does something that the frames do not show."""
    times = as_linear(curve).times
    times = times[(times > frames[0]) & (times < frames[-1])]
    true, shown = curve.sample(times), Curve(frames, curve.sample(frames)).sample(times)
    if curve.is_rotation:
        return times[angle_between(normalised(true), shown) > _BETWEEN_FRAMES]
    return times[rows_differ(true, shown, 1e-2 * np.ptp(curve.values, axis=0).max() + 1e-6)]


def _keys(joint: Joint, animation: Animation, times: Floats) -> Rows:
    stored = np.unique(times.astype(np.float32))
    keys = np.zeros(len(stored), ani.KEY)
    keys["time"] = stored
    keys["matrix"] = matrices_to_file(joint.matrices(animation, stored.astype(np.float64)))
    return keys


def edited_keys(stored: Rows, joint: Joint, old: Animation, animation: Animation) -> Rows:
    """The file's keys, with new values only where the motion differs."""
    targets = [Target(joint.node.id, channel) for channel in TRANSFORM_CHANNELS]
    pairs = [(old.tracks.get(each), animation.tracks.get(each)) for each in targets]
    is_plain = joint.is_plain(animation)
    if is_plain and all(before is after for before, after in pairs):
        return stored
    if any(curves_of(node, animation) for node in joint.chain[:-1]):
        return new_keys(joint, animation, frame_times(animation))
    curves = [as_linear(curve) for curve in curves_of(joint.node, animation)]
    if not curves:
        return stored[:0]
    moving = [curve for curve in curves if len(curve.times) > 1] or curves
    keys = _keys(joint, animation, np.concatenate([curve.times for curve in moving]))
    if is_plain:
        _, new, own = np.intersect1d(keys["time"], stored["time"], return_indices=True)
        shifted, turned, scaled = (_differs(*pair, keys["time"][new]) for pair in pairs)
        kept = ~(turned | scaled)
        keys["matrix"][new[kept], :3] = stored["matrix"][own[kept], :3]
        keys["matrix"][new[~shifted], 3] = stored["matrix"][own[~shifted], 3]
    return keys


def _differs(before: Curve | None, after: Curve | None, times: Floats) -> Floats:
    if before is None or after is None or before is after:
        return np.full(len(times), before is not after)
    old, new = before.sample(times), after.sample(times)
    return (rotations_differ if before.is_rotation else rows_differ)(old, new, 1e-7)
