"""A controller's own time, which is the model's times its frequency, plus its phase."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ....scene import Curve
from ...codecs import nif

REPEAT, MIRROR, HOLD = range(3)


def loop_of(controller: Any) -> int:
    return (controller.flags & nif.LOOP_BITS) >> 1


def set_loop(controller: Any, loop: int) -> None:
    controller.flags = controller.flags & ~nif.LOOP_BITS | loop << 1


class Clock(NamedTuple):
    frequency: float = 1.0
    phase: float = 0.0

    def shown(self, curve: Curve) -> Curve:
        """At the model's times."""
        if self == _PLAIN:
            return curve
        return replace(curve, times=(curve.times - self.phase) / self.frequency)

    def stored(self, curve: Curve) -> Curve:
        """At the controller's times, rounded so that a key that was not moved keeps its own."""
        if self == _PLAIN:
            return curve
        times = (curve.times * self.frequency + self.phase).round(12) + 0.0
        return replace(curve, times=times.astype(np.float32).astype(np.float64))


_PLAIN = Clock()


def clock_of(controller: Any) -> Clock:
    frequency, phase = controller.frequency, controller.phase
    if (frequency, phase) == _PLAIN or not (1e-3 < frequency < 1e3 and abs(phase) < 1e5):
        return _PLAIN
    rounds = {REPEAT: 1, MIRROR: 2}.get(loop_of(controller), 0)
    period = rounds * (controller.stop_time - controller.start_time)
    # Of the rounds that look alike, the first that starts after time 0 is shown.
    return Clock(frequency, phase % -period if 0 < period < 1e5 else phase)
