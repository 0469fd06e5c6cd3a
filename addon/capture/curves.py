"""F-curves as Curves that play the same."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from bpy.types import Action, FCurve

from ...core.scene import Curve, Floats, Ints
from ...core.scene.fitting import blends_like_slerp, fit_cubic, fit_rotation, just_before
from ...core.scene.transforms import continuous, from_axis_angle, from_euler, normalised
from ..blender.keyframes import CONSTANT, REPEATS, Keys, read_keys
from .exact_keys import as_stack

_CLOSELY = np.radians(0.03)
"""This moves the tip of a model that turns about its other end by 0.05% of its length."""


class Channels:
    """The F-curves of one property, by component. A component without one has its `static`."""

    def __init__(
        self, curves: Mapping[int, FCurve], static: Sequence[float], action: Action, rate: float
    ) -> None:
        self.curves = {axis: curves[axis] for axis in range(len(static)) if axis in curves}
        self.static = static
        self.action = action
        self.rate = rate

    @cached_property
    def keys(self) -> Keys | None:
        return read_keys(list(self.curves.values()))

    def likeness(self) -> tuple[object, ...] | None:
        """The same for those that can probably be read as a stack. None for one that cannot."""
        if len(self.curves) < len(self.static) or self._frames_beside_keys:
            return None
        keys = self.curves[0].keyframe_points
        return (len(keys), keys[0].interpolation, self.curves[0].range()[:]) if keys else None

    def vector(self) -> Curve:
        return self._as_keyed() or fit_cubic(self.sample, self.knots())

    def switch(self) -> Curve:
        frames = [points[:, 0] for points, _ in self._each_curve()]
        times = np.unique(np.concatenate([*frames, self._frames_beside_keys])) / self.rate
        return Curve(times, (self.sample(times + 1e-4) >= 0.5).astype(np.float64), "step")

    def rotation(self, mode: str) -> Curve:
        keyed = self._as_keyed() if mode == "QUATERNION" else None
        if keyed and keyed.interpolation == "step":
            return Curve(keyed.times, continuous(normalised(keyed.values)), "step")
        if keyed and keyed.interpolation == "linear":
            if blends_like_slerp(keyed.values):
                return keyed
            # Stored baselines hold this very fit.
            return fit_rotation(partial(self._sample_straight, keyed), self.knots())
        return fit_rotation(lambda at: quaternions(self.sample(at), mode), self.knots(), _CLOSELY)

    def sample(self, times: Floats) -> Floats:
        values = np.tile(np.array(self.static, np.float64), (len(times), 1))
        frames = (times * self.rate).tolist()
        for axis, curve in self.curves.items():
            values[:, axis] = list(map(curve.evaluate, frames))
        return values

    def _sample_straight(self, keyed: Curve, times: Floats) -> Floats:
        """What `sample` gives between linear keys, without a call to Blender for each number."""
        frames, knots = ((each * self.rate).astype(np.float32) for each in (times, keyed.times))
        return normalised(np.stack([np.interp(frames, knots, it) for it in keyed.values.T], axis=1))

    @cached_property
    def _frames_beside_keys(self) -> list[float]:
        """Where the curves must be looked at because more than their keys shapes them."""
        frames: list[float] = []
        for curve in self.curves.values():
            modifiers = curve.modifiers
            is_modified = modifiers and not all(it.mute or it.name == REPEATS for it in modifiers)
            if curve.sampled_points or is_modified:
                start, end = self.action.frame_range
                return [*np.arange(start, end), end]
            if curve.extrapolation == "LINEAR":
                first, last = curve.range()
                frames += [end for end in self.action.frame_range if not first <= end <= last]
        return frames

    def _each_curve(self) -> Iterator[tuple[Floats, Ints]]:
        separate = (read_keys([curve]) for curve in self.curves.values())
        for keys in [self.keys] if self.keys else filter(None, separate):
            yield from zip(keys.points, keys.modes, strict=True)

    def knots(self) -> Floats:
        knots = [np.divide(self._frames_beside_keys, self.rate)]
        for points, modes in self._each_curve():
            times = points[:, 0].astype(np.float64) / self.rate
            knots += [times, just_before(times)[modes[:-1] == CONSTANT]]
        return np.unique(np.concatenate(knots))

    def _as_keyed(self) -> Curve | None:
        if self.keys is None or self._frames_beside_keys:
            return None
        if (stack := as_stack(self.keys, len(self.curves), self.rate)) is None:
            return None
        curve = Curve(stack.times, self._completed(stack.values, self.static), stack.interpolation)
        if stack.incoming is not None and stack.outgoing is not None:
            curve.incoming = self._completed(stack.incoming, 0)
            curve.outgoing = self._completed(stack.outgoing, 0)
        return curve

    def _completed(self, keyed: Floats, absent: Any) -> Floats:
        values = np.full((keyed.shape[1], len(self.static)), absent, np.float64)
        values[:, list(self.curves)] = keyed[0]
        return values


def rotation_property(mode: str) -> str:
    named = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
    return named.get(mode, "rotation_euler")


def quaternions(values: Any, mode: str) -> Floats:
    values = np.asarray(values, np.float64)
    if mode == "QUATERNION":
        return normalised(values)
    if mode == "AXIS_ANGLE":
        return from_axis_angle(values[..., 1:], values[..., 0])
    return from_euler(values, mode)
