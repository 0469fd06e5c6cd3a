"""Bounds in the viewport. They are drawn, since two more objects a component would slow a map."""

from typing import Any

import bpy
import gpu
import numpy as np
from bpy.types import SpaceView3D
from gpu_extras.batch import batch_for_shader

from ...core.gta3.shapes import BOX_CORNERS, BOX_SIDES
from ...core.scene import Floats
from ..operators.gta3 import model_space, stored_bounds
from ..operators.gta3_objects import selected_components

_COLOUR = (0.2, 0.9, 1.0, 1.0)
_SEGMENTS = 32
_handles: list[Any] = []


def _rings() -> Floats:
    angles = np.repeat(np.linspace(0, 2 * np.pi, _SEGMENTS + 1), 2)[1:-1]
    ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return np.concatenate([np.roll(ring, axis, axis=1) for axis in range(3)])


def bounds_lines(context: Any) -> Floats:
    """The ends of the lines to draw, in the world."""
    components = selected_components(context) if context.scene.oldbones_gta3.show_bounds else []
    shown = [(each, bounds) for each in components if not (bounds := stored_bounds(each)).is_unset]
    if not shown:
        return np.zeros((0, 3), np.float32)
    columns = zip(*(bounds for _, bounds in shown), strict=True)
    box_centre, size, centre, radius = (np.reshape(each, (len(shown), 1, -1)) for each in columns)
    edges = BOX_CORNERS[BOX_SIDES[:, (0, 1, 1, 2, 2, 3, 3, 0)].ravel()]
    local = np.concatenate([box_centre + edges * size, centre + _rings() * radius], axis=1)
    worlds = np.array([model_space(component) for component, _ in shown])
    points = local @ worlds[:, :3, :3].swapaxes(1, 2) + worlds[:, None, :3, 3]
    return points.reshape(-1, 3).astype(np.float32)


def _draw() -> None:
    if bpy.context.space_data.overlay.show_overlays and len(lines := bounds_lines(bpy.context)):
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", bpy.context.preferences.system.pixel_size)
        shader.uniform_float("color", _COLOUR)
        batch_for_shader(shader, "LINES", {"pos": lines}).draw(shader)


def start_drawing() -> None:
    _handles.append(SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def stop_drawing() -> None:
    while _handles:
        SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
