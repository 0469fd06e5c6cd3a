"""Any Scene as components with shapes, and what the user did to each."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ....changes import Changes
from ....game.rules import listed
from ....report import Report
from ....scene import Floats, Mesh, Node, Scene
from ....scene.transforms import IDENTITY, affine, decompose, inverse, to_matrix
from ...bounds import Bounds
from ...properties import ATTRIBUTES, ID
from ...shapes import Surface

_SHAPES = ("mesh", "box", "sphere")


@dataclass(eq=False, slots=True)
class Shape:
    node: Node
    was: Node | None
    matrix: Floats
    """In the component's space."""
    surfaces: tuple[Surface, ...]
    """One for each slot."""
    at_home: bool
    """Whether the component, or the one that it is a copy of, had this shape in the file."""
    repainted: bool

    @property
    def label(self) -> str:
        return self.node.label or self.node.name

    @property
    def mesh(self) -> Mesh:
        assert self.node.mesh is not None
        return self.node.mesh

    @property
    def reshaped(self) -> bool:
        node, was = self.node, self.was
        if was is None or not self.at_home or self.matrix is not was.matrix:
            return True
        if node.mesh is None or was.mesh is None:
            return node.radius != was.radius
        new, old = node.mesh, was.mesh
        return new.positions is not old.positions or new.triangles is not old.triangles

    @property
    def edited(self) -> bool:
        return self.reshaped or self.repainted


@dataclass(eq=False)
class Placement:
    """A component: an empty, or a shape that has no empty above it."""

    node: Node
    was: Node | None
    name: str
    parent: "Placement | None"
    world: Floats
    moved: bool
    old_shapes: list[Node]
    shapes: list[Shape] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.node.label or self.node.name

    @property
    def is_original(self) -> bool:
        return self.was is not None and self.was.id == self.node.id

    @property
    def renamed(self) -> bool:
        return self.was is None or self.was.name != self.name

    @property
    def is_renumbered(self) -> bool:
        return ID.of(self.was.properties if self.was else {}) != ID.of(self.node.properties)

    @property
    def bounds(self) -> Bounds:
        return Bounds.of(self.node.properties)

    @property
    def attributes(self) -> tuple[Hashable, ...]:
        return tuple(each.of(self.node.properties) for each in ATTRIBUTES)

    @property
    def attributes_edited(self) -> bool:
        old, new = self.was.properties if self.was else {}, self.node.properties
        return old is not new and any(each.of(old) != each.of(new) for each in ATTRIBUTES)

    @cached_property
    def collision_edited(self) -> bool:
        old = self.was.properties if self.was else {}
        if old is not self.node.properties and Bounds.of(old) != self.bounds:
            return True
        # An empty that was duplicated without its children is one more placement of the model.
        if not self.shapes and not self.is_original:
            return False
        now = [shape.was.id for shape in self.shapes if shape.was and not shape.edited]
        return len(now) != len(self.shapes) or sorted(now) != [node.id for node in self.old_shapes]


def find_placements(changes: Changes, report: Report) -> list[Placement]:
    """In the file's order, and new ones last."""
    finder = _Finder(changes)
    for node in changes.after.nodes.values():
        finder.visit(node)
    finder.report(report)
    return sorted(finder.placements, key=lambda each: (not each.is_original, max(each.node.id, 0)))


