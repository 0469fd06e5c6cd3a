"""F-curves as Curves that play the same."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from bpy.types import FCurve

from ...core.scene import Curve, Floats
from ...core.scene.arrays import same_bits
from ...core.scene.fitting import blends_like_slerp, fit_cubic, fit_rotation, just_before
from ...core.scene.transforms import continuous, from_axis_angle, from_euler, normalised
from ..keyframes import BEZIER, CONSTANT, LINEAR
from .mesh import read


class Channels:
    """The F-curves of one property, by component. A component without one has its `static`."""

    def __init__(self, curves: Mapping[int, FCurve], static: Sequence[float], rate: float) -> None:
        self.curves = {axis: curve for axis, curve in curves.items() if axis < len(static)}
        self.static = static
        self.rate = rate
        self.keys = [each.keyframe_points for each in self.curves.values()]
        self.points = [read(each, "co", 2) for each in self.keys]
        self.modes = [read(each, "interpolation", 1, np.uint8)[:-1] for each in self.keys]

    def vector(self, frame_range: Callable[[], Floats]) -> Curve:
        return self._as_keyed() or fit_cubic(self.sample, self._knots(frame_range))

    def switch(self) -> Curve:
        times = np.unique(np.concatenate([each[:, 0] for each in self.points])) / self.rate
        times = times if len(times) else np.zeros(1)
        return Curve(times, (self.sample(times + 1e-4) >= 0.5).astype(np.float64), "step")

    def rotation(self, mode: str, frame_range: Callable[[], Floats]) -> Curve:
        keyed = self._as_keyed() if mode == "QUATERNION" else None
        if keyed and keyed.interpolation != "cubic":
            if keyed.interpolation == "step":
                return Curve(keyed.times, continuous(normalised(keyed.values)), "step")
            if blends_like_slerp(keyed.values):
                return keyed
        return fit_rotation(lambda at: quaternions(self.sample(at), mode), self._knots(frame_range))

    def sample(self, times: Floats) -> Floats:
        values = np.tile(np.array(self.static, np.float64), (len(times), 1))
        frames = (times * self.rate).tolist()
        for axis, curve in self.curves.items():
            values[:, axis] = list(map(curve.evaluate, frames))
        return values

    def _has_modifiers(self) -> bool:
        return any(not each.mute for curve in self.curves.values() for each in curve.modifiers)

    def _knots(self, frame_range: Callable[[], Floats]) -> Floats:
        knots = [frame_range() / self.rate] if self._has_modifiers() else []
        for points, modes in zip(self.points, self.modes, strict=True):
            times = points[:, 0].astype(np.float64) / self.rate
            knots += [times, just_before(times)[modes == CONSTANT]]
        return np.unique(np.concatenate(knots))

    def _as_keyed(self) -> Curve | None:
        """The curve with the very same keys, where a Curve can hold their shape."""
        frames = self.points[0][:, 0]
        if not len(frames) or self._has_modifiers() or (frames[1:] <= frames[:-1]).any():
            return None
        if not all(same_bits(points[:, 0], frames) for points in self.points[1:]):
            return None
        values = np.empty((len(frames), len(self.static)))
        values[:] = self.static
        for axis, points in zip(self.curves, self.points, strict=True):
            values[:, axis] = points[:, 1]
        curve = Curve(frames.astype(np.float64) / self.rate, values)
        modes = np.concatenate(self.modes)
        if (modes == LINEAR).all():
            return curve
        if (modes == CONSTANT).all():
            return Curve(curve.times, values, "step")
        return self._cubic(curve) if ((modes == LINEAR) | (modes == BEZIER)).all() else None

    def _cubic(self, curve: Curve) -> Curve | None:
        keys = np.array(self.points, np.float64)
        left = 3 * (keys - [read(each, "handle_left", 2) for each in self.keys])
        right = 3 * ([read(each, "handle_right", 2) for each in self.keys] - keys)
        step, leaving, arriving = keys[:, 1:] - keys[:, :-1], right[:, :-1], left[:, 1:]
        straight = np.array(self.modes) == LINEAR
        leaving[straight] = arriving[straight] = step[straight]
        astray = np.maximum(np.abs(leaving - step), np.abs(arriving - step))[..., 0]
        slopes = (step[..., 1] != 0) | (leaving[..., 1] != 0) | (arriving[..., 1] != 0)
        rounding = 1e-6 * np.abs(keys[0, :, 0]).max()
        if (slopes & (astray > 1e-3 * step[..., 0] + rounding)).any():
            return None
        incoming, outgoing = np.zeros((2, *curve.values.shape))
        axes = list(self.curves)
        incoming[:, axes], outgoing[:, axes] = left[..., 1].T, right[..., 1].T
        return Curve(curve.times, curve.values, "cubic", incoming, outgoing)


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
