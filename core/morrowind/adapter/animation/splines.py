"""Kochanek-Bartels splines, which files store as tension, continuity and bias."""

import numpy as np

from ....scene import Floats, Ints


def tcb_tangents(times: Floats, values: Floats, tcb: Floats) -> tuple[Floats, Floats]:
    """Incoming and outgoing Hermite tangents, per segment."""
    if len(times) < 2:
        return np.zeros_like(values), np.zeros_like(values)
    arriving, leaving = _segments(len(times))
    widths, steps = times[1:] - times[:-1], values[1:] - values[:-1]
    left, right = widths[arriving, None], widths[leaving, None]
    tension, continuity, bias = tcb.T[:, :, None]
    gain = (1 - tension) / np.where(left + right > 0, left + right, np.inf)
    before, after = (1 + bias) * steps[arriving], (1 - bias) * steps[leaving]
    return (
        gain * left * ((1 - continuity) * before + (1 + continuity) * after),
        gain * right * ((1 + continuity) * before + (1 - continuity) * after),
    )


def straight_tcb(times: Floats, values: Floats) -> Floats:
    """With a continuity of -1, and a tension and bias that make up for uneven times, two or more
    keys blend in straight lines."""
    before, after = _segments(len(times))
    widths = np.maximum(np.diff(times.astype(np.float64)), 1e-5)
    moves = np.abs(np.diff(values, axis=0)).max(axis=1) > 1e-7
    both = widths[before] + widths[after]
    arriving, leaving = (np.where(moves[at], both / (2 * widths[at]), 1) for at in (before, after))
    gain = arriving + leaving
    return np.column_stack([1 - gain / 2, -np.ones(len(gain)), (arriving - leaving) / gain])


def _segments(count: int) -> tuple[Ints, Ints]:
    """Before and after each key. The first and last take their one segment for both."""
    keys = np.arange(count)
    return np.maximum(keys - 1, 0), np.minimum(keys, count - 2)
