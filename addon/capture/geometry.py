"""An object's shape at rest, with its modifiers applied and its shape keys kept."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils.kdtree import KDTree

from ...core.report import Report
from ...core.scene import Floats, Mesh, Morph
from .mesh import (
    corner_normals,
    corner_vertices,
    positions_of,
    read_shape_keys,
    read_skin,
    read_surface,
)
from .temporary_scene import Stage

SIMULATIONS = {"CLOTH", "SOFT_BODY", "COLLISION", "PARTICLE_SYSTEM", "FLUID", "DYNAMIC_PAINT"}


def changes_shape(modifier: Any) -> bool:
    kind = modifier.type
    return modifier.show_viewport and kind != "ARMATURE" and kind not in SIMULATIONS


def is_plain(obj: Object) -> bool:
    """Whether the object's mesh data is its shape as it stands."""
    return (
        obj.type == "MESH"
        and not obj.data.is_editmode
        and not any(map(changes_shape, obj.modifiers))
    )


def capture_geometry(
    obj: Object, bones: Mapping[str, int], report: Report
) -> tuple[Mesh, list[Any]]:
    """The mesh in Blender's units, with the weights of `bones`, and its slots' materials."""
    if is_plain(obj):
        data = obj.data
        basis, morphs = read_shape_keys(obj, data) if data.shape_keys else (None, [])
        # Blender shows the Basis, but takes normals from vertices that a script can leave behind.
        if basis is None or np.array_equal(basis, positions_of(data)):
            return _mesh(obj, data, bones, morphs), [slot.material for slot in obj.material_slots]
    with Stage() as stage:
        return _evaluated(stage, obj, bones, report)


def completed(obj: Object, given: Mesh) -> Mesh:
    """What import has just given to the object, with what Blender rounds read back."""
    data = obj.data
    normals = None if given.normals is None else corner_normals(data)
    morphs = read_shape_keys(obj, data)[1] if data.shape_keys else []
    return replace(given, normals=normals, morphs=morphs)


def _mesh(obj: Object, data: bpy.types.Mesh, bones: Mapping[str, int], morphs: list[Morph]) -> Mesh:
    mesh = read_surface(data)
    mesh.morphs = morphs
    if bones:
        mesh.skin = read_skin(data, [bones.get(group.name, 0) for group in obj.vertex_groups])
    return mesh


def _evaluated(
    stage: Stage, obj: Object, bones: Mapping[str, int], report: Report
) -> tuple[Mesh, list[Any]]:
    copy = stage.copy(obj)
    copy.animation_data_clear()
    if copy.parent_type == "ARMATURE":
        copy.parent_type = "OBJECT"
    for modifier in [each for each in copy.modifiers if not changes_shape(each)]:
        copy.modifiers.remove(modifier)
    if copy.modifiers:
        report.note(f'"{obj.name}": applied {", ".join(copy.modifiers.keys())}', obj.name)
    basis, morphs = read_shape_keys(copy, copy.data) if obj.type == "MESH" else (None, [])
    if basis is not None:
        copy.shape_key_clear()

    def shaped(positions: Floats | None) -> tuple[Object, bpy.types.Mesh]:
        if positions is not None and len(positions):
            copy.data.attributes["position"].data.foreach_set("vector", positions.ravel())
            copy.data.update()
        graph = stage.evaluate()
        evaluated = copy.evaluated_get(graph)
        return evaluated, evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=graph)

    evaluated, data = shaped(basis)
    if data is None:
        return Mesh(np.zeros((0, 3)), np.zeros((0, 3), np.int32), in_file_order=False), []
    mesh = _mesh(evaluated, data, bones, [])
    materials = [slot.material and slot.material.original for slot in evaluated.material_slots]
    if basis is None or not copy.modifiers:
        mesh.morphs = morphs
        return mesh, materials
    corners = corner_vertices(data)
    for morph in morphs:
        data = shaped(basis + morph.offsets)[1]
        if len(data.vertices) == len(mesh.positions) and np.array_equal(
            corners, corner_vertices(data)
        ):
            offsets = positions_of(data) - mesh.positions
        else:
            offsets = morph.offsets[nearest_points(basis, mesh.positions)]
            report.warn(
                f'The modifiers of "{obj.name}" make other faces for the shape key "{morph.name}", '
                "so each new vertex follows the nearest old one",
                obj.name,
            )
        mesh.morphs.append(Morph(morph.name, offsets))
    return mesh, materials


def nearest_points(points: Floats, queries: Floats) -> list[int]:
    tree = KDTree(len(points))
    for index, point in enumerate(points.tolist()):
        tree.insert(point, index)
    tree.balance()
    return [tree.find(query)[1] for query in queries.tolist()]