class _Finder:
    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.placements: list[Placement] = []
        self.old_shapes: dict[int, list[Node]] = defaultdict(list)
        for node in changes.before.nodes.values():
            if node.kind in _SHAPES:
                self.old_shapes[node.parent].append(node)
        self.spaces: dict[int, tuple[Placement | None, Floats]] = {0: (None, IDENTITY)}
        """For each node, the component that it is in and its matrix there."""
        self.variants: dict[str, dict[Hashable, int]] = defaultdict(dict)
        self.loose: dict[str, None] = {}
        self.abandoned: list[str] = []
        self.faceless: list[str] = []

    def visit(self, node: Node) -> None:
        owner, above = self.spaces[node.parent]
        matrix = node.matrix if above is IDENTITY else above @ node.matrix
        was = self.changes.was(node)
        was = was if was and (was.kind in _SHAPES) == (node.kind in _SHAPES) else None
        self.spaces[node.id] = owner, matrix
        if node.kind in ("empty", "armature"):
            self.spaces[node.id] = self._component(node, was, owner, matrix), IDENTITY
        elif node.kind == "bone":
            return
        elif _is_faceless(node) and not (was and node.mesh is was.mesh):
            self.faceless.append(node.label or node.name)
        elif owner is not None:
            self._shape(owner, node, was, matrix)
        elif was is not None and was.parent not in self.changes.after.nodes:
            self.abandoned.append(node.label or node.name)
        else:
            self._loose_shape(node, matrix)

    def _component(
        self, node: Node, was: Node | None, parent: Placement | None, matrix: Floats
    ) -> Placement:
        world = matrix if parent is None else parent.world @ matrix
        in_place = was is not None and matrix is was.matrix and was.parent == _old_id(parent)
        moved = not in_place or bool(parent and parent.moved)
        old_shapes = self.old_shapes[was.id] if was else []
        self.placements.append(Placement(node, was, node.name, parent, world, moved, old_shapes))
        return self.placements[-1]

    def _shape(self, owner: Placement, node: Node, was: Node | None, matrix: Floats) -> None:
        surfaces = _surfaces(node, self.changes.after)
        repainted = (
            was is None
            or was.kind != node.kind
            or surfaces != _surfaces(was, self.changes.before)
            or bool(node.mesh and was.mesh and node.mesh.face_slots is not was.mesh.face_slots)
        )
        at_home = was is not None and was.parent == _old_id(owner) and was.kind == node.kind
        owner.shapes.append(Shape(node, was, matrix, surfaces, at_home, repainted))

    def _loose_shape(self, node: Node, matrix: Floats) -> None:
        """Its origin becomes the model's. Its scale goes into the shape."""
        position, rotation, _ = decompose(matrix)
        world = affine(to_matrix(rotation), position)
        owner = self._component(node, None, None, world)
        local = np.round(inverse(world) @ matrix, 6) + 0.0
        self._shape(owner, node, None, local)
        variants = self.variants[node.name.lower()]
        if number := variants.setdefault(signature(owner.shapes[0]), len(variants)):
            owner.name = f"{node.name}_{number + 1}"
        self.spaces[node.id] = owner, local
        self.loose[owner.name] = None

    def report(self, report: Report) -> None:
        scene = self.changes.after
        if self.loose:
            report.note(f"With no empty above it, each is a model of its own: {listed(self.loose)}")
        if self.abandoned:
            report.warn(f"Left out, as their component was deleted: {listed(self.abandoned)}")
        if self.faceless:
            report.warn(f"Left out, as they have no faces: {listed(self.faceless)}")
        meshes = {node.mesh for node in scene.nodes.values() if node.mesh}
        extras = {
            "bones": any(node.kind == "bone" for node in scene.nodes.values()),
            "shape keys": any(mesh.morphs for mesh in meshes),
            "textures": any(material.textures for material in scene.materials.values()),
        }
        if lost := [name for name, present in extras.items() if present]:
            report.warn(f"GTA III's maps hold only collision. Left out: {', '.join(lost)}")


def signature(shape: Shape) -> Hashable:
    """Equal for shapes that the game cannot tell apart."""
    mesh = shape.node.mesh
    tables = (mesh.positions, mesh.triangles, mesh.slots()) if mesh else ()
    content = hash(tuple(table.tobytes() for table in tables))
    place = (shape.matrix.round(3) + 0.0).tobytes()
    return shape.node.kind, content, place, round(shape.node.radius, 3), shape.surfaces


def _old_id(placement: Placement | None) -> int | None:
    return 0 if placement is None else placement.was.id if placement.was else None


def _is_faceless(node: Node) -> bool:
    return node.kind != "sphere" and not (node.mesh and len(node.mesh.triangles))


def _surfaces(node: Node, scene: Scene) -> tuple[Surface, ...]:
    if node.mesh is None:
        return (Surface.of(node.properties),)
    slots = node.mesh.materials or [0]
    return tuple(Surface.of(scene.materials[id].properties if id else {}) for id in slots)
