"""F-curves' keys as Curves with the very same keys, where a Curve can hold their shape."""

import numpy as np

from ...core.scene import Channel, Curve, Floats
from ...core.scene.fitting import blends_like_slerp
from ...core.scene.spaces import Space
from ...core.scene.stacks import unstacked
from ..blender.keyframes import BEZIER, CONSTANT, LINEAR, Keys


def as_stack(keys: Keys, width: int, rate: float) -> Curve | None:
    """With a curve for every `width` F-curves."""

    def heights(points: Floats) -> Floats:
        rows = points[:, :, 1].astype(np.float64)
        return rows.reshape(-1, width, rows.shape[1]).swapaxes(1, 2)

    frames = keys.points[0, :, 0]
    if not len(frames) or (keys.points[:, :, 0] != frames).any():
        return None
    if (frames[1:] <= frames[:-1]).any():
        return None
    times, values = np.divide(frames, rate, dtype=np.float64), heights(keys.points)
    modes = keys.modes[:, :-1].tobytes()
    if (straight := modes.count(LINEAR)) == len(modes):
        return Curve(times, values)
    if modes.count(CONSTANT) == len(modes):
        return Curve(times, values, "step")
    if straight + modes.count(BEZIER) == len(modes) and (reach := _hermite_tangents(keys)):
        return Curve(times, values, "cubic", heights(reach[0]), heights(reach[1]))
    return None


def local_curves(keys: Keys, space: Space, channel: Channel, rate: float) -> list[Curve | None]:
    """One channel of the nodes of a stacked space. None for a curve that needs a closer look."""
    width = 4 if channel == "rotation" else 3
    stack = as_stack(keys, width, rate)
    # Where some start straight and others bend, a cubic stack would not be true of all.
    may_bend = channel != "rotation" and LINEAR not in keys.modes[:, :1]
    if stack is None or (stack.interpolation != "linear" and not may_bend):
        return [None] * (len(keys.points) // width)
    curves = unstacked(space.to_local(channel, stack))
    if channel != "rotation":
        return [*curves]
    fits = blends_like_slerp(stack.values).tolist()
    return [curve if fit else None for curve, fit in zip(curves, fits, strict=True)]


def _hermite_tangents(keys: Keys) -> tuple[Floats, Floats] | None:
    """Shaped like the points. None unless all handles that matter reach a third of the way."""
    if keys.handles is None:
        return None
    points = keys.points.astype(np.float64)
    left, right = 3 * (points - keys.handles[0]), 3 * (keys.handles[1] - points)
    step, leaving, arriving = points[:, 1:] - points[:, :-1], right[:, :-1], left[:, 1:]
    if (straight := keys.modes[:, :-1] == LINEAR).any():
        leaving[straight] = arriving[straight] = step[straight]
    width = step[..., 0]
    astray = np.maximum(np.abs(leaving[..., 0] - width), np.abs(arriving[..., 0] - width))
    rounding = 1e-6 * max(abs(points[0, 0, 0]), abs(points[0, -1, 0]))
    if not (uneven := astray > 1e-3 * width + rounding).any():
        return left, right
    slopes = (step[..., 1] != 0) | (leaving[..., 1] != 0) | (arriving[..., 1] != 0)
    return None if (slopes & uneven).any() else (left, right)
