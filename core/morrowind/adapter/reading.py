"""A NIF as a Scene."""

from typing import Any

import numpy as np

from ...context import Context
from ...errors import FormatError
from ...scene import Curve, Floats, Mesh, Node, Scene, Target
from ..bone_names import MIRROR_NAMES, mirrorable
from ..codecs import nif
from ..keywords import BOUNDING_BOX, EDITOR_MARKER, SHADOWS
from ..properties import HIDDEN
from .animation.clocks import clock_of
from .animation.controllers import CHANNELS, TrackReader, data_of, playing
from .animation.morphs import morpher_of, read_morphs
from .animation.text_keys import read_markers
from .blocks.tree import Place, Tree, local_matrices
from .materials.environment import effect_of
from .materials.keys import read_material_keys, uv_controllers
from .materials.properties import read_material
from .nodes.settings import UNSEEN_TYPES, notes_of, read_properties, read_switched
from .nodes.skeleton import Binding, add_skeleton, binding_of, read_skin
from .particles.systems import controller_of, read_particles
from .reshaping.bounding_box import show_box
from .reshaping.root import player_of
from .shapes.geometry import read_mesh, shape_data

MAX_SHOWN_ROWS = 50_000_000
"""Corners, vertices and morph offsets, counting shared data for each mesh that is made of it."""


class SceneReader:
    def __init__(self, document: nif.Document, tree: Tree, context: Context) -> None:
        self.document = document
        self.report = context.report
        self.tree = tree
        self.mirrors = MIRROR_NAMES.of(context.options)
        self.scene = Scene(context.path.stem)
        self.markers = read_markers(document, (place.block for place in self.tree.values()))
        self.tracks = TrackReader(document)
        self.skins: dict[int, Binding] = {}
        self._materials: dict[Any, int] = {}
        self._meshes: dict[Any, Mesh] = {}
        self._effects: dict[int, int] = {}
        """By node: the environment map of the shapes under it."""
        self._rows = 0

    def read(self) -> Scene:
        matrices = local_matrices(self.tree)
        for place, matrix in zip(self.tree.values(), matrices, strict=True):
            self.scene.nodes[place.id] = self._node(place, matrix)
        add_skeleton(self.scene, self.document, self.tree, matrices, self.skins)
        show_box(self.scene)
        for node in self.scene.nodes.values() if self.mirrors else ():
            if node.kind == "bone":
                node.label = mirrorable(node.name)
        self.scene.animations = self.tracks.timeline(self.scene.name, self.markers)
        for animation in self.scene.animations.values():
            # A creature's bones often loop over its whole timeline, which never shows.
            animation.repeats = {
                at: mirrored
                for at, mirrored in self.tracks.repeats.items()
                if not isinstance(at, Target) or player_of(self.scene.nodes, at.node)
            }
        return self.scene

    def _node(self, place: Place, matrix: Floats) -> Node:
        id, block, parent = place.id, place.block, place.parent
        properties = read_properties(self.document, block)
        node = Node(id, block.name, "empty", parent, matrix, properties=properties)
        for cls in CHANNELS:
            if controller := playing(self.document, block, cls)[1]:
                self.tracks.read(id, controller)
        if place.is_node and (block.effects or parent in self._effects):
            own = effect_of(self.document, [block])
            self._effects[id] = self._effects.get(parent, own) if own == nif.NO_LINK else own
        if data := shape_data(self.document, block):
            node.kind, node.mesh = "mesh", self._mesh(place, data)
        elif controller := controller_of(self.document, block):
            self._add_particles(node, place, controller)
        if parent:
            above = self.scene.nodes[parent]
            node.wire, node.hidden = above.wire, above.hidden
            if isinstance(switch := self.tree[parent].block, nif.NiSwitchNode):
                read_switched(node, switch, place.slot)
        node.wire |= isinstance(block, UNSEEN_TYPES) or self._is_never_drawn(place)
        if properties[HIDDEN.key] and not node.wire:
            node.hidden |= Target(id, "hidden") not in self.tracks.tracks
        return node

    def _add_particles(self, node: Node, place: Place, controller: Any) -> None:
        node.kind, node.emitter = "particles", self.tree.ids.get(controller.emitter, 0)
        node.properties |= read_particles(self.document, place.block, controller)
        material = self._material(place, coloured=False)
        node.mesh = Mesh(np.zeros((0, 3), np.float32), np.zeros((0, 3), np.int32))
        node.mesh.materials = [material] * bool(material)

    def _is_never_drawn(self, place: Place) -> bool:
        name = place.block.name.lower()
        if place.is_node or not place.parent:
            return name == BOUNDING_BOX and bool(place.parent)
        if name.startswith(EDITOR_MARKER):
            return "MRK" in notes_of(next(iter(self.scene.nodes.values())))
        return name.startswith(SHADOWS)

    def _mesh(self, place: Place, data: Any) -> Mesh:
        shape, count = place.block, len(data.vertices)
        material = self._material(place, coloured=data.colors is not None)
        morpher = morpher_of(self.document, shape, count, self.report)
        binding = binding_of(self.document, self.tree, shape, count)
        # Shape keys, their action and vertex groups would be shared along with the mesh.
        key = place.id if morpher or binding else (shape.data, material)
        if key not in self._meshes:
            mesh = self._meshes[key] = read_mesh(data)
            mesh.materials = [material] * bool(material)
            if morpher:
                self._add_morphs(place, mesh, morpher)
            if binding:
                self.skins[place.id], mesh.skin = binding, read_skin(binding, count)
            self._rows += mesh.triangles.size * (1 + len(mesh.uvs)) + count * (1 + len(mesh.morphs))
            self._rows += mesh.skin.bones.size if mesh.skin else 0
            if self._rows > MAX_SHOWN_ROWS:
                raise FormatError(f"the shapes unfold to more than {MAX_SHOWN_ROWS:,} values")
        return self._meshes[key]

    def _add_morphs(self, place: Place, mesh: Mesh, controller: Any) -> None:
        data = data_of(self.document, controller)
        if not data.relative:
            self.report.warn(
                f'The morphs of "{place.block.name}" are not relative, so it vanishes in the '
                "Construction Set",
                place.block.name,
            )
        # The game ignores the shape's own vertices once it has a morph.
        mesh.positions = data.morphs[0].vertices
        curves: list[Curve | None]
        mesh.morphs, curves = read_morphs(data, self.markers)
        for morph, curve in zip(mesh.morphs, curves, strict=True):
            if curve:
                self.tracks.add(Target(place.id, "morph", morph.name), curve, controller)

    def _material(self, place: Place, *, coloured: bool) -> int:
        """A material has the id of the first shape that shows it. Particles have their own."""
        document, effect = self.document, self._effects.get(place.parent, nif.NO_LINK)
        if not place.look and not coloured and effect == nif.NO_LINK:
            return 0
        moving = uv_controllers(document, place.block).items()
        motion = frozenset((uv_set, each.data, clock_of(each)) for uv_set, (_, each) in moving)
        is_particles = isinstance(place.block, nif.NiParticles)
        key = frozenset(place.look.values()), coloured, effect, motion, is_particles
        if key not in self._materials:
            self._materials[key] = place.id
            material = read_material(document, place.look, place.id, effect, coloured=coloured)
            self.scene.materials[place.id] = material
            for track in read_material_keys(document, place, material):
                self.tracks.add(*track)
        return self._materials[key]
