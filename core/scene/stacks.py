"""Curves that have their keys at the same times, worked on as one.

A stack is a Curve whose values and tangents are [curves, keys, components]. A sampled animation
is three stacks rather than three curves for every bone.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from .animation import Curve, Target
from .arrays import finite
from .fitting import needs_more_keys, with_more_keys
from .transforms import continuous, normalised

Stacks = Iterator[tuple[list[Target], Curve]]


def playable_stacks(tracks: Mapping[Target, Curve]) -> Stacks:
    """In the order of time, without NaN, and with the keys that Blender needs to follow a turn."""
    for targets, stack in _stacks(tracks):
        stack = in_order(stack)
        if targets[0].channel == "rotation":
            stack.values = continuous(normalised(stack.values))
            if (is_wide := needs_more_keys(stack)).any():
                curves = dict(zip(targets, unstacked(stack), strict=True))
                for index in np.flatnonzero(is_wide):
                    curves[targets[index]] = with_more_keys(curves[targets[index]])
                yield from _stacks(curves)
                continue
        yield targets, stack


def unstacked(stack: Curve) -> list[Curve]:
    times, kind = stack.times, stack.interpolation
    if stack.incoming is None or stack.outgoing is None:
        return [Curve(times, values, kind) for values in stack.values]
    rows = zip(stack.values, stack.incoming, stack.outgoing, strict=True)
    return [Curve(times, values, kind, incoming, outgoing) for values, incoming, outgoing in rows]


def _stacks(tracks: Mapping[Target, Curve]) -> Stacks:
    alike = defaultdict(list)
    for target, curve in tracks.items():
        shape = curve.interpolation, curve.incoming is None, len(curve.times)
        alike[target.channel, shape, curve.times.tobytes()].append(target)
    for targets in alike.values():
        curves = [tracks[target] for target in targets]
        first = curves[0]
        stack = Curve(first.times, np.array([each.values for each in curves]), first.interpolation)
        if first.incoming is not None:
            stack.incoming = np.array([each.incoming for each in curves])
            stack.outgoing = np.array([each.outgoing for each in curves])
        yield targets, stack


def in_order(stack: Curve) -> Curve:
    """A curve or a stack in the order of time, and without NaN."""
    times = finite(stack.times.astype(np.float64, copy=False), 1e5)
    sane = Curve(times, finite(stack.values), stack.interpolation)
    if stack.incoming is not None and stack.outgoing is not None:
        sane.incoming, sane.outgoing = finite(stack.incoming), finite(stack.outgoing)
    goes_back = (times[1:] < times[:-1]).any()
    return sane.select(np.argsort(times, kind="stable")) if goes_back else sane
