"""Kochanek-Bartels splines, which files store as tension, continuity and bias."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....errors import FormatError
from ....scene import Curve, Floats, Ints
from ....scene.arrays import Flags, dots, finite, unit
from ....scene.fitting import ROTATION_TOLERANCE
from ....scene.transforms import conjugate, continuous, from_axis_angle, multiply, normalised, slerp

MAX_SHOWN_KEYS = 5_000_000
"""In a file, counting shared keys for each node that plays them."""
LATEST = 1e5
_CLOSEST_KEYS = 0.004
"""Seconds."""
_MOST_PIECES = 64


class Spline(NamedTuple):
    """Three or more rotation keys that the game plays as a spherical spline."""

    curve: Curve
    tcb: Floats


def check_key_count(count: int) -> None:
    if count > MAX_SHOWN_KEYS:
        raise FormatError(f"the animation unfolds to more than {MAX_SHOWN_KEYS:,} keys")


def tcb_tangents(times: Floats, values: Floats, tcb: Floats) -> tuple[Floats, Floats]:
    """Incoming and outgoing Hermite tangents, per segment."""
    if len(times) < 2:
        return np.zeros_like(values), np.zeros_like(values)
    return _tangents(times[1:] - times[:-1], values[1:] - values[:-1], tcb, [0], [-1])


def _tangents(
    widths: Floats, steps: Floats, tcb: Floats, firsts: Ints | list[int], lasts: Ints | list[int]
) -> tuple[Floats, Floats]:
    """The first and last key of a curve take their one segment for the missing one as well."""
    arriving, leaving = np.arange(-1, len(steps)), np.arange(len(steps) + 1)
    arriving[firsts] += 1
    leaving[lasts] -= 1
    left, right = widths[arriving, None], widths[leaving, None]
    tension, continuity, bias = tcb.T[:, :, None]
    gain = (1 - tension) / np.where(left + right > 0, left + right, np.inf)
    before, after = (1 + bias) * steps[arriving], (1 - bias) * steps[leaving]
    return (
        gain * left * ((1 - continuity) * before + (1 + continuity) * after),
        gain * right * ((1 + continuity) * before + (1 - continuity) * after),
    )


def add_following_keys(splines: Sequence[Spline]) -> None:
    """Give each curve the slerped keys that follow its spline. They are worked out end to end."""
    if not splines:
        return
    counts = np.array([len(curve.times) for curve, _ in splines])
    lasts = counts.cumsum() - 1
    firsts = lasts + 1 - counts
    times = np.concatenate([curve.times for curve, _ in splines])
    keys = np.concatenate([curve.values for curve, _ in splines])
    tcb = finite(np.concatenate([each.tcb for each in splines], dtype=np.float64), 1e5)
    rotations = continuous(normalised(keys))
    rotations *= np.where(dots(rotations[firsts], keys[firsts]) < 0, -1, 1).repeat(counts)[:, None]
    relative = multiply(conjugate(rotations[:-1]), rotations[1:])
    steps = unit(relative[:, 1:]) * 2 * np.arccos(relative[:, :1].clip(-1, 1))
    widths = np.append(times[1:] - times[:-1], 0)
    incoming, outgoing = _tangents(widths, steps, tcb, firsts, lasts)
    start, end = outgoing[:-1] - steps, incoming[1:] - steps
    pieces = np.append(_pieces(widths[:-1], start, end), 1)
    pieces[~_are_sound(times, keys, firsts, lasts).repeat(counts)] = pieces[lasts] = 1
    stops = pieces.cumsum()
    check_key_count(stops[-1])
    key = np.arange(len(times)).repeat(pieces)
    shares = (np.arange(len(key)) - (stops - pieces)[key]) / pieces[key]
    # The file's own keys are not normalised, so that an edit leaves the others as they are.
    times, values, added = times[key], keys[key], shares.nonzero()[0]
    times[added] += shares[added] * widths[key[added]]
    values[added] = _squad(rotations, start, end, key[added], shares[added])
    for (curve, _), (first, stop) in zip(splines, pairwise([0, *stops[lasts]]), strict=True):
        curve.times, curve.values = times[first:stop], values[first:stop]


def _are_sound(times: Floats, keys: Floats, firsts: Ints, lasts: Ints) -> Flags:
    """By curve. A damaged one is shown with its own keys alone."""
    sound = np.append(times[1:] > times[:-1], True)
    sound[lasts] = True
    sound &= (np.abs(times) < LATEST) & (np.abs(keys) < 2).all(axis=1)
    return np.logical_and.reduceat(sound, firsts)


def _pieces(widths: Floats, start: Floats, end: Floats) -> Ints:
    """How many slerps follow each segment, whose tangents differ from a slerp's by so much."""
    bends = np.linalg.norm([4 * start + 2 * end, 2 * start + 4 * end], axis=-1).max(axis=0)
    # A chord strays by an eighth of the second derivative times its length squared.
    needed = np.ceil(np.sqrt(bends / (8 * ROTATION_TOLERANCE)))
    return np.minimum(needed, widths / _CLOSEST_KEYS).clip(1, _MOST_PIECES).astype(np.intp)


def _squad(rotations: Floats, start: Floats, end: Floats, segments: Ints, shares: Floats) -> Floats:
    """The spline at a share of each of these segments."""
    ends = np.array([rotations[:-1], rotations[1:]])
    turns = np.array([start, -end]) / 2
    handles = multiply(ends, from_axis_angle(turns, np.linalg.norm(turns, axis=-1)))
    (a, b), (c, d) = ends[:, segments], handles[:, segments]
    return slerp(slerp(a, b, shares), slerp(c, d, shares), 2 * shares * (1 - shares))
