"""Cutting curves and joining them, without changing how they play."""

from dataclasses import replace
from typing import Literal

import numpy as np

from .animation import Curve
from .arrays import Floats
from .fitting import SHORTEST_STEP, as_linear, cubics_through


def constant(value: Floats, time: float, interpolation: Literal["step", "linear"]) -> Curve:
    return Curve(np.array([time], np.float64), np.array([value], np.float64), interpolation)


def shifted(curve: Curve, seconds: float) -> Curve:
    return replace(curve, times=curve.times + seconds)


def cut(curve: Curve, start: float, stop: float) -> Curve:
    """The part between two times, with a key on each."""
    inside = (curve.times > start + SHORTEST_STEP) & (curve.times < stop - SHORTEST_STEP)
    ends = [start, stop] if stop > start else [start]
    times = np.concatenate([ends[:1], curve.times[inside], ends[1:]])
    # A key that rounding has put just after a cut still belongs to it.
    values = curve.sample(times + (1e-5 if curve.interpolation == "step" else 0))
    values[1 : 1 + inside.sum()] = curve.values[inside]
    if curve.incoming is None or curve.outgoing is None:
        return Curve(times, values, curve.interpolation)
    incoming, outgoing = np.zeros_like(values), np.zeros_like(values)
    _, outgoing[:-1], incoming[1:], _ = cubics_through(curve.sample, times[:-1], times[1:])
    return Curve(times, values, "cubic", incoming, outgoing)


def followed_by(first: Curve, end: float, second: Curve) -> Curve:
    """`first`, held until `end`, and then `second`, which starts later."""
    parts = [first, second]
    if first.times[-1] < end - SHORTEST_STEP:
        parts.insert(1, constant(first.values[-1], end, "linear"))
    kinds = {part.interpolation for part in (first, second) if len(part.times) > 1}
    kind = "cubic" if "cubic" in kinds else "linear" if "linear" in kinds else first.interpolation
    if kind != "step":
        parts = [as_linear(part) if part.interpolation == "step" else part for part in parts]
    times = np.concatenate([part.times for part in parts])
    values = np.concatenate([part.values for part in parts])
    if kind != "cubic":
        return Curve(times, values, kind)
    incoming, outgoing = zip(*map(_tangents, parts), strict=True)
    return Curve(times, values, "cubic", np.concatenate(incoming), np.concatenate(outgoing))


def _tangents(curve: Curve) -> tuple[Floats, Floats]:
    """Level at both ends, where a curve on its own holds its value."""
    incoming, outgoing = np.zeros(curve.values.shape), np.zeros(curve.values.shape)
    rises = np.diff(curve.values, axis=0)
    incoming[1:] = rises if curve.incoming is None else curve.incoming[1:]
    outgoing[:-1] = rises if curve.outgoing is None else curve.outgoing[:-1]
    return incoming, outgoing
