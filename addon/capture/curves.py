"""F-curves as Curves that play the same."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from bpy.types import Action, FCurve

from ...core.scene import Curve, Floats, Ints
from ...core.scene.fitting import blends_like_slerp, fit_cubic, fit_rotation, just_before
from ...core.scene.transforms import continuous, from_axis_angle, from_euler, normalised
from ..keyframes import BEZIER, CONSTANT, LINEAR, Keys, read_keys


class Channels:
    """The F-curves of one property, by component. A component without one has its `static`."""

    def __init__(
        self,
        curves: Mapping[int, FCurve],
        static: Sequence[float],
        action: Action,
        rate: float,
        held: Mapping[FCurve, Keys],
    ) -> None:
        """`held` spares reading keys that were just written."""
        self.action = action
        self.curves = {axis: curve for axis, curve in curves.items() if axis < len(static)}
        self.static = static
        self.rate = rate
        listed = list(self.curves.values())
        self.keys = (held and held.get(listed[0])) or read_keys(listed)

    def vector(self) -> Curve:
        return self._as_keyed() or fit_cubic(self.sample, self._knots())

    def switch(self) -> Curve:
        frames = [points[:, 0] for points, _ in self._each_curve()]
        times = np.unique(np.concatenate([*frames, self._frames_beside_keys()])) / self.rate
        return Curve(times, (self.sample(times + 1e-4) >= 0.5).astype(np.float64), "step")

    def rotation(self, mode: str) -> Curve:
        keyed = self._as_keyed() if mode == "QUATERNION" else None
        sample = self.sample
        if keyed and keyed.interpolation == "step":
            return Curve(keyed.times, continuous(normalised(keyed.values)), "step")
        if keyed and keyed.interpolation == "linear":
            if blends_like_slerp(keyed.values):
                return keyed
            sample = partial(self._sample_straight, keyed)
        return fit_rotation(lambda at: quaternions(sample(at), mode), self._knots())

    def sample(self, times: Floats) -> Floats:
        values = np.tile(np.array(self.static, np.float64), (len(times), 1))
        frames = (times * self.rate).tolist()
        for axis, curve in self.curves.items():
            values[:, axis] = list(map(curve.evaluate, frames))
        return values

    def _sample_straight(self, keyed: Curve, times: Floats) -> Floats:
        """What `sample` gives between linear keys, without a call to Blender for each number."""
        frames, knots = ((each * self.rate).astype(np.float32) for each in (times, keyed.times))
        return np.stack([np.interp(frames, knots, values) for values in keyed.values.T], axis=1)

    def _frames_beside_keys(self) -> list[float]:
        """Where the curves must be looked at because more than their keys shapes them."""
        frames: list[float] = []
        for curve in self.curves.values():
            if curve.sampled_points or any(not each.mute for each in curve.modifiers):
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

    def _knots(self) -> Floats:
        knots = [np.divide(self._frames_beside_keys(), self.rate)]
        for points, modes in self._each_curve():
            times = points[:, 0].astype(np.float64) / self.rate
            knots += [times, just_before(times)[modes[:-1] == CONSTANT]]
        return np.unique(np.concatenate(knots))

    def _as_keyed(self) -> Curve | None:
        """The curve with the very same keys, where a Curve can hold their shape."""
        keys = self.keys
        if keys is None or not keys.modes.size or self._frames_beside_keys():
            return None
        frames = keys.points[0, :, 0]
        shared = keys.points[:, :, 0].tobytes() == frames.tobytes() * len(keys.points)
        if not shared or np.count_nonzero(frames[1:] <= frames[:-1]):
            return None
        times = np.divide(frames, self.rate, dtype=np.float64)
        values = self._by_component(keys.points, self.static)
        modes = keys.modes[:, :-1].tobytes()
        linear = modes.count(LINEAR)
        if linear == len(modes):
            return Curve(times, values)
        if modes.count(CONSTANT) == len(modes):
            return Curve(times, values, "step")
        is_cubic = linear + modes.count(BEZIER) == len(modes)
        if not (is_cubic and (reach := _hermite_tangents(keys))):
            return None
        incoming, outgoing = (self._by_component(each, 0) for each in reach)
        return Curve(times, values, "cubic", incoming, outgoing)

    def _by_component(self, points: Floats, absent: Any) -> Floats:
        """The heights of the curves' points, as [keys, components]."""
        heights, axes = points[:, :, 1].T, list(self.curves)
        if axes == list(range(len(self.static))):
            return heights.astype(np.float64, order="C")
        values = np.full((len(heights), len(self.static)), absent, np.float64)
        values[:, axes] = heights
        return values


def _hermite_tangents(keys: Keys) -> tuple[Floats, Floats] | None:
    """Shaped like the points. None unless all handles that matter reach a third of the way."""
    if keys.handles is None:
        return None
    points = keys.points.astype(np.float64)
    left, right = 3 * (points - keys.handles[0]), 3 * (keys.handles[1] - points)
    step, leaving, arriving = points[:, 1:] - points[:, :-1], right[:, :-1], left[:, 1:]
    if np.count_nonzero(straight := keys.modes[:, :-1] == LINEAR):
        leaving[straight] = arriving[straight] = step[straight]
    width = step[..., 0]
    astray = np.maximum(np.abs(leaving[..., 0] - width), np.abs(arriving[..., 0] - width))
    rounding = 1e-6 * max(abs(points[0, 0, 0]), abs(points[0, -1, 0]))
    if np.count_nonzero(uneven := astray > 1e-3 * width + rounding):
        slopes = (step[..., 1] != 0) | (leaving[..., 1] != 0) | (arriving[..., 1] != 0)
        if (slopes & uneven).any():
            return None
    return left, right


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
