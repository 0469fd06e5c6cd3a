"""Finds or makes a UV map on which each of a material's faces has pixels of its own."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils.bvhtree import BVHTree

from ...core.errors import FormatError
from ...core.scene.arrays import Flags, Floats
from ..capture.mesh import read
from ..capture.temporary_scene import Stage

BAKED_MAP = "Baked"


def map_to_bake_on(obj: Object, faces: Flags, size: int) -> str:
    """The name of the one that renders if that will do. Otherwise those faces are unwrapped."""
    layers = obj.data.uv_layers
    for layer in sorted(layers, key=lambda each: not each.active_render):
        if (layer.active_render or layer.name == BAKED_MAP) and _is_laid_out(obj, layer, faces):
            return layer.name
    if BAKED_MAP not in layers and layers.new(name=BAKED_MAP) is None:
        raise FormatError(f'"{obj.name}" has no room for another UV map. Remove one')
    layer = layers[BAKED_MAP]
    corners = np.repeat(faces, read(obj.data.polygons, "loop_total", 1, np.intc))
    uvs = read(layer.uv, "vector", 2)
    uvs[corners] = _unwrapped(obj, faces, size)[corners]
    layer.uv.foreach_set("vector", uvs.ravel())
    return BAKED_MAP


def _is_laid_out(obj: Object, layer: bpy.types.MeshUVLoopLayer, faces: Flags) -> bool:
    data = obj.data
    own = faces[read(data.loop_triangle_polygons, "value", 1, np.intc)]
    own &= read(data.loop_triangles, "area", 1) > 0
    corners = read(layer.uv, "vector", 2)[read(data.loop_triangles, "loops", 3, np.intc)[own]]
    points = np.pad(corners, ((0, 0), (0, 0), (0, 1)))
    areas = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])[:, 2]
    if not (np.abs(corners - 0.5) <= 0.5001).all() or not areas.all():
        return False
    triangles = np.arange(corners.size // 2).reshape(-1, 3).tolist()
    tree = BVHTree.FromPolygons(points.reshape(-1, 3).tolist(), triangles)
    middles = points.mean(axis=1).tolist()
    return all(len(tree.find_nearest_range(middle, 1e-6)) <= 1 for middle in middles)


def _unwrapped(obj: Object, faces: Flags, size: int) -> Floats:
    """On a copy, which leaves the user's selection alone."""
    with Stage() as stage:
        copy = stage.copy(obj)
        data = copy.data
        data.uv_layers.active = data.uv_layers[BAKED_MAP]
        data.uv_layers.active.pin.foreach_set(
            "value", np.zeros(len(data.uv_layers.active.pin), bool)
        )
        for elements in (data.vertices, data.edges, data.polygons):
            for flag in ("hide", "select"):
                elements.foreach_set(flag, np.zeros(len(elements), bool))
        data.polygons.foreach_set("select", faces)
        stage.scene.tool_settings.mesh_select_mode = False, False, True
        with working_on(copy, stage):
            bpy.ops.object.mode_set(mode="EDIT")
            try:
                bpy.ops.uv.smart_project(island_margin=8 / size, margin_method="FRACTION")
            finally:
                bpy.ops.object.mode_set(mode="OBJECT")
        return read(data.uv_layers[BAKED_MAP].uv, "vector", 2)


def working_on(obj: Object, stage: Stage) -> Any:
    """A context in which operators see only this object of the stage."""
    layer = stage.scene.view_layers[0]
    layer.update()
    layer.objects.active = obj
    obj.select_set(True, view_layer=layer)
    return bpy.context.temp_override(
        scene=stage.scene,
        view_layer=layer,
        object=obj,
        active_object=obj,
        edit_object=obj,
        selected_objects=[obj],
        selected_editable_objects=[obj],
    )
