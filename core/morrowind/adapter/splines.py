"""Kochanek-Bartels splines, which files store as tension, continuity and bias."""

import numpy as np

from ...scene import Curve, Floats
from ...scene.arrays import unit
from ...scene.fitting import fit_rotation
from ...scene.transforms import conjugate, continuous, from_axis_angle, multiply, normalised, slerp


def tcb_tangents(times: Floats, values: Floats, tcb: Floats) -> tuple[Floats, Floats]:
    """Incoming and outgoing Hermite tangents, per segment."""
    if len(times) < 2:
        return np.zeros_like(values), np.zeros_like(values)
    return _tangents(times, np.diff(values, axis=0), tcb)


def _tangents(times: Floats, steps: Floats, tcb: Floats) -> tuple[Floats, Floats]:
    """An end key takes its one segment for the missing one as well."""
    before, after = np.vstack([steps[:1], steps]), np.vstack([steps, steps[-1:]])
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
    leaving = multiply(rotations[:-1], _turn((outgoing[:-1] - steps) / 2))
    arriving = multiply(rotations[1:], _turn((steps - incoming[1:]) / 2))

    def sample(at: Floats) -> Floats:
        left = (np.searchsorted(times, at, side="right") - 1).clip(0, len(steps) - 1)
        share = (at - times[left]) / (times[left + 1] - times[left])
        straight = slerp(rotations[left], rotations[left + 1], share)
        return slerp(straight, slerp(leaving[left], arriving[left], share), 2 * share * (1 - share))

    return fit_rotation(sample, times)


def _turn(vectors: Floats) -> Floats:
    return from_axis_angle(vectors, np.linalg.norm(vectors, axis=1))
