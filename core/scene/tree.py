"""Nodes, and the Scene that holds them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from ..errors import FormatError
from .animation import Animation
from .arrays import Floats
from .material import Material
from .mesh import Mesh
from .transforms import IDENTITY

NodeKind = Literal[
    "empty", "armature", "bone", "mesh", "box", "sphere", "sprites", "light", "particles"
]

MAX_DEPTH = 500
"""Blender walks hierarchies by recursion."""


@dataclass(eq=False)
class Node:
    id: int
    """Positive, and the same each time the file is read. Negative for what the user added."""
    name: str
    kind: NodeKind = "empty"
    """A bone's parent is a bone or an armature. A box is a mesh that should stay a box.
    Particles have a mesh without vertices, for their material."""
    parent: int = 0
    matrix: Floats = field(default_factory=lambda: IDENTITY)
    """Relative to the parent. For a bone, the rest pose, in which skins are bound."""
    pose: Floats | None = None
    """Where a bone stands without animation, if that is not its rest pose."""
    mesh: Mesh | None = None
    """Nodes that share one Mesh share its data in Blender."""
    radius: float = 0.0
    """Of a sphere, how far a light reaches, or how large an empty is drawn."""
    deforms: bool = True
    """False for a bone that only controls others."""
    hidden: bool = False
    """Hidden from view: after import, or a new node by the user. Like `wire`, it is no edit."""
    wire: bool = False
    properties: dict[str, Any] = field(default_factory=dict)
    """Values of the games' declared properties. One that is absent has its default."""
    origin: int = 0
    """The id of the node that this one is a copy of."""
    label: str = ""
    """Its name in Blender, for messages. An adapter may choose that of a bone."""
    collection: str = ""
    """What import groups it under, inside the model's collection. For display alone."""
    colour: tuple[float, ...] = ()
    """Of a light."""
    emitter: int = 0
    """The node that particles come from, if not their own. For display alone."""
    instancer: bool = False
    """Whether instances hang on it. Set by capture, like the next."""
    instance_of: str = ""
    """For a node of an instance, the name in Blender of what it repeats."""


@dataclass(eq=False)
class Scene:
    name: str = ""
    nodes: dict[int, Node] = field(default_factory=dict)
    """Parents come before their children."""
    materials: dict[int, Material] = field(default_factory=dict)
    animations: dict[int, Animation] = field(default_factory=dict)
    hidden_collections: tuple[str, ...] = ()
    """Those of the nodes' collections that import switches off."""

    def add(self, node: Node) -> Node:
        self.nodes[node.id] = node
        return node

    def children(self) -> dict[int, list[Node]]:
        """By the parent's id. The roots are under 0."""
        children = defaultdict(list)
        for node in self.nodes.values():
            children[node.parent].append(node)
        return children

    def world_matrices(self) -> dict[int, Floats]:
        """At rest, by id. The identity is under 0."""
        world = {0: IDENTITY}
        for node in self.nodes.values():
            world[node.id] = world[node.parent] @ node.matrix
        return world

    @property
    def playing(self) -> Animation | None:
        return next((each for each in self.animations.values() if each.playing), None)


def parents_first(nodes: Iterable[Node]) -> dict[int, Node]:
    """The nodes by id, in their own order as far as parents allow."""
    by_id = {node.id: node for node in nodes}
    depth = {0: 0}
    ordered = {}
    for node in by_id.values():
        waiting: list[Node] = []
        ancestor = node.id
        while ancestor not in depth and len(waiting) <= MAX_DEPTH:
            waiting.append(by_id[ancestor])
            ancestor = waiting[-1].parent
        if depth.get(ancestor, 0) + len(waiting) > MAX_DEPTH:
            raise FormatError(f'"{node.name}" is its own ancestor or has over {MAX_DEPTH} of them')
        for each in reversed(waiting):
            depth[each.id] = depth[each.parent] + 1
            ordered[each.id] = each
    return ordered
