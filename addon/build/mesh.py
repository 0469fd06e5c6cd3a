"""Mesh data, shape keys and vertex groups."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...core.scene import Floats, Mesh, Skin
from ...core.scene.arrays import first_occurrence, unit
from ..shader import uv_name
from ..stored.names import shown_name
from .material import COLOUR_ATTRIBUTE

MAX_UV_SETS = 8


def flat(values: Any, dtype: Any = np.float32) -> Floats:
    """`foreach_set` is fast only for a contiguous array of the property's own type."""
    return np.ascontiguousarray(values, dtype).ravel()


def fill_mesh(data: bpy.types.Mesh, mesh: Mesh, scale: float) -> None:
    faces = len(mesh.triangles)
    data.vertices.add(len(mesh.positions))
    data.loops.add(3 * faces)
    data.polygons.add(faces)
    if len(mesh.positions):
        data.attributes["position"].data.foreach_set("vector", _scaled(mesh.positions, scale))
    if not faces:
        return
    data.attributes[".corner_vert"].data.foreach_set("value", flat(mesh.triangles, np.int32))
    data.polygons.foreach_set("loop_start", np.arange(0, 3 * faces, 3, dtype=np.int32))
    data.update(calc_edges=True)
    if mesh.face_slots is not None and mesh.face_slots.any():
        slots = data.attributes.new("material_index", "INT", "FACE")
        slots.data.foreach_set("value", flat(mesh.face_slots, np.int32))
    for index, uv in enumerate(mesh.uvs[:MAX_UV_SETS]):
        upwards = uv.astype(np.float32)
        upwards[:, 1] = 1 - upwards[:, 1]
        data.uv_layers.new(name=uv_name(index), do_init=False).uv.foreach_set(
            "vector", flat(upwards)
        )
    if mesh.colours is not None:
        colours = data.color_attributes.new(COLOUR_ATTRIBUTE, "FLOAT_COLOR", "CORNER")
        colours.data.foreach_set("color", flat(mesh.colours))
        data.color_attributes.active_color_index = data.color_attributes.render_color_index = 0
    if mesh.normals is None:
        data.shade_flat()
    else:
        _set_normals(data, mesh, unit(mesh.normals.astype(np.float32)))


def _scaled(positions: Floats, scale: float) -> Floats:
    return flat(positions.astype(np.float64) * scale)


def _set_normals(data: bpy.types.Mesh, mesh: Mesh, normals: Floats) -> None:
    corners = mesh.triangles.ravel()
    of_vertices = np.zeros((len(mesh.positions), 3), np.float32)
    of_vertices[corners] = normals
    # Blender reads these one number at a time, and there are six times fewer vertices than corners.
    if np.array_equal(of_vertices.take(corners, axis=0), normals):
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


def as_blender_holds(skin: Skin) -> Skin:
    """One weight from 0 to 1 for each bone of a vertex."""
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
