"""The evenly spaced frames of a MAN or of an animation in an MMB."""

import numpy as np

from ...errors import FormatError
from ...scene import Animation, Floats

MAX_SAMPLES = 1 << 21
"""Frames times the nodes, or the vertices, of each."""

_USUAL_RATE = 25.0


def playable_rate(rate: float) -> float:
    return rate if 0.01 <= rate <= 10_000 else _USUAL_RATE


def check_samples(frames: float, each: int) -> None:
    if not frames * max(each, 1) <= MAX_SAMPLES:
        cause = f"{frames:,.0f} frames of {each:,} nodes or vertices"
        raise FormatError(f"{cause}; the limit is {MAX_SAMPLES:,} in all")


def frame_times(animation: Animation, each: int) -> tuple[Floats, float]:
    """The times at which an edited animation is sampled, and their rate."""
    rate = playable_rate(animation.rate or _USUAL_RATE)
    start, end = animation.extent()
    check_samples((end - start) * rate, each)
    return start + np.arange(round((end - start) * rate) + 1) / rate, rate
