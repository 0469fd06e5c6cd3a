"""Turning the 3D Viewport to what was opened. A district lies far from the origin."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Operator

_DISTANCE = 3
"""From which a model is seen whole, in its radii."""
_FAR_OFF = 30


@contextmanager
def showing_new_objects(operator: Operator) -> Iterator[None]:
    """A script's call leaves the view alone."""
    screen = bpy.context.screen if operator.options.is_invoke else None
    views = (
        [area.spaces.active for area in screen.areas if area.type == "VIEW_3D"] if screen else []
    )
    known = {obj.session_uid for obj in bpy.data.objects} if views else set()
    yield
    for view in views:
        bring_into_view(view, (obj for obj in bpy.data.objects if obj.session_uid not in known))


def bring_into_view(view: Any, objects: Iterable[Object]) -> None:
    """Unless they are easy to see already."""
    bpy.context.view_layer.update()
    shown, region = [obj for obj in objects if obj.visible_get()], view.region_3d
    if not shown or region.view_perspective == "CAMERA":
        return
    shown = [obj for obj in shown if obj.type == "MESH"] or shown
    matrices = np.array([obj.matrix_world for obj in shown])
    boxes = np.array([obj.bound_box for obj in shown])
    corners = boxes @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    centre, radius = (low + high) / 2, float(np.linalg.norm(high - low)) / 2 or 1
    aside = np.linalg.norm(centre - region.view_location)
    is_seen = (
        aside * _DISTANCE < region.view_distance and 1 < region.view_distance / radius < _FAR_OFF
    )
    if not is_seen and np.isfinite(radius):
        region.view_location, region.view_distance = centre, radius * _DISTANCE
        view.clip_end = max(view.clip_end, 2 * region.view_distance)
