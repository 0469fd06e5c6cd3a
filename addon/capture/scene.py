"""Objects as a Scene."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import bpy
import numpy as np
from bpy.types import FCurve, Object, Text

from ...core.errors import FormatError
from ...core.report import Report
from ...core.scene import Curve, Floats, Ints, Mesh, Morph, Node, NodeKind, Scene, Skin
from ...core.scene.transforms import IDENTITY, in_units
from ...core.scene.tree import MAX_DEPTH
from ..animation.clips import Clip
from ..animation.placement import Placement
from ..blender.lights import reach_of
from ..blender.objects import SHAPED_TYPES, armature_of
from ..stored.declared import declared, read_values
from ..stored.names import file_name
from .animation import KeyReader
from .armature import capture_bones
from .baking import bake
from .geometry import capture_geometry, completed, is_plain
from .material import capture_material
from .transform import parent_world, standing


class Capture:
    """Reads the nodes at once, and meshes and animations when they are asked for.

    Parts are numbered -1, -2, ..., and those that came from `record` have their id as `origin`.
    """

    def __init__(
        self, objects: Sequence[Object], record: Text | None, scale: float, report: Report
    ) -> None:
        self.record = record
        self.scale = scale
        self.report = report
        self.skeleton = Scene()
        """The nodes without their meshes."""
        self.placements: dict[int, Placement] = {}
        self._ids: dict[tuple[Object | None, str], int] = {}
        self._material_ids: dict[Any, int] = {}
        self._add_nodes(_parents_first(objects))
        self._keys = KeyReader(self.placements, scale)

    def _origin(self, stored: Any) -> int:
        return stored.id if self.record is not None and stored.source == self.record else 0

    def _add_nodes(self, objects: list[Object]) -> None:
        for obj in objects:
            if (mode := obj.mode) == "EDIT":
                obj.update_from_editmode()
            elif mode == "SCULPT":
                # Dyntopo and Multires keep the strokes to themselves until then.
                bpy.ops.ed.flush_edits()
            holder, bone, offset, matrix = stands = standing(obj)
            parent = self._ids.get((holder, bone.name if bone else ""), 0)
            if holder and not parent:
                above = parent_world(stands)
                matrix, offset = above @ matrix, above @ offset
            node = self._object_node(obj, parent, self._scaled(matrix))
            self._add(node, Placement(obj, "", self._scaled(offset)))
            if node.kind == "armature":
                marked = bool(node.origin)
                for pair in capture_bones(obj, node.id, node.id - 1, self.scale, marked=marked):
                    self._add(*pair)

    def _scaled(self, matrix: Floats) -> Floats:
        return matrix if matrix is IDENTITY else in_units(matrix, 1 / self.scale)

    def _add(self, node: Node, placement: Placement) -> None:
        self.skeleton.add(node)
        self.placements[node.id] = placement
        self._ids[placement.object, placement.bone] = node.id

    def _object_node(self, obj: Object, parent: int, matrix: Floats) -> Node:
        stored = obj.oldbones
        node = Node(-1 - len(self.placements), file_name(obj), node_kind(obj), parent, matrix)
        node.properties = read_values(stored, declared("node"))
        node.origin, node.label = self._origin(stored), obj.name
        if node.kind == "sphere":
            node.radius = obj.empty_display_size / self.scale
        elif node.kind == "light":
            node.colour, node.radius = obj.data.color[:], reach_of(obj.data) / self.scale
        node.hidden = not node.origin and (obj.hide_viewport or obj.hide_get())
        return node

    def model(self, given: Mapping[Object, Mesh] | None = None) -> Scene:
        """The nodes with meshes and materials. `given` is what import has just given to objects."""
        scene = Scene()
        shared: dict[Any, Mesh] = {}
        materials = self._material_ids = {None: 0}
        for node in self.skeleton.nodes.values():
            if node.kind not in ("mesh", "box"):
                scene.add(node)
                continue
            obj = self.placements[node.id].object
            used = [slot.material for slot in obj.material_slots]
            key = given[obj] if given else _same_for_same_shape(obj, used)
            if key not in shared:
                mesh, used = (self._built(obj, given[obj]), used) if given else self._read(obj)
                for material in used:
                    if material not in materials:
                        id = materials[material] = -len(materials)
                        origin = self._origin(material.oldbones)
                        scene.materials[id] = capture_material(material, id, origin)
                mesh.materials = [materials[material] for material in used]
                shared[key] = self._in_file_units(mesh)
            scene.add(replace(node, mesh=shared[key]))
        return scene

    def _bone_ids(self, obj: Object) -> dict[str, int]:
        """Of the bones that deform the object, by name."""
        return self._deforming_bones.get(armature_of(obj), {})

    @cached_property
    def _deforming_bones(self) -> dict[Object | None, dict[str, int]]:
        bones: dict[Object | None, dict[str, int]] = defaultdict(dict)
        for id, placement in self.placements.items():
            if placement.bone and self.skeleton.nodes[id].deforms:
                bones[placement.object][placement.bone] = id
        return bones

    @cached_property
    def _ids_by_origin(self) -> tuple[Ints, Ints]:
        pairs = [(node.origin, node.id) for node in self.skeleton.nodes.values() if node.origin]
        origins, ids = np.array(sorted([(0, 0), *pairs]), np.int32).T
        return origins.copy(), ids.copy()

    def _read(self, obj: Object) -> tuple[Mesh, list[Any]]:
        mesh, materials = capture_geometry(obj, self._bone_ids(obj), self.report)
        if not np.isfinite(mesh.positions).all():
            raise FormatError(f'"{obj.name}" has vertices that are nowhere (NaN). Delete them')
        return mesh, materials

    def _built(self, obj: Object, given: Mesh) -> Mesh:
        mesh = completed(obj, given)
        if given.skin and self._bone_ids(obj):
            origins, ids = self._ids_by_origin
            mesh.skin = Skin(ids.take(origins.searchsorted(given.skin.bones)), given.skin.weights)
        else:
            mesh.skin = None
        return mesh

    def _in_file_units(self, mesh: Mesh) -> Mesh:
        if self.scale != 1:
            mesh.positions = np.divide(mesh.positions, self.scale, dtype=np.float64)
            mesh.morphs = [
                Morph(morph.name, morph.offsets * np.float32(1 / self.scale))
                for morph in mesh.morphs
            ]
        if mesh.face_slots is not None:
            mesh.face_slots = mesh.face_slots.clip(0, max(len(mesh.materials) - 1, 0))
        return mesh

    def animated(
        self,
        scene: Scene,
        clips: Sequence[Clip],
        record: Text | None,
        given: Mapping[FCurve, Curve] | None = None,
    ) -> Scene:
        """`scene` with these clips. Those that came from `record` have their id as `origin`."""
        animations, materials = {}, self._material_ids if scene.materials else {}
        for index, clip in enumerate(clips, 1):
            animation = animations[-index] = self._keys.animation(
                clip, -index, materials, given or {}
            )
            animation.origin = clip.id if record is not None and clip.record == record else 0
            if baked := bake(animation, clip, self.skeleton, self.placements, self.scale):
                self.report.note(f'"{clip.name}": baked the motion of {", ".join(baked)}')
        return replace(scene, animations=animations)


def _same_for_same_shape(obj: Object, materials: list[Any]) -> Any:
    return (obj.data, armature_of(obj), *materials) if is_plain(obj) else obj


def node_kind(obj: Object) -> NodeKind:
    stored = obj.oldbones
    if stored.shows_sprites:
        return "sprites"
    kind = obj.type
    if kind in SHAPED_TYPES:
        return "box" if stored.is_box else "mesh"
    if kind == "ARMATURE":
        return "armature"
    if obj.type == "LIGHT":
        return "light"
    return "sphere" if kind == "EMPTY" and obj.empty_display_type == "SPHERE" else "empty"


def _parents_first(objects: Sequence[Object]) -> list[Object]:
    members = set(objects)
    ordered: dict[Object, None] = {}
    for obj in objects:
        waiting = []
        ancestor = obj
        while ancestor in members and ancestor not in ordered:
            waiting.append(ancestor)
            ancestor = ancestor.parent
        if len(waiting) > MAX_DEPTH:
            raise FormatError(f'"{obj.name}" has over {MAX_DEPTH} parents above it')
        ordered |= dict.fromkeys(reversed(waiting))
    return list(ordered)
