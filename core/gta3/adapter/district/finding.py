"""Which nodes of any Scene are components, collision, visible parts, lights and cull zones."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

import numpy as np

from ....changes import Changes
from ....report import Report
from ....scene import Floats, Material, Node, Scene
from ....scene.transforms import IDENTITY, affine, decompose, inverse, to_matrix
from ....text import listed
from ...properties import AUTOMATIC, COLLISION, MODEL, PART, TXD, VISIBLE, ZONE
from ...shapes import Surface
from ..rows.names import is_lod, is_twin, without_suffix
from . import geometry
from .placements import Contents, Placement, Shape, signature

_LIGHT = -1


class Finder:
    def __init__(self, changes: Changes, report: Report) -> None:
        self.changes = changes
        self.report = report
        self.placements: list[Placement] = []
        """In the file's order, and new ones last."""
        self.zones: list[Shape] = []
        """With their matrices in the world."""
        self._old = _contents(changes.before)
        self._surfaces_before = _Surfaces(changes.before)
        self._surfaces_now = _Surfaces(changes.after)
        self._spaces: dict[int, tuple[Placement | None, Floats]] = {0: (None, IDENTITY)}
        """For each node, the component that it is in and its matrix there."""
        self._variants: dict[str, dict[Hashable, int]] = defaultdict(dict)
        self._loose: list[Placement] = []
        self._abandoned: dict[int, Node] = {}
        self._faceless: list[str] = []
        for node in changes.after.nodes.values():
            self._visit(node)
        self._complete()
        self.placements.sort(key=lambda each: (not each.is_original, max(each.node.id, 0)))
        self._report()

    def _visit(self, node: Node) -> None:
        was = self.changes.was(node)
        owner, above = self._spaces[self._parent(node, was)]
        matrix = node.matrix if above is IDENTITY else above @ node.matrix
        use = self._use(node, was)
        was = was if was and _use_in_file(was) == use else None
        if owner and node.instance_of and self.changes.after.nodes[node.parent].instancer:
            matrix, owner = owner.world @ matrix, None
        self._spaces[node.id] = owner, matrix
        if node.kind == "bone" or (node.instancer and _is_faceless(node)):
            return
        if self._is_abandoned(node, was, use, owner):
            self._abandoned[node.id] = node
        elif use == MODEL:
            self._spaces[node.id] = self._component(node, was, owner, matrix), IDENTITY
        elif _has_lost_its_faces(node, was):
            self._faceless.append(node.label or node.name)
        elif use == ZONE:
            world = matrix if owner is None else owner.world @ matrix
            self.zones.append(Shape(node, was, world, (), was is not None, node is not was))
        elif owner is not None:
            self._attach(owner, node, was, matrix, use)
        elif use != _LIGHT:
            self._loose_shape(node, matrix, use)

    def _parent(self, node: Node, was: Node | None) -> int:
        """Where a building was deleted and its copy takes its place, that gets what was left."""
        if node.parent or was is None or node.origin or node.matrix is not was.matrix:
            return node.parent
        is_unseen = was.kind == "light" or was.collection in self.changes.before.hidden_collections
        return was.parent if is_unseen and was.parent in self._spaces else 0

    def _use(self, node: Node, was: Node | None) -> int:
        if node.mesh is None or PART.of(node.properties) != AUTOMATIC:
            return _use_in_file(node)
        if node.kind == "box" or (was is not None and _use_in_file(was) == COLLISION):
            return COLLISION
        materials = [self.changes.after.materials[id] for id in node.mesh.materials if id]
        if materials and all(map(_is_surface, materials)):
            return COLLISION
        is_hidden = node.hidden and self._spaces[node.parent][0] is not None
        return VISIBLE if is_hidden or any(each.textures for each in materials) else COLLISION

    def _is_abandoned(
        self, node: Node, was: Node | None, use: int, owner: Placement | None
    ) -> bool:
        """Deleting a building leaves behind what hung on it, mostly unseen."""
        if node.parent in self._abandoned:
            return was is not None
        if was is None or owner is not None or not was.parent or (node.origin and use == MODEL):
            return False
        parent = self.changes.before.nodes[was.parent]
        is_gone = parent.id not in self.changes.after.nodes
        return is_gone and (use != MODEL or is_twin(was.name, parent.name))

    def _component(
        self, node: Node, was: Node | None, parent: Placement | None, matrix: Floats
    ) -> Placement:
        world = matrix if parent is None else parent.world @ matrix
        in_place = was is not None and matrix is was.matrix and was.parent == _old_id(parent)
        moved = not in_place or bool(parent and parent.moved)
        old = self._old[was.id] if was else Contents()
        placement = Placement(
            node, was, node.name, parent, world, moved, old, bool(node.instance_of)
        )
        self.placements.append(placement)
        if PART.of(node.properties) == MODEL and not _is_faceless(node):
            own = was if was and was.mesh else None
            placement.parts.append(Shape(node, own, IDENTITY, (), True, self._restyled(node, own)))
        return placement

    def _attach(
        self, owner: Placement, node: Node, was: Node | None, matrix: Floats, use: int
    ) -> None:
        at_home = was is not None and was.parent == _old_id(owner) and was.kind == node.kind
        if use == VISIBLE:
            owner.parts.append(Shape(node, was, matrix, (), at_home, self._restyled(node, was)))
        elif use == _LIGHT:
            is_same = was and (node.colour, node.properties) == (was.colour, was.properties)
            owner.lights.append(Shape(node, was, matrix, (), at_home, not is_same))
        else:
            surfaces = self._surfaces_now.of(node)
            repainted = (
                was is None
                or was.kind != node.kind
                or surfaces != self._surfaces_before.of(was)
                or bool(node.mesh and was.mesh and node.mesh.face_slots is not was.mesh.face_slots)
            )
            shape = Shape(node, was, matrix, surfaces, at_home, repainted)
            owner.shapes.append(geometry.as_the_game_holds_it(shape, self.report))

    def _restyled(self, node: Node, was: Node | None) -> bool:
        if was is None or node.mesh is None or node.mesh is not was.mesh:
            return True
        old, new = self.changes.before.materials, self.changes.after.materials
        return any(old[id] is not new[id] for id in node.mesh.materials if id)

    def _loose_shape(self, node: Node, matrix: Floats, use: int) -> None:
        """Its origin becomes the model's. Its scale goes into the shape."""
        source = self._by_label.get(node.instance_of)
        if node.instance_of:
            local = _scale_of(source.matrix) if source else IDENTITY
            world = matrix @ inverse(local)
        else:
            position, rotation, _ = decompose(matrix)
            world, local = affine(to_matrix(rotation), position), _scale_of(matrix)
        owner = self._component(node, None, None, world)
        self._attach(owner, node, None, local, use)
        variant = signature((owner.shapes or owner.parts)[0])
        variants = self._variants[node.name.lower()]
        if number := variants.setdefault(variant, len(variants)):
            owner.name = f"{node.name}_{number + 1}"
        self._spaces[node.id] = owner, local
        self._loose.append(owner)

    @cached_property
    def _by_label(self) -> dict[str, Node]:
        nodes = self.changes.after.nodes.values()
        return {node.label: node for node in nodes if node.label and not node.instance_of}

    def _complete(self) -> None:
        originals = {each.node.id: each for each in self.placements if each.is_original}
        for each in self.placements:
            # A copy is made without what is switched off, which its model has nonetheless.
            original = originals.get(each.was.id, each) if each.was else each
            if len(each.parts) == 1 and each.parts[0].node is each.node and original is not each:
                each.parts += original.parts[1:]
            if each.renamed:
                each.shapes = each.shapes or original.shapes
                each.lights = each.lights or original.lights
            if each.parts and each.was is None:
                self._complete_building(each)

    def _complete_building(self, new: Placement) -> None:
        """It gets a TXD of its own. Without other collision, it is as solid as it looks."""
        if TXD.key not in new.node.properties:
            properties = new.node.properties | {TXD.key: without_suffix(new.name)}
            new.node = replace(new.node, properties=properties)
        if not new.shapes and not is_lod(new.name):
            new.shapes = [
                replace(part, surfaces=self._surfaces_now.of(part.node))
                for part in new.parts
                if PART.of(part.node.properties) == AUTOMATIC
                if not part.node.hidden or part.node.id == new.node.id
            ]

    def _report(self) -> None:
        report, scene = self.report, self.changes.after
        if names := listed(dict.fromkeys(each.name for each in self._loose)):
            report.note(f"With no empty above it, each is a model of its own: {names}")
        if nodes := self._abandoned.values():
            hidden = self.changes.before.hidden_collections
            tell = report.note if all(each.collection in hidden for each in nodes) else report.warn
            names = listed(each.label or each.name for each in nodes)
            tell(f"Left out, as their component was deleted: {names}")
        if self._faceless:
            report.warn(f"Left out, as they have no faces: {listed(self._faceless)}")
        extras = {
            "bones": any(node.kind == "bone" for node in scene.nodes.values()),
            "shape keys": any(node.mesh and node.mesh.morphs for node in scene.nodes.values()),
        }
        if lost := [name for name, present in extras.items() if present]:
            report.warn(f"The models of a map do not move. Left out: {', '.join(lost)}")


