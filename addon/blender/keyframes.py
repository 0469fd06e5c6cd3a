"""The keys of F-curves as arrays, in both directions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import FCurve, Keyframe

from ...core.scene import Floats, Ints


def _number(menu: str, item: str, owner: Any = Keyframe) -> int:
    """`foreach_get` and `foreach_set` deal in the numbers behind a menu."""
    return owner.bl_rna.properties[menu].enum_items[item].value


CONSTANT = _number("interpolation", "CONSTANT")
LINEAR = _number("interpolation", "LINEAR")
BEZIER = _number("interpolation", "BEZIER")
FREE = _number("handle_left_type", "FREE")
AUTO_CLAMPED = _number("handle_left_type", "AUTO_CLAMPED")
REPEATS = "As in the Game"
"""The name of a Cycles modifier that only shows what the file already says."""


@dataclass(eq=False)
class Keys:
    """Those of F-curves that have equally many, in the types in which Blender holds them."""

    points: Floats
    """[curves, keys, 2] frames and values."""
    modes: Ints
    """[curves, keys] interpolations."""
    handles: tuple[Floats, Floats] | None = None
    """Left and right, shaped like `points`, if any key is a Bézier."""
    handle_types: Ints | None = None


def read_keys(curves: Sequence[FCurve]) -> Keys | None:
    """None where the curves differ in their number of keys."""
    lists = [curve.keyframe_points for curve in curves]
    counts = set(map(len, lists))
    if len(counts) != 1:
        return None
    shape = len(lists), counts.pop()
    keys = Keys(_points(lists, "co", shape), np.empty(shape, np.uint8))
    for each, modes in zip(lists, keys.modes, strict=True):
        each.foreach_get("interpolation", modes)
    if shape[1] > 1 and BEZIER in keys.modes:
        keys.handles = _points(lists, "handle_left", shape), _points(lists, "handle_right", shape)
    return keys


def _points(lists: Sequence[Any], name: str, shape: tuple[int, int]) -> Floats:
    rows = np.empty((shape[0], 2 * shape[1]), np.float32)
    for each, row in zip(lists, rows, strict=True):
        each.foreach_get(name, row)
    return rows.reshape(*shape, 2)


def write_keys(curves: Sequence[FCurve], keys: Keys) -> None:
    """The curves have no keys yet."""
    columns = {"co": keys.points, "interpolation": keys.modes}
    if keys.handles is not None and keys.handle_types is not None:
        columns["handle_left"], columns["handle_right"] = keys.handles
        columns["handle_left_type"] = columns["handle_right_type"] = keys.handle_types
    for index, curve in enumerate(curves):
        if keys.handles is not None:
            # Set later, this would flatten the handles again.
            curve.auto_smoothing = "CONT_ACCEL"
        points = curve.keyframe_points
        points.add(keys.modes.shape[1])
        for name, values in columns.items():
            points.foreach_set(name, values[index].ravel())
        if keys.handles is None:
            points.handles_recalc()


def repeat(curves: Sequence[FCurve], *, mirrored: bool) -> None:
    """The curves have no keys yet."""
    for curve in curves:
        cycles = curve.modifiers.new("CYCLES")
        cycles.name = REPEATS
        cycles.mode_before = cycles.mode_after = "MIRROR" if mirrored else "REPEAT"
        # Otherwise Blender would bend the end keys' handles to join the rounds smoothly.
        cycles.use_influence = True


@contextmanager
def without_smoothing(collections: Sequence[Any]) -> Iterator[None]:
    """For filling all F-curves of new actions.

    Straight keys need handles only in case the user bends them, and smoothing those would take
    as long as writing the keys.
    """

    def set_all(mode: str) -> None:
        number = _number("auto_smoothing", mode, FCurve)
        for curves in collections:
            curves.foreach_set("auto_smoothing", [number] * len(curves))

    set_all("NONE")
    yield
    set_all("CONT_ACCEL")
