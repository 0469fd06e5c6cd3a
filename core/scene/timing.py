"""Where an animation made in Blender starts and stops, and at what rate it was keyed."""

from dataclasses import replace
from functools import partial

import numpy as np

from .animation import Animation, even_rate
from .arrays import Floats
from .fitting import SHORTEST_STEP
from .splicing import cut, shifted

_COMMON_RATES = (30, 25, 24, 60, 50, 48, 100, 120)


def from_zero(animation: Animation) -> Animation:
    """Cut to its span if it has one, and moved to start at time 0."""
    start, stop = animation.extent()
    if animation.span:
        first, last = start - SHORTEST_STEP, stop + SHORTEST_STEP
        animation = replace(
            animation.with_curves(partial(cut, start=start, stop=stop)),
            markers=[each for each in animation.markers if first <= each.time <= last],
            span=(0.0, stop - start),
        )
    if not (start and (animation.span or animation.curves())):
        return animation
    return replace(
        animation.with_curves(partial(shifted, seconds=-start)),
        markers=[replace(each, time=each.time - start) for each in animation.markers],
    )


def keyed_rate(times: Floats, shown: float) -> float:
    """The rate at which the keys fall on whole frames: `shown` if they do, or if none does.

    Blender's glTF importer keeps the keys' times, and puts them between the scene's frames.
    """
    times = np.unique(times.round(5))
    if len(times) < 3:
        return shown
    times = times - times[0]
    for rate in (shown, *_COMMON_RATES):
        if np.abs(times * rate - np.rint(times * rate)).max() < 0.01:
            return rate
    return even_rate(times) or shown