def _use_in_file(node: Node) -> int:
    """What the node is, where that is not left to its looks."""
    if node.kind == "light":
        return _LIGHT
    if node.kind in ("mesh", "box"):
        use: int = PART.of(node.properties)
        return use if use in (VISIBLE, MODEL, ZONE) else COLLISION
    return COLLISION if node.kind == "sphere" else MODEL


def _contents(scene: Scene) -> dict[int, Contents]:
    contents: dict[int, Contents] = defaultdict(Contents)
    for node in sorted(scene.nodes.values(), key=lambda node: node.id):
        use, own = _use_in_file(node), contents[node.parent]
        if use == MODEL and node.mesh:
            contents[node.id].parts.append(node)
        elif use not in (MODEL, ZONE):
            {COLLISION: own.shapes, VISIBLE: own.parts, _LIGHT: own.lights}[use].append(node)
    return contents


def _is_surface(material: Material) -> bool:
    surface = Surface.of(material.properties)
    return not material.textures and (any(surface) or material.name == surface.material(0).name)


def _scale_of(matrix: Floats) -> Floats:
    position, rotation, _ = decompose(matrix)
    return np.round(inverse(affine(to_matrix(rotation), position)) @ matrix, 6) + 0.0


def _old_id(placement: Placement | None) -> int | None:
    return 0 if placement is None else placement.was.id if placement.was else None


def _is_faceless(node: Node) -> bool:
    return not (node.mesh and len(node.mesh.triangles))


def _has_lost_its_faces(node: Node, was: Node | None) -> bool:
    is_as_in_file = was and node.mesh is was.mesh
    return node.kind in ("mesh", "box") and _is_faceless(node) and not is_as_in_file


class _Surfaces:
    """Those of a Scene's shapes, which share a few materials."""

    def __init__(self, scene: Scene) -> None:
        self._by_id = {id: Surface.of(each.properties) for id, each in scene.materials.items()}
        self._by_id[0] = Surface()

    def of(self, node: Node) -> tuple[Surface, ...]:
        if node.mesh is None:
            return (Surface.of(node.properties),)
        return tuple(self._by_id[id] for id in node.mesh.materials or [0])
