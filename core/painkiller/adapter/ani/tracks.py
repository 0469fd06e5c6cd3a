"""A joint's motion as the keys of a track, each a whole matrix."""

from dataclasses import dataclass

import numpy as np

from ....binary import Rows
from ....errors import FormatError
from ....scene import Animation, Curve, Floats, Target
from ....scene.animation import TRANSFORM_CHANNELS, even_rate
from ....scene.arrays import finite, rows_differ
from ....scene.fitting import MAX_KEYS, as_linear
from ....scene.flatten import Joint, curves_of
from ....scene.transforms import angle_between, normalised, rotations_differ
from ...codecs import ani
from ..axes import matrices_to_file

_USUAL_RATE = 24
_MISSED_TURN, _MISSED_SHARE = np.radians(10), 0.1
"""How far a motion may stray between two frames: in radians, and as a share of its range."""
_NEAR = 1e-2
"""In frames."""


@dataclass(eq=False)
class Frames:
    """The times at which every track has a key. PK_tools reads keys by index, not by time."""

    times: Floats
    """In the animation."""
    stamps: Floats
    """In the file."""
    rate: float


def frames_from(start: float, stop: float, rate: float) -> Frames:
    count = max(int(np.ceil((stop - start) * rate - _NEAR)), 1)
    if count > MAX_KEYS:
        raise FormatError(f"the animation has {count:,} frames; the limit is {MAX_KEYS:,}")
    stamps = np.arange(count + 1) / rate
    return Frames(start + stamps, stamps.astype(np.float32), rate)


def rate_of(animation: Animation) -> float:
    return animation.rate or _USUAL_RATE


def new_frames(animation: Animation) -> Frames:
    """Blender's frames, or more of them if that is what it takes to show the motion."""
    start, stop = animation.extent()
    curves = [
        curve
        for target, curve in animation.tracks.items()
        if target.channel in TRANSFORM_CHANNELS and curve.interpolation != "step"
    ]
    own = frames_from(start, stop, rate_of(animation))
    for factor in (1, 2, 4, 8):
        if factor * len(own.times) <= MAX_KEYS:
            frames = frames_from(start, stop, factor * own.rate)
            if not any(_misses(frames, curve) for curve in curves):
                return frames
    return own


def _misses(frames: Frames, curve: Curve) -> bool:
    times, first, last = as_linear(curve).times, frames.times[0], frames.times[-1]
    place = (times - first) * frames.rate
    times = times[(np.abs(place - place.round()) > _NEAR) & (times > first) & (times < last)]
    if not len(times):
        return False
    true, shown = curve.sample(times), Curve(frames.times, curve.sample(frames.times)).sample(times)
    if curve.is_rotation:
        return bool(angle_between(normalised(true), shown).max() > _MISSED_TURN)
    return bool(np.abs(true - shown).max() > _MISSED_SHARE * np.ptp(curve.values, 0).max() + 1e-3)


def file_frames(document: ani.Document) -> Frames | None:
    """Those of an evenly sampled file. A track of one key stands still, and does not count."""
    tracks = [track.keys["time"] for track in document.tracks if len(track.keys) > 1]
    if not tracks or any(not np.array_equal(times, tracks[0]) for times in tracks):
        return None
    times = finite(tracks[0]).astype(np.float64)
    step = (times[-1] - times[0]) / (len(times) - 1)
    if not step > 0 or np.abs(np.diff(times) - step).max() > _NEAR * step:
        return None
    return Frames(times, tracks[0], even_rate(times) or 1 / step)


def edited_frames(own: Frames, old: Animation, animation: Animation) -> Frames:
    """The file's frames, lengthened or cut to the animation as it is now."""
    if (animation.extent(), animation.rate) == (old.extent(), old.rate):
        return own
    rate = rate_of(animation) if animation.rate != old.rate else own.rate
    start, stop = animation.extent() if animation.tracks else (own.times[0], own.times[-1])
    start = start if animation.span else min(start, own.times[0])
    frames = frames_from(start, stop, rate)
    if rate == own.rate and abs(start - own.times[0]) * rate < _NEAR:
        shared = slice(min(len(frames.times), len(own.times)))
        frames.stamps += own.stamps[0]
        frames.times[shared], frames.stamps[shared] = own.times[shared], own.stamps[shared]
    return frames


def key_frames(joint: Joint, animation: Animation) -> Frames:
    """For a file whose tracks each have times of their own: wherever the joint has keys."""
    curves = [as_linear(curve) for node in joint.chain for curve in curves_of(node, animation)]
    start, stop = animation.extent()
    moving = [curve.times for curve in curves if len(curve.times) > 1]
    times = np.concatenate(moving or [curve.times for curve in curves] or [np.array([start, stop])])
    if any(curves_of(node, animation) for node in joint.chain[:-1]):
        # The product of two motions does not run straight from key to key.
        times = np.append(times, frames_from(start, stop, rate_of(animation)).times)
    shift = start if animation.span else min(start, 0)
    stamps = np.unique((np.clip(times, start, stop) - shift).astype(np.float32))
    return Frames(stamps.astype(np.float64) + shift, stamps, rate_of(animation))


def new_keys(joint: Joint, animation: Animation, frames: Frames) -> Rows:
    keys = np.zeros(len(frames.times), ani.KEY)
    keys["time"] = frames.stamps
    keys["matrix"] = matrices_to_file(joint.matrices(animation, frames.times))
    return keys


def is_unedited(joint: Joint, old: Animation, animation: Animation) -> bool:
    pairs = _curve_pairs(joint, old, animation)
    return joint.is_plain(animation) and all(before is after for before, after in pairs)


def edited_keys(
    stored: Rows, joint: Joint, old: Animation, animation: Animation, frames: Frames
) -> Rows:
    """With the file's own values wherever the motion is as it was."""
    keys = new_keys(joint, animation, frames)
    if joint.is_plain(animation):
        times = frames.times.astype(np.float32)
        times, new, own = np.intersect1d(times, stored["time"], return_indices=True)
        pairs = _curve_pairs(joint, old, animation)
        shifted, turned, scaled = (_differs(*pair, times) for pair in pairs)
        kept = ~(turned | scaled)
        keys["matrix"][new[kept], :3] = stored["matrix"][own[kept], :3]
        keys["matrix"][new[~shifted], 3] = stored["matrix"][own[~shifted], 3]
    return keys


def retimed(stored: Rows, frames: Frames) -> Rows:
    """A track that Blender does not show, with the nearest of its keys on each frame."""
    if len(stored) < 2:
        return stored
    nearest = np.interp(frames.times, finite(stored["time"]), np.arange(len(stored))).round()
    keys = stored[nearest.astype(np.intp)]
    keys["time"] = frames.stamps
    return keys


def _curve_pairs(
    joint: Joint, old: Animation, animation: Animation
) -> list[tuple[Curve | None, Curve | None]]:
    targets = [Target(joint.node.id, channel) for channel in TRANSFORM_CHANNELS]
    return [(old.tracks.get(each), animation.tracks.get(each)) for each in targets]


def _differs(before: Curve | None, after: Curve | None, times: Floats) -> Floats:
    if before is None or after is None or before is after:
        return np.full(len(times), before is not after)
    old, new = before.sample(times), after.sample(times)
    return (rotations_differ if before.is_rotation else rows_differ)(old, new, 1e-7)
