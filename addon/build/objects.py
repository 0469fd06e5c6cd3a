"""A Scene's nodes as the objects of a collection."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable

import bpy
import numpy as np
from bpy.types import Collection, Light, Object, Text
from mathutils import Matrix

from ...core.scene import Floats, Mesh, Node, Scene
from ...core.scene.arrays import LARGEST, finite, rows_differ
from ...core.scene.transforms import IDENTITY, compose, decompose, in_units, inverse, is_sheared
from ...core.scene.welding import shown_meshes
from ..blender.lights import new_light
from ..capture.armature import tail_to_node
from ..stored.declared import declared, write_values
from ..stored.names import remember, shown_name
from .armature import build_bones
from .collections import build_collections
from .images import Images
from .material import MaterialBuilder
from .mesh import add_shape_keys, add_weights, fill_mesh
from .particles import new_particle_object, show_particles
from .sprites import ensure_camera, new_sprite_object, show_sprites

_EMPTY_SIZE = 0.1
_LAST_OBJECTS = 500


def _in_quickest_order(by_name: list[Node]) -> list[Node]:
    """A tenth off the import of a large map.

    Blender keeps its objects sorted. To place a new one, it steps 512 back and compares names from
    there on. So the last ones are made first, and each of the others belongs where that starts.
    """
    names = [node.name.lower() for node in by_name]
    # Equal names stay together and in order, so that the later ones get the suffixes.
    cut = bisect_right(names, names[-_LAST_OBJECTS]) if len(names) > _LAST_OBJECTS else len(names)
    return by_name[cut:] + by_name[:cut]


class ObjectBuilder:
    def __init__(
        self, scene: Scene, record: Text | None, images: Images, scale: float, *, weld: bool = True
    ) -> None:
        self.scene = scene
        self.record = record
        self.images = images
        self.scale = scale
        self.weld = weld
        self.objects: dict[int, Object] = {}
        self.given: dict[Object, Mesh] = {}
        """What each mesh object was given, as `fill_mesh` returns it."""
        self._bones: dict[int, str] = {}
        self._armatures: dict[int, int] = {}
        self._meshes: dict[Mesh, tuple[bpy.types.Mesh, Mesh, Mesh]] = {}
        self._lights: dict[Hashable, Light] = {}
        self._materials: dict[int, bpy.types.Material | None] = {0: None}
        self._material_builder = MaterialBuilder(images)

    def build(self, collection: Collection) -> None:
        nodes = [node for node in self.scene.nodes.values() if node.kind != "bone"]
        # Armatures first: Edit Mode evaluates the whole scene, so it should still be small.
        self._build_armatures(collection)
        new = [node for node in nodes if node.id not in self.objects]
        by_name = sorted(new, key=lambda node: node.name.lower())
        # Meshes before objects: giving a mesh a material visits every object of the file.
        self._build_meshes(by_name)
        made = {node.id: self._object(node) for node in _in_quickest_order(by_name)}
        collections = build_collections(self.scene, collection, self.images.transaction)
        for node in new:
            self.objects[node.id] = made[node.id]
            collections[node.collection].objects.link(made[node.id])
        self._place(nodes)
        self._show_particles([node for node in nodes if node.kind == "particles"])
        for node in nodes:
            if node.hidden:
                self.objects[node.id].hide_set(True)
                self.objects[node.id].hide_render = True
        lights = [self.objects[node.id] for node in nodes if node.kind == "sprites"]
        ensure_camera(lights, self.images.transaction)

    def material(self, id: int, *, for_particles: bool = False) -> bpy.types.Material | None:
        if id not in self._materials:
            material = self.scene.materials[id]
            self._materials[id] = self._material_builder.build(
                material, for_particles=for_particles
            )
            remember(self._materials[id], material.name, id, self.record)
        return self._materials[id]

    def _build_armatures(self, collection: Collection) -> None:
        bones = defaultdict(list)
        for node in self.scene.nodes.values():
            if node.kind == "bone":
                self._armatures[node.id] = self._armatures.get(node.parent, node.parent)
                bones[self._armatures[node.id]].append(node)
        for id, members in bones.items():
            self.objects[id] = self._object(self.scene.nodes[id])
            collection.objects.link(self.objects[id])
            self._bones |= build_bones(self.objects[id], members, self.scale)

    def _object(self, node: Node) -> Object:
        made, name = self.images.transaction.made, shown_name(node.name, "Unnamed")
        if node.kind == "particles" and node.mesh:
            material = self.material(next(iter(node.mesh.materials), 0), for_particles=True)
            obj = new_particle_object(name, material, self.images.transaction)
        elif node.mesh is not None:
            obj = self._mesh_object(node.mesh, name)
        elif node.kind == "sprites":
            obj = new_sprite_object(name, self.images.transaction)
        elif node.kind == "light":
            obj = made(bpy.data.objects.new(name, self._light(node, name)))
        elif node.kind == "armature":
            obj = made(bpy.data.objects.new(name, made(bpy.data.armatures.new(name))))
            obj.show_in_front = True
        else:
            obj = made(bpy.data.objects.new(name, None))
            size = node.radius * self.scale if abs(node.radius) < LARGEST else 0
            obj.empty_display_size = size or _EMPTY_SIZE
        if node.kind == "sphere":
            obj.empty_display_type = "SPHERE"
        if node.wire:
            has_no_faces = node.mesh is not None and not len(node.mesh.triangles)
            obj.display_type, obj.hide_render = "BOUNDS" if has_no_faces else "WIRE", True
        stored = remember(obj, node.name, node.id, self.record)
        if node.kind == "box":
            stored.is_box = True
        if node.properties:
            write_values(stored, node.properties, declared("node"))
        if node.kind == "sprites":
            show_sprites(obj, self.images, self.scale)
        return obj

    def _show_particles(self, nodes: list[Node]) -> None:
        world = self.scene.world_matrices() if nodes else {}
        for node in nodes:
            place = inverse(finite(world[node.id])) @ finite(world[node.emitter or node.id])
            show_particles(self.objects[node.id], self.objects.get(node.emitter), finite(place))

    def _light(self, node: Node, name: str) -> Light:
        """Equal lights of one name share their data, as repeats of a mesh do."""
        key = node.name, node.colour, node.radius
        if key not in self._lights:
            light = new_light(name, node.colour, min(abs(node.radius) * self.scale, LARGEST))
            self._lights[key] = self.images.transaction.made(light)
        return self._lights[key]

    def _build_meshes(self, by_name: list[Node]) -> None:
        names: dict[Mesh, str] = {}
        for node in by_name:
            if node.mesh is not None and node.kind != "particles":
                names.setdefault(node.mesh, shown_name(node.name, "Unnamed"))
        for mesh, shown in zip(names, shown_meshes(list(names), weld=self.weld), strict=True):
            data = self.images.transaction.made(bpy.data.meshes.new(names[mesh]))
            for id in mesh.materials:
                data.materials.append(self.material(id))
            self._meshes[mesh] = data, shown, fill_mesh(data, shown, self.scale)

    def _mesh_object(self, mesh: Mesh, name: str) -> Object:
        data, shown, given = self._meshes[mesh]
        is_first_user = not data.users
        obj = self.images.transaction.made(bpy.data.objects.new(name, data))
        self.given[obj] = given
        if is_first_user and shown.morphs:
            add_shape_keys(obj, shown, self.scale)
        if given.skin is not None and (bone := int(given.skin.bones.max(initial=0))):
            if is_first_user:
                add_weights(obj, given.skin, self._bones)
            obj.modifiers.new("Armature", "ARMATURE").object = self.objects[self._armatures[bone]]
        return obj

    def _place(self, nodes: list[Node]) -> None:
        if not nodes:
            return
        local = in_units(finite(np.array([node.matrix for node in nodes], np.float64)), self.scale)
        local[:, 3] = IDENTITY[3]
        moved, sheared = rows_differ(local, IDENTITY).tolist(), is_sheared(local).tolist()
        for index, node in enumerate(nodes):
            obj, basis, shear = self.objects[node.id], local[index], None
            if sheared[index]:
                # An object's own matrix holds no shear, but its parent inverse does.
                basis = compose(*decompose(basis))
                shear = local[index] @ inverse(basis)
            if moved[index]:
                obj.matrix_basis = Matrix(basis.tolist())
            if node.parent:
                self._attach(obj, node.parent, shear)
            elif sheared[index]:
                self.images.context.report.warn(
                    f'"{obj.name}" is sheared, which Blender cannot show. The file keeps the shear'
                )

    def _attach(self, obj: Object, parent: int, offset: Floats | None) -> None:
        if parent in self._bones:
            obj.parent = self.objects[self._armatures[parent]]
            obj.parent_type, obj.parent_bone = "BONE", self._bones[parent]
            to_tail = inverse(tail_to_node(obj.parent.data.bones[obj.parent_bone]))
            offset = to_tail if offset is None else to_tail @ offset
        else:
            obj.parent = self.objects[parent]
        if offset is not None:
            obj.matrix_parent_inverse = Matrix(finite(offset).tolist())
