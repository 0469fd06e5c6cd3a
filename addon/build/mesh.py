"""Mesh data, shape keys and vertex groups."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...core.scene import Floats, Ints, Mesh, Skin
from ...core.scene.arrays import first_occurrence, same_bits, unit
from ...core.scene.colours import to_linear, to_srgb
from ..blender.shader import uv_name
from ..capture.mesh import flip_v
from ..stored.colours import COLOUR_ATTRIBUTE
from ..stored.names import shown_name

MAX_UV_SETS = 8


def flat(values: Any, dtype: Any = np.float32) -> Floats:
    """`foreach_set` is fast only for a contiguous array of the property's own type."""
    return np.ascontiguousarray(values, dtype).ravel()


def fill_mesh(data: bpy.types.Mesh, mesh: Mesh, scale: float) -> Mesh:
    """Returns what a capture would now read, but for the normals and shape keys."""
    given = Mesh(
        _scaled(mesh.positions, scale).reshape(-1, 3),
        np.ascontiguousarray(mesh.triangles, np.intc),
        skin=mesh.skin and _one_weight_a_bone(mesh.skin),
        in_file_order=False,
        weld=mesh.weld,
    )
    if len(given.positions):
        data.vertices.add(len(given.positions))
        data.attributes["position"].data.foreach_set("vector", given.positions.ravel())
    if len(given.triangles):
        _add_faces(data, given.triangles)
        _add_surface(data, mesh, given)
    return given


def _add_faces(data: bpy.types.Mesh, triangles: Ints) -> None:
    data.loops.add(triangles.size)
    data.attributes[".corner_vert"].data.foreach_set("value", triangles.ravel())
    faces = data.polygons
    faces.add(len(triangles))
    faces.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.uintc))
    data.update(calc_edges=True)


def _add_surface(data: bpy.types.Mesh, mesh: Mesh, given: Mesh) -> None:
    new_attribute = data.attributes.new
    if mesh.face_slots is not None and np.count_nonzero(mesh.face_slots):
        given.face_slots = flat(mesh.face_slots, np.intc)
        new_attribute("material_index", "INT", "FACE").data.foreach_set("value", given.face_slots)
    for index, uv in enumerate(mesh.uvs[:MAX_UV_SETS]):
        values = uv.astype(np.float32, order="C")
        flip_v(values)
        layer = data.uv_layers.new(name=uv_name(index), do_init=False)
        layer.uv.foreach_set("vector", values.ravel())
        # There and back does not give the same bits.
        flip_v(values)
        given.uvs.append(values)
    if mesh.colours is not None:
        linear = to_linear(np.ascontiguousarray(mesh.colours, np.float32))
        given.colours = to_srgb(linear)
        layers = data.color_attributes
        layer = layers.new(COLOUR_ATTRIBUTE, "FLOAT_COLOR", "CORNER")
        layer.data.foreach_set("color", linear.ravel())
        layers.active_color_index = layers.render_color_index = 0
    if mesh.normals is None:
        # `shade_flat` is a Python loop over the faces.
        given.flat = np.ones(len(mesh.triangles), bool)
        new_attribute("sharp_face", "BOOLEAN", "FACE").data.foreach_set("value", given.flat)
    else:
        given.normals = unit(mesh.normals.astype(np.float32, copy=False))
        _set_normals(data, mesh, given.normals)


def _scaled(positions: Floats, scale: float) -> Floats:
    return flat(positions if scale == 1 else positions.astype(np.float64) * scale)


def _set_normals(data: bpy.types.Mesh, mesh: Mesh, normals: Floats) -> None:
    corners = mesh.triangles.ravel()
    a_corner = np.zeros(len(mesh.positions), np.intp)
    a_corner[corners] = np.arange(len(corners))
    of_vertices = normals.take(a_corner, axis=0)
    # Blender reads these one number at a time, and there are six times fewer vertices than corners.
    if same_bits(of_vertices.take(corners, axis=0), normals):
        data.normals_split_custom_set_from_vertices(of_vertices.tolist())
    else:
        data.normals_split_custom_set(normals.tolist())


def add_shape_keys(obj: Object, mesh: Mesh, scale: float) -> None:
    obj.shape_key_add(name="Basis", from_mix=False)
    positions = mesh.positions.astype(np.float64)
    for morph in mesh.morphs:
        key = obj.shape_key_add(name=shown_name(morph.name, "Morph"), from_mix=False)
        key.points.foreach_set("co", _scaled(positions + morph.offsets, scale))
        key.value = 0


def _one_weight_a_bone(skin: Skin) -> Skin:
    """A vertex group holds one weight a vertex, from 0 to 1."""
    vertices, bones, weights = skin.influences()
    first = first_occurrence(vertices.astype(np.int64) << 32 | bones.astype(np.uint32))
    kept = first == np.arange(len(first))
    summed = np.clip(np.bincount(first, weights, len(first))[kept], 0, 1)
    return Skin.from_influences(vertices[kept], bones[kept], summed, len(skin.bones))


def add_weights(obj: Object, skin: Skin, bone_names: Mapping[int, str]) -> None:
    vertices, bones, weights = skin.influences()
    if not len(bones):
        return
    order = np.lexsort((weights, bones))
    bones, weights = bones[order], weights[order]
    new_run = np.append(True, (bones[1:] != bones[:-1]) | (weights[1:] != weights[:-1]))
    starts = np.flatnonzero(new_run)
    add = {id: obj.vertex_groups.new(name=bone_names[id]).add for id in np.unique(bones).tolist()}
    indices = vertices[order].tolist()
    ends = [*starts[1:].tolist(), len(indices)]
    runs = zip(bones[starts].tolist(), weights[starts].tolist(), starts.tolist(), ends, strict=True)
    for bone, weight, start, end in runs:
        add[bone](indices[start:end], weight, "REPLACE")
