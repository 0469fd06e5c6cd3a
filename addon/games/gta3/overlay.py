"""Lines in the viewport: bounds, and the surface colours of spheres.

Two more objects a component would slow a map, and Blender gives an empty no colour.
"""

from functools import cache
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.types import SpaceView3D
from gpu_extras.batch import batch_for_shader

from ....core.gta3.properties import SURFACE
from ....core.gta3.shapes import Surface
from ....core.scene import Floats
from ....core.scene.mesh import BOX_CORNERS, BOX_SIDES
from .objects import selected_components
from .operators import model_space, stored_bounds

_BOUNDS_COLOUR = (0.2, 0.9, 1.0)
_handles: list[Any] = []


def _rings(segments: int) -> Floats:
    angles = np.repeat(np.linspace(0, 2 * np.pi, segments + 1), 2)[1:-1]
    ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return np.concatenate([np.roll(ring, axis, axis=1) for axis in range(3)])


def _in_world(points: Floats, matrices: list[Any]) -> Floats:
    worlds = np.array(matrices, np.float32)
    placed = points.astype(np.float32) @ worlds[:, :3, :3].swapaxes(1, 2) + worlds[:, None, :3, 3]
    return placed.reshape(-1, 3)


def bounds_lines(context: Any) -> Floats:
    """The ends of the lines to draw."""
    components = selected_components(context) if context.scene.oldbones_gta3.show_bounds else []
    shown = [(each, bounds) for each in components if not (bounds := stored_bounds(each)).is_unset]
    if not shown:
        return np.zeros((0, 3), np.float32)
    columns = zip(*(bounds for _, bounds in shown), strict=True)
    box_centre, size, centre, radius = (np.reshape(each, (len(shown), 1, -1)) for each in columns)
    edges = BOX_CORNERS[BOX_SIDES[:, (0, 1, 1, 2, 2, 3, 3, 0)].ravel()]
    local = np.concatenate([box_centre + edges * size, centre + _rings(32) * radius], axis=1)
    return _in_world(local, [model_space(component) for component, _ in shown])


def sphere_lines(context: Any) -> dict[Surface, Floats]:
    """For the visible spheres whose surface is not the default."""
    spheres: dict[int, list[Any]] = {}
    for obj in filter(None, context.view_layer.objects):
        is_sphere = obj.empty_display_type == "SPHERE" and obj.type == "EMPTY"
        if is_sphere and (surface := getattr(obj.oldbones, SURFACE.key)) and obj.visible_get():
            spheres.setdefault(surface, []).append(obj)
    lines = {}
    for surface, members in spheres.items():
        radii = np.reshape([obj.empty_display_size for obj in members], (-1, 1, 1))
        matrices = [obj.matrix_world for obj in members]
        lines[Surface(surface)] = _in_world(_rings(16) * radii, matrices)
    return lines


def _shader() -> Any:
    return gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")


def _batch(lines: Floats) -> Any:
    return batch_for_shader(_shader(), "LINES", {"pos": lines})


@cache
def _sphere_batches(view_layer: int) -> list[tuple[Any, tuple[float, ...]]]:
    return [(_batch(lines), surface.colour) for surface, lines in sphere_lines(bpy.context).items()]


def _forget(*_: Any) -> None:
    _sphere_batches.cache_clear()


def _stroke(batch: Any, colour: tuple[float, ...], width: float) -> None:
    shader = _shader()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.pixel_size)
    shader.uniform_float("color", (*colour, 1))
    batch.draw(shader)


def _draw() -> None:
    context = bpy.context
    if not context.space_data.overlay.show_overlays:
        return
    gpu.state.depth_test_set("LESS_EQUAL")
    for batch, colour in _sphere_batches(context.view_layer.as_pointer()):
        _stroke(batch, colour, 2)
    gpu.state.depth_test_set("NONE")
    if len(lines := bounds_lines(context)):
        _stroke(_batch(lines), _BOUNDS_COLOUR, 1)


def start_drawing() -> None:
    _handles.append(SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def stop_drawing() -> None:
    _forget()
    while _handles:
        SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")


_CHANGES = ("depsgraph_update_post", "frame_change_post", "undo_post", "redo_post", "load_pre")
HANDLERS = tuple((event, _forget) for event in _CHANGES)
