"""DAT: the meshes of an item, or those of a map with its zones, portals and antiportals."""

from dataclasses import field
from typing import Annotated, Any

import numpy as np

from ...binary import (
    U32,
    Array,
    Floats,
    Integers,
    ListOf,
    Matrix4,
    Reader,
    Record,
    Rest,
    Rows,
    empty,
)
from . import directory
from .directory import Entry
from .names import Name
from .pkmdl import IDENTITY, Run
from .world_mesh import NO_BOX, ONE_UV_SET, TWO_UV_SETS, Box, summary

ONE_UV_SET_FLAG, BARRIER_FLAG = 0x400, 0x40


def vertex_type(mesh: "Mesh") -> np.dtype[Any]:
    return ONE_UV_SET if mesh.flags & ONE_UV_SET_FLAG else TWO_UV_SETS


class Mesh(Record):
    """Triangles are clockwise. A strip takes the place of the list."""

    noun = "mesh"

    name: Name = ""
    flags: U32 = ONE_UV_SET_FLAG
    box: Box = NO_BOX
    matrix: Matrix4 = IDENTITY
    unknown_1: Name = ""
    light_map: Name = ""
    unknown_2: Name = "notex"
    runs: Annotated[list[Run], ListOf(Run)] = field(default_factory=list)
    indices: Annotated[Integers, Array("<u2")] = empty("<u2")
    strip: Annotated[Integers, Array("<u2", noun="strip indices")] = empty("<u2")
    vertices: Annotated[Rows, Array(vertex_type)] = empty(ONE_UV_SET)
    normals: Annotated[Floats, Array("<f4", 3)] = empty("<f4", 3)
    tangent_frames: Annotated[Floats, Array("<f4", 8)] = empty("<f4", 8)


class Zone(Record):
    noun = "zone"

    name: Name = ""
    box: Box = NO_BOX


class Portal(Record):
    """Its points are the corners of a polygon, or if there are six, of two triangles."""

    noun = "portal"

    name: Name = ""
    box: Box = NO_BOX
    points: Annotated[Floats, Array("<f4", 3)] = empty("<f4", 3)


class Antiportal(Record):
    noun = "antiportal"

    name: Name = ""
    points: Annotated[Floats, Array("<f4", 3)] = empty("<f4", 3)
    indices: Annotated[Integers, Array("<u2")] = empty("<u2")


class Unknown(Record):
    """An object of a class that no source describes."""

    name: str = ""
    data: Annotated[bytes, Rest()] = b""


Shape = Mesh | Zone | Portal | Antiportal

CLASSES: dict[str, type[Shape]] = {
    "WorldMesh": Mesh,
    "Zone": Zone,
    "Portal": Portal,
    "AntiPortal": Antiportal,
}
_BY_NAME = {name.lower(): each for name, each in CLASSES.items()}
_IN_A_MAP = dict(enumerate(CLASSES.values(), 1))
_IN_AN_ITEM = {1 << number: each for number, each in _IN_A_MAP.items()}


class Object(directory.Listed):
    shape: Shape | Unknown = field(default_factory=Mesh)


class Document(Record):
    """`names` has the file's, the classes' and, in an item, the objects'."""

    names: list[str] = field(default_factory=lambda: ["map.dat", *CLASSES])
    objects: list[Object] = field(default_factory=list)
    padding: bytes = b""

    @property
    def meshes(self) -> list[Mesh]:
        return [item.shape for item in self.objects if isinstance(item.shape, Mesh)]


def name_at(names: list[str], index: int) -> str:
    return names[index] if index < len(names) else ""


def class_by_number(entry: Entry) -> type[Shape] | None:
    """How PK_tools reads an object's class. It counts where the names give none."""
    return (_IN_AN_ITEM if entry.name_index else _IN_A_MAP).get(entry.kind)


def _read_object(reader: Reader, entry: Entry, names: list[str]) -> Object:
    class_name = name_at(names, entry.kind)
    if shape := _BY_NAME.get(class_name.lower()) or class_by_number(entry):
        return Object(shape=reader.read(shape))
    return Object(shape=Unknown(name=class_name, data=reader.take(entry.size, "an object")))


def parse(data: bytes) -> Document:
    names, objects, padding = directory.parse(data, _read_object)
    return Document(names=names, objects=objects, padding=padding)


def serialise(document: Document) -> bytes:
    return directory.serialise(
        document.names, document.objects, document.padding, lambda item: item.shape
    )


def _triangle_count(mesh: Mesh) -> int:
    in_runs = sum(run.triangle_count for run in mesh.runs)
    return in_runs if len(mesh.strip) else len(mesh.indices) // 3


def summarise(document: Document) -> dict[str, object]:
    meshes = document.meshes
    runs = [run for mesh in meshes for run in mesh.runs]
    return summary(
        [item.shape.name for item in document.objects],
        meshes,
        sum(map(_triangle_count, meshes)),
        [*(run.texture for run in runs), *(mesh.light_map for mesh in meshes)],
    )
