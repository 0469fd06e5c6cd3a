"""PKMDL: a directory of models, each a skeleton and its skinned meshes."""

from collections.abc import Sequence
from dataclasses import field
from typing import Annotated

import numpy as np

from ...binary import (
    U8,
    U16,
    U32,
    Array,
    Floats,
    Integers,
    ListOf,
    Matrix4,
    Record,
    Rows,
    empty,
)
from ...binary.arrays import check_indices
from ...errors import FormatError
from . import directory
from .directory import Entry as Entry
from .influences import Influences as Influences
from .influences import InfluencesKind
from .names import Name

MAX_CHILDREN = 255
MAX_VERTICES = 0x10000

VERTEX = np.dtype([("position", "<f4", 3), ("normal", "<f4", 3), ("uv", "<f4", 2)])
IDENTITY = tuple(tuple(float(row == column) for column in range(4)) for row in range(4))


class Bone(Record):
    """Bones are stored depth first. The matrix is for row vectors and relative to the parent."""

    noun = "bone"

    name: Name = ""
    matrix: Matrix4 = IDENTITY
    child_count: U8 = 0


class Run(Record):
    """Triangles that share a texture, from an index of the mesh's list or strip."""

    texture: Name = "notex"
    first_index: U32 = 0
    triangle_count: U32 = 0


class Mesh(Record):
    """`indices` is a flat triangle list. Vertices are in model space, in the rest pose."""

    noun = "mesh"

    name: Name = ""
    unknown_1: Name = ""
    unknown_2: Name = ""
    normal_map: Name = ""
    runs: Annotated[list[Run], ListOf(Run)] = field(default_factory=list)
    indices: Annotated[Integers, Array("<u2")] = empty("<u2")
    strip: Annotated[Integers, Array("<u2", noun="strip indices")] = empty("<u2")
    vertices: Annotated[Rows, Array(VERTEX)] = empty(VERTEX)
    tangents: Annotated[Floats, Array("<f4", 3)] = empty("<f4", 3)
    tangent_frames: Annotated[Floats, Array("<f4", 8)] = empty("<f4", 8)
    influences: Annotated[Influences, InfluencesKind()] = field(default_factory=Influences)

    def check(self) -> None:
        count = len(self.vertices)
        if count > MAX_VERTICES:
            raise FormatError(f"{count:,} vertices, but a mesh holds {MAX_VERTICES:,}. Split it")
        check_indices(self.indices, count)
        check_indices(self.strip, count)


def parents(bones: Sequence[Bone]) -> list[int]:
    """The index of each bone's parent, or -1 for a root."""
    found: list[int] = []
    awaited: list[int] = []
    for index, bone in enumerate(bones):
        found.append(awaited.pop() if awaited else -1)
        awaited += [index] * bone.child_count
    if awaited:
        bone = bones[awaited[-1]]
        raise FormatError(
            f"the hierarchy is broken: {bone.child_count} children declared, "
            f"but the skeleton ends after {found.count(awaited[-1])} of them",
            part=f'bone "{bone.name}"',
        )
    return found


class Model(Record):
    path: Name = ""
    skeleton_count: U16 = 1
    bones: Annotated[list[Bone], ListOf(Bone)] = field(default_factory=list)
    meshes: Annotated[list[Mesh], ListOf(Mesh)] = field(default_factory=list)

    def check(self) -> None:
        parents(self.bones)
        for mesh in self.meshes:
            bones = np.asarray(mesh.influences.bones)
            if len(bones) and bones.max() >= len(self.bones):
                entry = int(bones.argmax())
                vertex = np.searchsorted(np.cumsum(mesh.influences.counts), entry, "right")
                raise FormatError(
                    f"bone index out of range: vertex {vertex:,} is weighted to bone "
                    f"{bones[entry]:,}, but the skeleton has {len(self.bones):,} bones",
                    part=f'mesh "{mesh.name}"',
                )


class Object(directory.Listed):
    model: Model = field(default_factory=Model)


class Document(Record):
    """`names` is usually the file's name, a path and a class. `padding` follows the directory."""

    names: list[str] = field(default_factory=lambda: ["model.pkmdl", "model", "AnimatedMesh"])
    objects: list[Object] = field(default_factory=list)
    padding: bytes = b""

    @property
    def models(self) -> list[Model]:
        return [item.model for item in self.objects]


def parse(data: bytes) -> Document:
    names, objects, padding = directory.parse(
        data, lambda reader, *_: Object(model=reader.read(Model))
    )
    return Document(names=names, objects=objects, padding=padding)


def serialise(document: Document) -> bytes:
    return directory.serialise(
        document.names, document.objects, document.padding, lambda item: item.model
    )


def summarise(document: Document) -> dict[str, object]:
    meshes = [mesh for model in document.models for mesh in model.meshes]
    runs = [run for mesh in meshes for run in mesh.runs]
    textures = {run.texture for run in runs} | {mesh.normal_map for mesh in meshes}
    return {
        "bones": sum(len(model.bones) for model in document.models),
        "meshes": len(meshes),
        "vertices": sum(len(mesh.vertices) for mesh in meshes),
        "triangles": sum(run.triangle_count for run in runs),
        "mesh_names": [mesh.name for mesh in meshes],
        "textures": sorted(textures - {"", "notex"}),
    }
