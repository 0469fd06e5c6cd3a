"""Curves that follow a function of time, with keys added until they fit."""

from collections.abc import Callable
from math import cos

import numpy as np

from .animation import Curve, hermite
from .arrays import Flags, Floats, dots
from .transforms import angle_between, continuous, normalised, slerp

Sampler = Callable[[Floats], Floats]

ROTATION_TOLERANCE = np.radians(0.1)
SHORTEST_STEP = 1e-3
MAX_KEYS = 1 << 18
_WEIGHT_TOLERANCE, _VECTOR_TOLERANCE = 1e-3, 2e-4
"""Shares of a curve's range. A root travels far beyond the size of what it carries."""
# Uneven, so that whole turns between two keys cannot hide from all of them.
_PROBES = np.array([0.19, 0.5, 0.77])
_WIDEST_BLEND = np.radians(42)
"""Blending quaternions linearly across this angle strays just under 0.1 degrees from a slerp."""


def fit_rotation(sample: Sampler, times: Floats, tolerance: float = ROTATION_TOLERANCE) -> Curve:
    """Slerped keys within that angle of the quaternions that `sample` gives."""

    def strays(knots: Floats, starts: Floats, ends: Floats) -> Floats:
        probes = _probe_times(starts, ends)
        fitted = Curve(knots, sample(knots)).sample(probes)
        return angle_between(fitted, normalised(sample(probes))) > tolerance

    times = _refine(times, strays)
    return Curve(times, continuous(normalised(sample(times))))


def fit_linear(sample: Sampler, times: Floats) -> Curve:
    tolerance = _tolerance(sample, times)

    def strays(knots: Floats, starts: Floats, ends: Floats) -> Floats:
        probes = _probe_times(starts, ends)
        return np.abs(Curve(knots, sample(knots)).sample(probes) - sample(probes)) > tolerance

    times = _refine(times, strays)
    return Curve(times, sample(times))


def fit_cubic(sample: Sampler, times: Floats) -> Curve:
    tolerance = _tolerance(sample, times)

    def strays(_: Floats, starts: Floats, ends: Floats) -> Floats:
        cubic = [part[:, None] for part in cubics_through(sample, starts, ends)]
        fitted = hermite(cubic[0], cubic[1], cubic[2], cubic[3], _PROBES[:, None])
        true = sample(_probe_times(starts, ends)).reshape(fitted.shape)
        return np.abs(fitted - true) > tolerance

    times = _refine(times, strays)
    values = sample(times)
    incoming, outgoing = np.zeros_like(values), np.zeros_like(values)
    _, outgoing[:-1], incoming[1:], _ = cubics_through(sample, times[:-1], times[1:])
    return Curve(times, values, "cubic", incoming, outgoing)


def as_linear(curve: Curve) -> Curve:
    """For formats that only blend linearly. A step becomes two keys close together."""
    if curve.interpolation == "linear":
        return curve
    if curve.interpolation == "cubic":
        return fit_linear(curve.sample, curve.times)
    times = np.union1d(curve.times, just_before(curve.times))
    return Curve(times, curve.sample(times))


def just_before(times: Floats) -> Floats:
    """A moment before each time but the first, for holding a value up to a jump."""
    return times[1:] - np.minimum(np.diff(times) / 2, SHORTEST_STEP)


def with_more_keys(rotation: Curve) -> Curve:
    """Continuous unit quaternions with the keys that Blender, which does not slerp, needs."""
    times, values = rotation.times, rotation.values
    widths, pieces = np.zeros(len(times)), np.ones(len(times), np.intp)
    widths[:-1] = times[1:] - times[:-1]
    pieces[:-1] = np.ceil(angle_between(values[:-1], values[1:]) / _WIDEST_BLEND)
    pieces[(widths < 8 * SHORTEST_STEP) | (pieces < 1)] = 1
    key = np.arange(len(pieces)).repeat(pieces)
    share = (np.arange(len(key)) - (pieces.cumsum() - pieces)[key]) / pieces[key]
    (added,) = share.nonzero()
    shown = values.take(key, axis=0)
    shown[added] = slerp(shown[added], values[key[added] + 1], share[added])
    return Curve(times[key] + share * widths[key], shown)


def needs_more_keys(rotation: Curve) -> Flags:
    """For each curve of a stack of continuous unit quaternions."""
    return ~_are_within(rotation.values, _WIDEST_BLEND) & (rotation.interpolation != "step")


def blends_like_slerp(rotations: Floats) -> Flags:
    """Whether Blender's blend between the keys stays within 0.1 degrees of a slerp, by curve."""
    are_units = np.abs(dots(rotations, rotations) - 1) < 2e-3
    return _are_within(rotations, _WIDEST_BLEND + 0.01) & are_units.all(axis=-1)


def _are_within(rotations: Floats, angle: float) -> Flags:
    """Whether each of a curve's unit quaternions is that near to the next, and has its sign."""
    return (dots(rotations[..., :-1, :], rotations[..., 1:, :]) >= cos(angle / 2)).all(axis=-1)


def _refine(times: Floats, strays: Callable[[Floats, Floats, Floats], Floats]) -> Floats:
    times = np.unique(times).astype(np.float64)
    starts, ends = times[:-1], times[1:]
    while len(starts) and len(times) < MAX_KEYS:
        bad = strays(np.union1d(starts, ends), starts, ends).reshape(len(starts), -1).any(axis=1)
        bad &= ends - starts > 2 * SHORTEST_STEP
        middles = (starts[bad] + ends[bad]) / 2
        times = np.union1d(times, middles)
        starts, ends = np.append(starts[bad], middles), np.append(middles, ends[bad])
    return times


def _probe_times(starts: Floats, ends: Floats) -> Floats:
    return (starts[:, None] + (ends - starts)[:, None] * _PROBES).ravel()


def _tolerance(sample: Sampler, times: Floats) -> float:
    values = sample(np.append(times, _probe_times(times[:-1], times[1:])))
    noise = 1e-6 * np.abs(values).max()
    share = _WEIGHT_TOLERANCE if values.shape[1] == 1 else _VECTOR_TOLERANCE
    return float(share * np.ptp(values, axis=0).max() + noise + 1e-9)


def cubics_through(sample: Sampler, starts: Floats, ends: Floats) -> list[Floats]:
    """Start, tangents and end of the cubic through four evenly spaced samples of each segment."""
    third = (ends - starts) / 3
    a, b, c, d = sample(starts), sample(starts + third), sample(ends - third), sample(ends)
    return [a, (18 * b - 11 * a - 9 * c + 2 * d) / 2, (11 * d - 18 * c + 9 * b - 2 * a) / 2, d]


def converted_curve(curve: Curve, convert: Callable[[Floats], Floats]) -> Curve:
    """With the same keys, each value put through a smooth function."""
    values = convert(curve.values)
    slope = (convert(curve.values + 1e-6) - convert(curve.values - 1e-6)) / 2e-6
    tangents = (each if each is None else each * slope for each in (curve.incoming, curve.outgoing))
    return Curve(curve.times, values, curve.interpolation, *tangents)
