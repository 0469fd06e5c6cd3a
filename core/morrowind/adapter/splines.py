"""Kochanek-Bartels splines, which files store as tension, continuity and bias."""

import numpy as np

from ...scene import Curve, Floats, Ints
from ...scene.arrays import unit
from ...scene.fitting import ROTATION_TOLERANCE
from ...scene.transforms import conjugate, continuous, from_axis_angle, multiply, normalised, slerp

_CLOSEST_KEYS = 0.004
"""Seconds."""
_MOST_PIECES = 64


def tcb_tangents(times: Floats, values: Floats, tcb: Floats) -> tuple[Floats, Floats]:
    """Incoming and outgoing Hermite tangents, per segment."""
    if len(times) < 2:
        return np.zeros_like(values), np.zeros_like(values)
    return _tangents(times, np.diff(values, axis=0), tcb)


def _tangents(times: Floats, steps: Floats, tcb: Floats) -> tuple[Floats, Floats]:
    """An end key takes its one segment for the missing one as well."""
    before, after = np.concatenate([steps[:1], steps]), np.concatenate([steps, steps[-1:]])
    widths = np.diff(times)
    left, right = np.append(widths[0], widths)[:, None], np.append(widths, widths[-1])[:, None]
    tension, continuity, bias = tcb.T[:, :, None]
    gain = (1 - tension) / np.where(left + right > 0, left + right, np.inf)
    before, after = (1 + bias) * before, (1 - bias) * after
    return (
        gain * left * ((1 - continuity) * before + (1 + continuity) * after),
        gain * right * ((1 + continuity) * before + (1 - continuity) * after),
    )


def tcb_rotation(keys: Curve, tcb: Floats) -> Curve:
    """Slerped keys that follow the spherical spline through `keys`."""
    times, rotations = keys.times, continuous(normalised(keys.values))
    relative = multiply(conjugate(rotations[:-1]), rotations[1:])
    steps = unit(relative[:, 1:]) * 2 * np.arccos(relative[:, :1].clip(-1, 1))
    incoming, outgoing = _tangents(times, steps, tcb)
    start, end = outgoing[:-1] - steps, incoming[1:] - steps
    pieces = np.append(_pieces(times, start, end), 1)
    if pieces.max() == 1:
        return keys
    key = np.repeat(np.arange(len(times)), pieces)
    shares = (np.arange(len(key)) - (np.cumsum(pieces) - pieces)[key]) / pieces[key]
    # The file's own keys are not normalised, so that an edit leaves the others as they are.
    values, added = keys.values[key], shares > 0
    left, share = key[added], shares[added]
    ends = np.array([rotations[:-1], rotations[1:]])
    handles = multiply(ends, _turn(np.array([start, -end]) / 2))
    pairs = np.stack([ends, handles], axis=1)[:, :, left]
    straight, inner = slerp(pairs[0], pairs[1], share)
    values[added] = slerp(straight, inner, 2 * share * (1 - share))
    return Curve(times[key] + shares * np.diff(times, append=0)[key], values)


def _pieces(times: Floats, start: Floats, end: Floats) -> Ints:
    """How many slerps follow each segment, whose tangents differ from a slerp's by so much."""
    bends = np.linalg.norm([4 * start + 2 * end, 2 * start + 4 * end], axis=2).max(axis=0)
    # A chord strays by an eighth of the second derivative times its length squared.
    needed = np.ceil(np.sqrt(bends / (8 * ROTATION_TOLERANCE)))
    return np.minimum(needed, np.diff(times) / _CLOSEST_KEYS).clip(1, _MOST_PIECES).astype(np.intp)


def _turn(vectors: Floats) -> Floats:
    return from_axis_angle(vectors, np.linalg.norm(vectors, axis=-1))
