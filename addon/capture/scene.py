"""Objects as a Scene."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import bpy
import numpy as np
from bpy.types import FCurve, Object, Text

from ...core.errors import FormatError
from ...core.report import Report
from ...core.scene import Animation, Curve, Floats, Ints, Mesh, Morph, Node, NodeKind, Scene, Skin
from ...core.scene.limits import MAX_NODES
from ...core.scene.transforms import IDENTITY, affine, in_units
from ...core.scene.tree import MAX_DEPTH
from ...core.scene.uvs import bind_uv_maps
from ..animation.clips import Clip
from ..animation.placement import Placement
from ..blender.lights import reach_of
from ..blender.objects import SHAPED_TYPES, armature_of
from ..scope import instanced_scope
from ..stored.declared import declared, read_values
from ..stored.names import file_name
from .animation import KeyReader
from .armature import capture_bones
from .baking import bake
from .geometry import capture_geometry, completed, is_plain
from .instances import may_scatter, scattered
from .material import capture_material
from .transform import parent_world, standing


class Capture:
    """Reads the nodes at once, and meshes and animations when they are asked for.

    Parts are numbered -1, -2, ..., and those that came from `record` have their id as `origin`.
    """

    def __init__(
        self,
        objects: Sequence[Object],
        record: Text | None,
        scale: float,
        report: Report,
        unseen: Iterable[Object] = (),
    ) -> None:
        """The `unseen` among the objects become empties."""
        self.record = record
        self.scale = scale
        self.report = report
        self.skeleton = Scene()
        """The nodes without their meshes, and without the instances that modifiers make."""
        self.placements: dict[int, Placement] = {}
        self._bones: dict[int, dict[str, int]] = {}
        """For a skinned node, the ids of the bones that deform it, by name."""
        self._material_ids: dict[Any, int] = {}
        self._meshes: dict[Any, Mesh] = {}
        self._add_nodes(objects, set(unseen), ())
        self._keys = KeyReader(self.placements, scale)

    @cached_property
    def objects(self) -> list[Object]:
        """With those of instanced collections."""
        return list(dict.fromkeys(placement.object for placement in self.placements.values()))

    def _origin(self, stored: Any) -> int:
        return stored.id if self.record is not None and stored.source == self.record else 0

    def _add_nodes(
        self, objects: Sequence[Object], unseen: set[Object], instancers: tuple[Node, ...]
    ) -> None:
        """`instancers` are the collection instances that these are in, the innermost last."""
        ids: dict[tuple[Object | None, str], int] = {}
        bones: dict[Object | None, dict[str, int]] = {}
        root, shift = 0, IDENTITY
        if instancers:
            root = instancers[-1].id
            collection = self.placements[root].object.instance_collection
            shift = affine(np.eye(3), -np.array(collection.instance_offset))
        for obj in _parents_first(objects):
            _flush_edits(obj)
            holder, bone, offset, matrix = stands = standing(obj)
            parent, outer = ids.get((holder, bone.name if bone else ""), root), None
            if parent == root and (holder or instancers):
                above = shift @ parent_world(stands)
                matrix, offset, outer = above @ matrix, above @ offset, self._scaled(above)
            node = self._object_node(obj, -1 - len(self.placements), parent, matrix)
            pairs = [(node, Placement(obj, "", self._scaled(offset), outer=outer))]
            if instancers:
                node.instance_of = obj.name
            else:
                node.origin = self._origin(obj.oldbones)
            if node.kind == "armature":
                pairs += capture_bones(
                    obj, node.id, node.id - 1, self.scale, marked=bool(node.origin)
                )
                bones[obj] = {at.bone: each.id for each, at in pairs if at.bone and each.deforms}
            for each, placement in pairs:
                ids[obj, placement.bone] = self.skeleton.add(each).id
                self.placements[each.id] = placement
            if obj in unseen:
                node.kind = "armature" if node.kind == "armature" else "empty"
            elif not node.origin:
                node.hidden = not instancers and (obj.hide_viewport or obj.hide_get())
            if obj.instance_type == "COLLECTION" and obj.instance_collection and obj not in unseen:
                self._add_collection((*instancers, node))
        for obj in objects if bones else ():
            self._bones[ids[obj, ""]] = bones.get(armature_of(obj), {})

    def _add_collection(self, instancers: tuple[Node, ...]) -> None:
        *above, obj = (self.placements[node.id].object for node in instancers)
        if len(self.placements) > MAX_NODES:
            raise FormatError(f'"{obj.name}" takes the instances past {MAX_NODES:,} objects')
        if obj not in above:
            instancers[-1].instancer = True
            scope = instanced_scope(obj.instance_collection)
            scope.report_unseen(self.report)
            self._add_nodes(scope.objects, set(scope.unseen), instancers)

    def _scaled(self, matrix: Floats) -> Floats:
        return matrix if matrix is IDENTITY or self.scale == 1 else in_units(matrix, 1 / self.scale)

    def _object_node(self, obj: Object, id: int, parent: int, matrix: Floats) -> Node:
        node = Node(
            id, file_name(obj), node_kind(obj), parent, self._scaled(matrix), label=obj.name
        )
        node.properties = read_values(obj.oldbones, declared("node"))
        is_users_empty = obj.type == "EMPTY" and not obj.oldbones.id
        if node.kind == "sphere" or is_users_empty:
            node.radius = obj.empty_display_size / self.scale
        elif node.kind == "light":
            node.colour, node.radius = obj.data.color[:], reach_of(obj.data) / self.scale
        return node

    def model(self, given: Mapping[Object, Mesh] | None = None) -> Scene:
        """The nodes with meshes and materials. `given` is what import has just given to objects."""
        scene = Scene()
        self._material_ids, self._meshes = {None: 0}, {}
        shaped = []
        for node in self.skeleton.nodes.values():
            if node.kind in ("mesh", "box"):
                obj, bones = self.placements[node.id].object, self._bones.get(node.id, {})
                mesh = self._mesh(scene, obj, bones, given[obj] if given else None)
                shaped.append(node := replace(node, mesh=mesh))
            elif node.kind == "particles":
                node = replace(node, mesh=self._particles(scene, self.placements[node.id].object))
            scene.add(node)
        for node in shaped if not given else ():
            if may_scatter(obj := self.placements[node.id].object):
                self._add_scattered(scene, node, obj)
        bind_uv_maps(scene)
        return scene

    def _mesh(self, scene: Scene, obj: Object, bones: dict[str, int], given: Mesh | None) -> Mesh:
        used = [slot.material for slot in obj.material_slots]
        skeleton = next(iter(bones.values()), 0)
        key = given or ((obj.data, skeleton, *used) if is_plain(obj) else (obj, skeleton))
        if key not in self._meshes:
            if given:
                mesh = self._built(obj, given, skinned=bool(bones))
            else:
                mesh, used = capture_geometry(obj, bones, self.report)
                if not np.isfinite(mesh.positions).all():
                    raise FormatError(
                        f'"{obj.name}" has vertices that are nowhere (NaN). Delete them'
                    )
            self._meshes[key] = self._finished(scene, mesh, used)
        return self._meshes[key]

    def _particles(self, scene: Scene, obj: Object) -> Mesh:
        if obj.data.polygons:
            raise FormatError(
                f'"{obj.name}" is a particle system, and cannot have faces. Separate them from it'
            )
        mesh = Mesh(np.zeros((0, 3), np.float32), np.zeros((0, 3), np.int32))
        return self._finished(scene, mesh, [slot.material for slot in obj.material_slots[:1]])

    def _finished(self, scene: Scene, mesh: Mesh, materials: list[Any]) -> Mesh:
        mesh.materials = [self._material_id(scene, material) for material in materials]
        return self._in_file_units(mesh)

    def _material_id(self, scene: Scene, material: Any) -> int:
        if material not in self._material_ids:
            id = self._material_ids[material] = -len(self._material_ids)
            scene.materials[id] = capture_material(material, id, self._origin(material.oldbones))
        return self._material_ids[material]

    def _add_scattered(self, scene: Scene, instancer: Node, obj: Object) -> None:
        first = -1 - len(scene.nodes)
        instances = scattered(obj, partial(self._finished, scene))
        for index, (source, name, above, matrix, mesh) in enumerate(instances):
            parent = instancer.id if above is None else first - above
            if source is None:
                node = Node(
                    first - index, instancer.name, "mesh", parent, self._scaled(matrix), label=name
                )
            else:
                node = self._object_node(source, first - index, parent, matrix)
            if node.kind in ("mesh", "box"):
                node.mesh = mesh or self._mesh(scene, source, {}, None)
            elif node.kind == "particles":
                node.mesh = self._particles(scene, source)
            node.instance_of = name
            scene.add(node)
        instancer.instancer = bool(instances)
        is_bare = instancer.mesh is not None and not len(instancer.mesh.triangles)
        if instances and (is_bare or (obj.is_instancer and not obj.show_instancer_for_render)):
            instancer.kind, instancer.mesh = "empty", None

    @cached_property
    def _ids_by_origin(self) -> tuple[Ints, Ints]:
        pairs = [(node.origin, node.id) for node in self.skeleton.nodes.values() if node.origin]
        origins, ids = np.array(sorted([(0, 0), *pairs]), np.int32).T
        return origins.copy(), ids.copy()

    def _built(self, obj: Object, given: Mesh, *, skinned: bool) -> Mesh:
        mesh = completed(obj, given)
        if given.skin and skinned:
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
        """`scene` with the keys of these clips. Those from `record` have their id as `origin`."""
        animations, materials = {}, self._material_ids if scene.materials else {}
        for index, clip in enumerate(clips, 1):
            animation = animations[-index] = self._keys.animation(
                clip, -index, materials, given or {}
            )
            animation.origin = clip.id if record is not None and clip.record == record else 0
        return replace(scene, animations=animations)

    def add_unkeyed(self, animation: Animation, clip: Clip) -> bool:
        """Add the user's pose and what constraints, drivers and NLA do. Says if there was any."""
        held = self._keys.held_pose(animation)
        keyed = animation.tracks
        animation.tracks = keyed | held
        if baked := bake(animation, clip, self.skeleton, self.placements, self.scale):
            self.report.note(f'"{clip.name}": baked the motion of {", ".join(baked)}')
        return animation.tracks != keyed


def _flush_edits(obj: Object) -> None:
    if (mode := obj.mode) == "EDIT":
        obj.update_from_editmode()
    elif mode == "SCULPT":
        # Dyntopo and Multires keep the strokes to themselves until then.
        bpy.ops.ed.flush_edits()


def node_kind(obj: Object) -> NodeKind:
    stored = obj.oldbones
    if stored.shows_sprites:
        return "sprites"
    if stored.shows_particles:
        return "particles"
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
