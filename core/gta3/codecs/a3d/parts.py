"""Components and their collision shapes, as typed views of the tree."""

import functools
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ....text.words import Vector
from .arrays import FACES, VERTICES
from .fields import Attribute, Field, View, attribute_row
from .tree import Block, Row

ROOT = "ROOT"
NULL = "NULL"
ORIGIN: Vector = (0.0, 0.0, 0.0)
ONES: Vector = (1.0, 1.0, 1.0)
UNROTATED: Vector = (0.0, 0.0, 0.0, 1.0)

OBJECT_ATTRIBUTES: Mapping[str, Attribute] = {
    "Is time object": False,
    "Time on": 0,
    "Time off": 23,
    "LOD distance": 300.0,
    "Normal cull": False,
    "TXD": "generic",
    "Do not fade": False,
    "Draw last": False,
    "Additive": False,
    "Is Subway": False,
    "Ignore Lighting": False,
    "No Zbuffer write": False,
}
SHAPE_ATTRIBUTES: Mapping[str, Attribute] = {"Surface Type": 0, "Piece Type": 0}


class Part(View):
    KEY: ClassVar[str]
    CLASS_NAME: ClassVar[str]
    ATTRIBUTES: ClassVar[Mapping[str, Attribute]]

    name = Field("Name", "")

    @classmethod
    def new(cls, name: str, **values: object) -> Self:
        """A part with every row that the format knows; `values` are set by their names here."""
        part = cls(Block(cls.KEY))
        for key, field in cls.fields().items():
            setattr(part, key, name if key == "name" else field.default)
        part._add_arrays()
        rows = [attribute_row(*each) for each in cls.ATTRIBUTES.items()]
        class_name = Row("ClassName", f'\t"{cls.CLASS_NAME}"')
        part.block.children.append(Block("Attributes", [class_name, *rows]))
        for key, value in values.items():
            getattr(part, key)  # A misspelled name fails here.
            setattr(part, key, value)
        return part

    @classmethod
    @functools.cache
    def fields(cls) -> dict[str, Field[Any]]:
        members = (member for base in reversed(cls.__mro__) for member in vars(base).items())
        return {key: member for key, member in members if isinstance(member, Field)}

    def _add_arrays(self) -> None:
        """Only a mesh has any."""

    def copy(self) -> Self:
        """A duplicate, with comments and unknown rows, that is in no document yet."""
        return type(self)(self.block.copy())


class Shape(Part):
    CLASS_NAME = "Gta Collision"
    ATTRIBUTES = SHAPE_ATTRIBUTES

    position = Field("Position", ORIGIN)


class ColBox(Shape):
    KEY = "ColBox"

    size = Field("Size", ONES)
    """The whole extent, around `position`."""


class ColSphere(Shape):
    KEY = "ColSphere"

    radius = Field("Radius", 1.0)


class ColMesh(Shape):
    """The arrays are read-only: assign an edited copy."""

    KEY = "ColMesh"

    @property
    def vertices(self) -> NDArray[np.float64]:
        """Relative to `position`."""
        return VERTICES.get(self.block)

    @vertices.setter
    def vertices(self, values: ArrayLike) -> None:
        VERTICES.set(self.block, values)

    @property
    def faces(self) -> NDArray[np.int64]:
        """Clockwise triangles."""
        return FACES.get(self.block)

    @faces.setter
    def faces(self, values: ArrayLike) -> None:
        FACES.set(self.block, values)

    def _add_arrays(self) -> None:
        self.vertices = self.faces = np.empty((0, 3))


SHAPES = {kind.KEY.lower(): kind for kind in (ColMesh, ColBox, ColSphere)}


class Component(Part):
    """One placed model. The document keeps `parent`, `sibling` and `child` right."""

    KEY = "Component"
    CLASS_NAME = "Gta Object"
    ATTRIBUTES = OBJECT_ATTRIBUTES

    parent = Field("Parent", ROOT)
    sibling = Field("Sibling", NULL)
    child = Field("Child", NULL)
    position = Field("Position", ORIGIN, "XForm")
    quaternion = Field("Quaternion", UNROTATED, "XForm")
    """x, y, z, w of the inverse of the model's rotation."""
    scale = Field("Scale", ONES, "XForm")
    box_centre = Field("Position", ORIGIN, "BoundBox")
    box_size = Field("Size", ORIGIN, "BoundBox")
    sphere_centre = Field("Position", ORIGIN, "BoundSphere")
    sphere_radius = Field("Radius", 0.0, "BoundSphere")

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """Meshes, boxes and spheres in the file's order."""
        blocks = (node for node in self.block.children if type(node) is Block)
        return tuple(kind(block) for block in blocks if (kind := SHAPES.get(block.key.lower())))

    @property
    def meshes(self) -> tuple[ColMesh, ...]:
        return tuple(map(ColMesh, self.block.blocks(ColMesh.KEY)))

    @property
    def boxes(self) -> tuple[ColBox, ...]:
        return tuple(map(ColBox, self.block.blocks(ColBox.KEY)))

    @property
    def spheres(self) -> tuple[ColSphere, ...]:
        return tuple(map(ColSphere, self.block.blocks(ColSphere.KEY)))

    def add(self, *shapes: Shape) -> None:
        self.block.children.extend(shape.block for shape in shapes)

    def remove(self, *shapes: Shape) -> None:
        self.block.remove(*(shape.block for shape in shapes))
