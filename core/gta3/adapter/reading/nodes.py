"""Components and their shapes as the nodes of a Scene."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....errors import FormatError
from ....scene import Floats, Ints, Mesh, Node, Scene
from ....scene.arrays import finite
from ....scene.limits import MAX_NODES
from ....scene.mesh import BOX_CORNERS, BOX_TRIANGLES
from ....scene.transforms import IDENTITY
from ...shapes import COMPONENT_SIZE, Surface, reversed_faces


class SceneBuilder:
    """A file's records are the nodes 1, 2, ..., and their shapes follow in the file's order."""

    def __init__(self, name: str, component_count: int) -> None:
        self.scene = Scene(name)
        self.components: list[Node] = []
        self._last_id = component_count
        self._materials: dict[Surface, int] = {}

    def check_room(self, shapes: int) -> None:
        if self._last_id + shapes > MAX_NODES:
            raise FormatError(f"it has over {MAX_NODES:,} components and shapes. Split it")

    def add_component(
        self,
        name: str,
        properties: dict[str, Any],
        shapes: Sequence[Node] = (),
        matrix: Floats = IDENTITY,
    ) -> Node:
        """The same `shapes` may be given for many components, which then share their meshes."""
        self.check_room(len(shapes))
        nodes, parent = self.scene.nodes, len(self.components) + 1
        component = Node(parent, name, matrix=matrix, radius=COMPONENT_SIZE, properties=properties)
        self.components.append(self.scene.add(component))
        for id, shape in enumerate(shapes, self._last_id + 1):
            node = nodes[id] = Node(id, shape.name, shape.kind, parent, shape.matrix)
            node.mesh, node.radius, node.properties = shape.mesh, shape.radius, shape.properties
        self._last_id += len(shapes)
        return component

    def add(self, node: Node, parent: int = 0) -> Node:
        """A copy of the node, under the next id."""
        self.check_room(1)
        self._last_id += 1
        return self.scene.add(replace(node, id=self._last_id, parent=parent))

    def _material(self, surface: Surface) -> int:
        if surface not in self._materials:
            id = self._materials[surface] = len(self.scene.materials) + 1
            self.scene.materials[id] = surface.material(id)
        return self._materials[surface]

    def mesh(self, vertices: Floats, faces: Ints, surfaces: Sequence[Surface]) -> Mesh:
        triangles = reversed_faces(faces).astype(np.int32)
        return Mesh(vertices, triangles, materials=[self._material(each) for each in surfaces])

    def box(self, corners: Floats, surface: Surface) -> Mesh:
        return Mesh(corners, BOX_TRIANGLES, materials=[self._material(surface)])


def sphere(name: str, matrix: Floats, radius: float, surface: Surface) -> Node:
    radius = float(finite(np.array(radius)))
    return Node(0, name, "sphere", matrix=matrix, radius=radius, properties=surface.properties)


def box_corners(sizes: ArrayLike) -> Floats:
    """Eight for each size, round the origin."""
    return BOX_CORNERS * np.abs(finite(np.asarray(sizes)))[..., None, :]


def shifted(positions: ArrayLike) -> Floats:
    """A matrix for each position."""
    shifts = finite(np.asarray(positions))
    matrices = np.empty((*shifts.shape[:-1], 4, 4))
    matrices[:] = IDENTITY
    matrices[..., :3, 3] = shifts
    return matrices
