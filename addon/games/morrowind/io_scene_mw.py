"""Scenes that were made with the add-on io_scene_mw, read without it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Armature, Object

from ....core.morrowind import GAME
from ....core.morrowind.keywords import EDITOR_MARKER, SHADOWS
from ....core.morrowind.properties import FLAGS, HIDDEN, NOTE, NOTES, TYPE
from ....core.scene import Animation, Floats, Material, Mesh, Node, Scene
from ...blender.versions import unregistered_group
from .io_scene_mw_materials import (
    SHADER,
    read_material,
    read_tracks,
    shader_of,
    uses_vertex_colours,
)

_BIPED_AXES = np.array([(0.0, 1, 0), (-1, 0, 0), (0, 0, 1)])
_OTHER_AXES = np.array([(-1.0, 0, 0), (0, 0, -1), (0, -1, 0)])
_COLLISION = "RootCollisionNode"
_LINE_BREAK = "; "


def _is_theirs(obj: Object) -> bool:
    """What the user added by hand has no mark of its own, but the .blend has the shader."""
    if obj.oldbones.source or obj.oldbones.shows_particles:
        return False
    return SHADER in bpy.data.node_groups or unregistered_group(obj, "mw") is not None


def _flags(holder: Any) -> int | None:
    return (unregistered_group(holder, "mw") or {}).get("object_flags")


class _Reader:
    game = GAME

    def scale(self, objects: Sequence[Object]) -> float:
        """Import gave every object that display size, and on a mesh nobody sees it to change it."""
        sizes = Counter(
            obj.empty_display_size
            for obj in objects
            if obj.type == "MESH" and _is_theirs(obj) and _flags(obj) is not None
            if obj.empty_display_size != 1 or obj.name.startswith("Tri ")
        )
        return float(f"{max(sizes, key=sizes.__getitem__, default=0):.6g}")

    def exports(self, obj: Object) -> bool:
        return _is_theirs(obj) and obj.visible_get()

    def bone_axes(self, armature: Armature) -> Mapping[str, Floats]:
        if not any(_is_theirs(obj) for obj in bpy.data.objects if obj.data == armature):
            return {}
        names = armature.bones.keys()
        return {name: _BIPED_AXES if "Bip01" in name else _OTHER_AXES for name in names}

    def reads(self, material: bpy.types.Material) -> bool:
        return shader_of(material) is not None

    def material(self, source: bpy.types.Material, id: int) -> Material:
        return read_material(source, id)

    def adapt(self, scene: Scene, objects: Mapping[int, Object]) -> None:
        theirs = {id: obj for id, obj in objects.items() if _is_theirs(obj)}
        colliding: set[int] = set()
        wires = defaultdict(list)
        for id, obj in theirs.items():
            node = scene.nodes[id] = replace(scene.nodes[id])
            holder = obj.pose.bones.get(node.label) if node.kind == "bone" and obj.pose else obj
            node.properties = _settings(node, holder and _flags(holder)) | node.properties
            if node.parent in colliding or TYPE.of(node.properties) == _COLLISION:
                colliding.add(id)
            if node.mesh and id in colliding:
                node.mesh = _bare(node.mesh)
            elif node.mesh:
                node.mesh = _as_drawn(node.mesh, obj)
                for material in filter(None, node.mesh.materials):
                    wires[material].append(obj.display_type == "WIRE")
        for id, users in wires.items():
            scene.materials[id].wireframe |= all(users)

    def moves(self, objects: Sequence[Object]) -> bool:
        if SHADER not in bpy.data.node_groups:
            return False
        materials = {slot.material for obj in objects for slot in obj.material_slots}
        return any(read_tracks(each, 0) for each in materials if self.reads(each))

    def complete(self, animation: Animation, scene: Scene) -> None:
        if SHADER not in bpy.data.node_groups:
            return
        for id, material in scene.materials.items():
            if self.reads(source := bpy.data.materials.get(material.label)):
                animation.material_tracks |= read_tracks(source, id)
        animation.markers = [
            replace(marker, text=line)
            for marker in animation.markers
            for line in ([marker.text] if marker.id else marker.text.split(_LINE_BREAK))
        ]


def _settings(node: Node, flags: int | None) -> dict[str, Any]:
    """What its name and flags stand for."""
    values: dict[str, Any] = {}
    name = node.name.lower()
    if flags is not None:
        values = {FLAGS.key: flags & ~1, HIDDEN.key: bool(flags & 1)}
    if node.kind == "empty" and name.startswith("collision"):
        values |= {TYPE.key: _COLLISION, HIDDEN.key: True}
    elif node.kind == "empty" and node.name.startswith("SWITCH_"):
        values[TYPE.key] = "NiSwitchNode"
    elif node.name == "PickProxy":
        values[TYPE.key] = "NiCollisionSwitch"
    elif node.mesh and name.startswith(SHADOWS):
        values[HIDDEN.key] = True
    elif node.mesh and name.startswith(EDITOR_MARKER):
        values[NOTES.key] = [{NOTE.key: "MRK"}]
    return values


def _bare(mesh: Mesh) -> Mesh:
    return replace(mesh, materials=[], face_slots=None, uvs=[], colours=None, skin=None, morphs=[])


def _as_drawn(mesh: Mesh, obj: Object) -> Mesh:
    """Vertex colours count only where a material uses them."""
    materials = [slot.material for slot in obj.material_slots]
    if mesh.colours is None or not materials:
        return mesh
    is_unused = all(shader_of(each) and not uses_vertex_colours(each) for each in materials)
    return replace(mesh, colours=None) if is_unused else mesh


ADDON_READERS = (_Reader(),)
