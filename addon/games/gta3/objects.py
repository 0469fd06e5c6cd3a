"""GTA III's components and collision shapes among Blender's objects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import bmesh
import bpy
from bpy.types import Material, Object

from ....core.context import Context
from ....core.gta3 import GAME
from ....core.gta3.properties import AUTOMATIC, COLLISION, MODEL, PART, PIECE, SURFACE, ZONE
from ....core.gta3.shapes import Surface
from ...blender.objects import selected_objects
from ...blender.transaction import Transaction
from ...blender.versions import shader_nodes
from ...build.images import Images
from ...build.material import build_material
from ...capture.scene import node_kind
from ...stored.names import without_suffix


def is_shape(obj: Object) -> bool:
    """Whether it is collision, or could be turned into that."""
    return (obj.type == "MESH" and use_of(obj) not in (MODEL, ZONE)) or node_kind(obj) == "sphere"


def is_collision(obj: Object) -> bool:
    """Whether a surface can be set without painting over a visible model's textures."""
    if not is_shape(obj) or use_of(obj) != AUTOMATIC:
        return is_shape(obj) and use_of(obj) == COLLISION
    trees = (shader_nodes(slot.material) for slot in obj.material_slots if slot.material)
    return not any(node.type == "TEX_IMAGE" for tree in trees if tree for node in tree.nodes)


def is_component(obj: Object) -> bool:
    return node_kind(obj) in ("empty", "armature") or use_of(obj) == MODEL


def use_of(obj: Object) -> int:
    return int(getattr(obj.oldbones, PART.key))


def component_of(obj: Object) -> Object:
    """The nearest one at or above it. Without one, the topmost shape is its own component."""
    while obj.parent is not None and not is_component(obj):
        obj = obj.parent
    return obj


def selection(context: Any) -> list[Object]:
    """The selected objects, the active one first."""
    active = context.view_layer.objects.active
    return sorted(selected_objects(), key=lambda obj: obj != active)


def selected_components(context: Any) -> list[Object]:
    """A click in the viewport lands on a shape, which then stands for its component."""
    chosen = (obj for obj in selection(context) if obj.type in ("EMPTY", "MESH", "LIGHT"))
    return list(dict.fromkeys(map(component_of, chosen)))


def members_by_component(context: Any) -> dict[Object, list[Object]]:
    """Its meshes, spheres and lights, in one pass: `Object.children` searches the whole file."""
    members = defaultdict(list)
    for obj in context.scene.objects:
        if obj.type in ("MESH", "LIGHT") or is_shape(obj):
            members[component_of(obj)].append(obj)
    return members


def stored_surface(holder: Object | Material | None) -> Surface:
    if holder is None:
        return Surface()
    return Surface(getattr(holder.oldbones, SURFACE.key), getattr(holder.oldbones, PIECE.key))


def shown_surface(shape: Object) -> Surface:
    return stored_surface(shape.active_material if shape.type == "MESH" else shape)


def surface_material(surface: Surface) -> Material:
    """The material of that surface and piece, which is made if the file has none."""
    wanted = surface.material(0)
    for material in bpy.data.materials:
        if without_suffix(material.name) == wanted.name and stored_surface(material) == surface:
            return material
    with Transaction() as transaction:
        return build_material(wanted, Images(GAME, Context(Path()), transaction))


def paint(shapes: Iterable[Object], **change: int) -> None:
    """Set the `type` or `piece` of shapes; in Edit Mode, of their selected faces."""
    materials: dict[Surface, Material] = {}

    def repainted(material: Material | None) -> Material:
        surface = stored_surface(material)._replace(**change)
        if surface not in materials:
            materials[surface] = surface_material(surface)
        return materials[surface]

    for shape in shapes:
        if shape.type != "MESH":
            for key, value in stored_surface(shape)._replace(**change).properties.items():
                setattr(shape.oldbones, key, value)
            shape.update_tag()
            continue
        if not shape.material_slots:
            shape.data.materials.append(surface_material(Surface()))
        if shape.mode != "EDIT":
            for slot in shape.material_slots:
                slot.material = repainted(slot.material)
            continue
        for face in _selected_faces(shape):
            old = shape.material_slots[min(face.material_index, len(shape.material_slots) - 1)]
            slot = _slot(shape, repainted(old.material))
            face.material_index = shape.active_material_index = slot


def _selected_faces(shape: Object) -> Iterator[Any]:
    mesh = bmesh.from_edit_mesh(shape.data)
    yield from [face for face in mesh.faces if face.select]
    bmesh.update_edit_mesh(shape.data, loop_triangles=False, destructive=False)


def _slot(shape: Object, material: Material) -> int:
    held = [slot.material for slot in shape.material_slots]
    if material in held:
        return held.index(material)
    shape.data.materials.append(material)
    return len(held)
