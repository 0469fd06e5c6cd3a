"""Mesh data as arrays."""

from collections.abc import Sequence
from typing import Any

import bmesh
import bpy
import numpy as np

from ...core.scene import Floats, Ints, Mesh, Morph, Skin
from ...core.scene.colours import to_srgb
from ..stored.materials import BAKED_FROM
from .shader import ShaderReader


def read(items: Any, name: str, width: int, dtype: Any = np.float32) -> Floats:
    """Hundreds of times faster in the property's own C type: `intc`, or `uintc` if it is unsigned.

    On Windows, numpy 1's `int32` is a C long.
    """
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def flip_v(uv: Floats) -> None:
    """In place. The games' v runs downwards, and Blender's upwards."""
    uv[:, 1] = 1 - uv[:, 1]


def corner_normals(data: bpy.types.Mesh) -> Floats:
    return read(data.corner_normals, "vector", 3)


def positions_of(data: bpy.types.Mesh) -> Floats:
    if not data.vertices:
        return np.zeros((0, 3), np.float32)
    return read(data.attributes["position"].data, "vector", 3)


def corner_vertices(data: bpy.types.Mesh) -> Ints:
    if not data.loops:
        return np.zeros(0, np.int32)
    return read(data.attributes[".corner_vert"].data, "value", 1, np.intc)


def read_surface(data: bpy.types.Mesh) -> Mesh:
    """Triangles with their corner and face values, in Blender's units."""
    vertex = corner_vertices(data)
    corners: Any = slice(None)
    faces: Any = slice(None)
    if len(vertex) != 3 * len(data.polygons):
        corners = read(data.loop_triangles, "loops", 3, np.uintc).ravel()
        faces = read(data.loop_triangle_polygons, "value", 1, np.intc)
    mesh = Mesh(positions_of(data), vertex[corners].reshape(-1, 3), in_file_order=False)
    if not len(vertex):
        return mesh
    mesh.normals = corner_normals(data)[corners]
    mesh.custom_normals = data.has_custom_normals
    for index, layer in enumerate(data.uv_layers):
        uv = read(layer.uv, "vector", 2)[corners]
        flip_v(uv)
        mesh.uvs.append(uv)
        mesh.uv_maps += (layer.name,)
        if layer.active_render:
            mesh.render_uv_set = index
    attributes = data.attributes
    if slots := attributes.get("material_index"):
        mesh.face_slots = read(slots.data, "value", 1, np.intc)[faces]
    if sharp := attributes.get("sharp_face"):
        mesh.flat = read(sharp.data, "value", 1, bool)[faces]
    # Bake for Game has put into the texture what the colours did.
    baked = (
        [bool(each and BAKED_FROM in each) for each in data.materials]
        if data.color_attributes
        else [True]
    )
    if not baked or not all(baked):
        mesh.colours = to_srgb(_drawn_colours(data, mesh, corners))
        if any(baked):
            mesh.colours[np.repeat(np.take(baked, mesh.slots(), mode="clip"), 3)] = 1
    return mesh


def _drawn_colours(data: bpy.types.Mesh, mesh: Mesh, corners: Any) -> Floats:
    """From the attribute that each face's material names, or else the one that renders."""

    def of_corners(layer: Any) -> Floats:
        values = read(layer.data, "color", 4)
        return values[mesh.triangles.ravel() if layer.domain == "POINT" else corners]

    layers = data.color_attributes
    colours = of_corners(layers.get(layers.default_color_name) or layers[0])
    for slot, material in enumerate(data.materials if len(layers) > 1 else ()):
        name = ShaderReader(material.original).surface.paint.attribute if material else None
        if name and name in layers:
            own = np.repeat(mesh.slots() == slot, 3)
            colours[own] = of_corners(layers[name])[own]
    return colours


def read_groups(data: bpy.types.Mesh) -> tuple[Ints, Ints, Floats]:
    """Vertices, groups and weights, with one entry a membership. Blender has no bulk access."""
    mesh = bmesh.new()
    mesh.from_mesh(data, face_normals=False, vertex_normals=False)
    layer = mesh.verts.layers.deform.active
    groups: list[int] = []
    weights: list[float] = []
    ends = []
    for vertex in mesh.verts if layer else ():
        memberships = vertex[layer]
        groups += memberships.keys()
        weights += memberships.values()
        ends.append(len(groups))
    mesh.free()
    vertices = np.repeat(np.arange(len(ends)), np.diff(np.array(ends, np.intp), prepend=0))
    return vertices, np.fromiter(groups, np.intp), np.fromiter(weights, np.float64)


def read_skin(data: bpy.types.Mesh, bone_of_group: Sequence[int]) -> Skin:
    vertices, groups, weights = read_groups(data)
    bones = np.array([*bone_of_group, 0], np.int32)[np.minimum(groups, len(bone_of_group))]
    used = bones != 0
    return Skin.from_influences(vertices[used], bones[used], weights[used], len(data.vertices))


def read_shape_keys(obj: bpy.types.Object, data: bpy.types.Mesh) -> tuple[Floats, list[Morph]]:
    """The Basis, and each other key as the offsets that it adds at full value."""
    if not data.shape_keys:
        return positions_of(data), []
    blocks = data.shape_keys.key_blocks
    shapes = {key.name: read(key.points, "co", 3) for key in blocks}
    groups = read_groups(data) if any(key.vertex_group for key in blocks) else None
    morphs = []
    for key in blocks[1:]:
        offsets = shapes[key.name] - shapes[key.relative_key.name]
        if groups and (mask := obj.vertex_groups.get(key.vertex_group)):
            vertices, group, weights = groups
            inside = group == mask.index
            offsets *= np.bincount(vertices[inside], weights[inside], len(offsets))[:, None]
        morphs.append(Morph(key.name, offsets))
    return shapes[blocks[0].name], morphs
