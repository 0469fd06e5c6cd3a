"""Components and their shapes as the nodes of a Scene."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...errors import FormatError
from ...scene import Floats, Ints, Mesh, Node, Scene
from ...scene.arrays import finite
from ...scene.limits import MAX_NODES
from ...scene.transforms import IDENTITY
from ..bounds import Bounds
from ..codecs import col
from ..shapes import BOX_CORNERS, BOX_SIDES, COMPONENT_SIZE, Surface, reversed_faces

_BOX_TRIANGLES = BOX_SIDES[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)


class SceneBuilder:
    """A file's records are the nodes 1, 2, ..., and their shapes follow in the file's order."""

    def __init__(self, name: str, components: int) -> None:
        self.scene = Scene(name)
        self._last_id = components
        self._materials: dict[Surface, int] = {}

    def add_component(
        self, index: int, name: str, properties: dict[str, Any], shapes: Sequence[Node] = ()
    ) -> Node:
        """The same `shapes` may be given for many components, which then share their meshes."""
        if self._last_id + len(shapes) > MAX_NODES:
            raise FormatError(f"it has over {MAX_NODES:,} components and shapes. Split it")
        node = self.scene.add(Node(index + 1, name, radius=COMPONENT_SIZE, properties=properties))
        for shape in shapes:
            self._last_id += 1
            self.scene.add(replace(shape, id=self._last_id, parent=node.id))
        return node

    def _material(self, surface: Surface) -> int:
        if surface not in self._materials:
            id = self._materials[surface] = len(self._materials) + 1
            self.scene.materials[id] = surface.material(id)
        return self._materials[surface]

    def mesh(self, vertices: Floats, faces: Ints, surfaces: Sequence[Surface]) -> Mesh:
        materials = [self._material(surface) for surface in surfaces]
        return Mesh(vertices, reversed_faces(faces).astype(np.int32), materials=materials)

    def box(self, size: ArrayLike, surface: Surface) -> Mesh:
        corners = BOX_CORNERS * np.abs(finite(np.asarray(size)))
        return Mesh(corners, _BOX_TRIANGLES, materials=[self._material(surface)])

    def collision(self, model: col.Model) -> list[Node]:
        """A COL model's mesh, boxes and spheres."""
        shapes = []
        if len(model.vertices):
            kinds, pieces = (model.faces[key].astype(np.int32) for key in ("surface", "piece"))
            codes = kinds * 256 + pieces
            used = sorted(set(codes.tolist()))
            surfaces = [Surface(*divmod(code, 256)) for code in used]
            mesh = self.mesh(model.vertices, model.faces["indices"], surfaces)
            if len(used) > 1:
                mesh.face_slots = np.searchsorted(used, codes).astype(np.int32)
            shapes.append(Node(0, f"{model.name}_mesh", "mesh", mesh=mesh))
        for row in model.boxes:
            low, high = _sane(row["minimum"]), _sane(row["maximum"])
            mesh, matrix = self.box(high - low, _surface(row)), shifted((low + high) / 2)
            shapes.append(Node(0, f"{model.name}_box", "box", matrix=matrix, mesh=mesh))
        for row in model.spheres:
            name, centre = f"{model.name}_sphere", _sane(row["centre"])
            shapes.append(sphere(name, centre, row["radius"], _surface(row)))
        return shapes


def sphere(name: str, centre: ArrayLike, radius: float, surface: Surface) -> Node:
    matrix, radius = shifted(centre), float(_sane(radius))
    return Node(0, name, "sphere", matrix=matrix, radius=radius, properties=surface.properties)


def shifted(position: ArrayLike) -> Floats:
    matrix = IDENTITY.copy()
    matrix[:3, 3] = finite(np.asarray(position))
    return matrix


def bounds_of(model: col.Model) -> Bounds:
    numbers = _sane([*model.minimum, *model.maximum, *model.centre, model.radius]).tolist()
    ends = list(zip(numbers[:3], numbers[3:6], strict=True))
    middle, size = [(low + high) / 2 for low, high in ends], [high - low for low, high in ends]
    return Bounds(tuple(middle), tuple(size), tuple(numbers[6:9]), numbers[9])


def _surface(row: Any) -> Surface:
    return Surface(int(row["surface"]), int(row["piece"]))


def _sane(values: ArrayLike) -> Floats:
    return finite(np.asarray(values)).astype(np.float64)
