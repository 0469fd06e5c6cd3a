"""A placed model with its shapes, and what the user did to it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

from ....scene import Floats, Mesh, Node
from ....scene.transforms import IDENTITY
from ...bounds import Bounds
from ...properties import ATTRIBUTES, ID, LIGHT_SETTINGS, MODEL, PART
from ...shapes import Surface


@dataclass(eq=False, slots=True)
class Shape:
    """Something that hangs on a component: collision, a visible part or a light."""

    node: Node
    was: Node | None
    matrix: Floats
    """In the component's space."""
    surfaces: tuple[Surface, ...]
    """Of collision: one for each slot."""
    at_home: bool
    """Whether the component, or the one that it is a copy of, had this shape in the file."""
    repainted: bool
    """Whether anything but its form and place has changed."""

    @property
    def label(self) -> str:
        return self.node.label or self.node.name

    @property
    def mesh(self) -> Mesh:
        assert self.node.mesh is not None
        return self.node.mesh

    @property
    def moved(self) -> bool:
        """A component's own mesh has no place but the component's."""
        if self.was is not None and PART.of(self.was.properties) == MODEL:
            return self.matrix is not IDENTITY
        return self.was is None or self.matrix is not self.was.matrix

    @property
    def reshaped(self) -> bool:
        node, was = self.node, self.was
        if was is None or not self.at_home or self.moved:
            return True
        if node.mesh is None or was.mesh is None:
            return node.radius != was.radius
        new, old = node.mesh, was.mesh
        return new.positions is not old.positions or new.triangles is not old.triangles

    @property
    def edited(self) -> bool:
        return self.reshaped or self.repainted


@dataclass(eq=False, slots=True)
class Contents:
    """A component's nodes as the file had them."""

    shapes: list[Node] = field(default_factory=list)
    parts: list[Node] = field(default_factory=list)
    lights: list[Node] = field(default_factory=list)


@dataclass(eq=False)
class Placement:
    """A component: an empty, a placed model's mesh, or a shape that has neither above it."""

    node: Node
    was: Node | None
    name: str
    parent: "Placement | None"
    world: Floats
    moved: bool
    old: Contents
    is_instance: bool = False
    """Whether Blender shows it as an instance of another object."""
    shapes: list[Shape] = field(default_factory=list)
    """Its collision."""
    parts: list[Shape] = field(default_factory=list)
    """The meshes of its visible model."""
    lights: list[Shape] = field(default_factory=list)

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
        return self._edited(self.shapes, self.old.shapes) or (
            not self.bounds.is_unset and any(part.reshaped for part in self.parts)
        )

    @cached_property
    def parts_edited(self) -> bool:
        return self._edited(self.parts, self.old.parts)

    @cached_property
    def lights_edited(self) -> bool:
        return self._edited(self.lights, self.old.lights)

    def _edited(self, shapes: list[Shape], old: list[Node]) -> bool:
        # What was duplicated without its children is one more placement of the model.
        if not shapes:
            return bool(old) and self.is_original
        kept = [shape.was.id for shape in shapes if shape.was and not shape.edited]
        return len(kept) != len(shapes) or sorted(kept) != [node.id for node in old]


def signature(shape: Shape) -> Hashable:
    """Equal for shapes that the game cannot tell apart."""
    return tuple(_facts(shape.node, shape.matrix, shape.surfaces).values())


def _facts(node: Node, matrix: Floats, surfaces: Hashable) -> dict[str, Hashable]:
    found: dict[str, Hashable] = {
        "kind": node.kind,
        "place": (matrix.round(3) + 0.0).tobytes(),
        "radius": round(node.radius, 3),
        "surfaces": surfaces,
    }
    if mesh := node.mesh:
        tables = mesh.positions, mesh.triangles, mesh.slots(), mesh.colours, *mesh.uvs
        found["mesh"] = hash(tuple(table.tobytes() for table in tables if table is not None))
        found["materials"] = () if surfaces else tuple(mesh.materials)
    if node.kind == "light":
        found |= {each.key: each.of(node.properties) for each in LIGHT_SETTINGS}
        found["colour"] = node.colour
    return found


def edits_of(shapes: list[Shape], old: list[Node]) -> set[Hashable]:
    """Each difference from the file, so that two placements' edits can be compared."""
    places = {node.id: at for at, node in enumerate(old)}
    edits: set[Hashable] = set()
    for shape in shapes:
        at = places.pop(shape.was.id, None) if shape.was else None
        if at is None:
            edits.add(signature(shape))
        elif shape.edited:
            matrix = old[at].matrix if shape.moved else shape.matrix
            surfaces = None if shape.repainted and shape.surfaces else shape.surfaces
            before = _facts(old[at], matrix, surfaces)
            after = _facts(shape.node, shape.matrix, shape.surfaces)
            edits |= {(at, *fact) for fact in after.items() - before.items()}
    return edits | {(at, "deleted") for at in places.values()}
