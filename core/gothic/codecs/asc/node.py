"""A node of an ASC file: its place in the world, its mesh and its animation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .layouts import LAYOUTS
from .mesh import Mesh, as_rows, read_only
from .rows import Floats
from .skin import Integers
from .tree import Entry
from .view import Value, View

NODE_KEYS = ("GEOMOBJECT", "HELPEROBJECT", "SHAPEOBJECT", "LIGHTOBJECT", "CAMERAOBJECT")
BONE_PREFIX = "BIP01"

_MESH_KEYS = ("MESH", "MESH_SOFTSKIN")
_ROW_KEYS = ("TM_ROW0", "TM_ROW1", "TM_ROW2", "TM_ROW3")
_TRACK_KEYS = ("CONTROL_POS_TRACK", "CONTROL_ROT_TRACK", "CONTROL_SCALE_TRACK")


class Track(NamedTuple):
    """Samples: a time in ticks and a row of values each."""

    ticks: Integers
    values: Floats


class _Part(View):
    """A *NODE_TM or *TM_ANIMATION block, each of which repeats the name of its node."""

    ORDER = (
        *("NODE_NAME", *_ROW_KEYS, "TM_POS", "TM_ROTAXIS", "TM_ROTANGLE"),
        *("TM_SCALE", "TM_SCALEAXIS", "TM_SCALEAXISANG", *_TRACK_KEYS),
    )

    name = Value("NODE_NAME", "")


class _Samples:
    """A track of the node's *TM_ANIMATION, or None."""

    def __init__(self, key: str) -> None:
        self.key = key

    def __get__(self, node: "Node", owner: type | None = None) -> Track | None:
        block = node.entry.find("TM_ANIMATION")
        if not block or not len(rows := View(block).table(self.key).values):
            return None
        return Track(read_only(rows[:, 0], np.int64), read_only(rows[:, 1:], np.float64))

    def __set__(self, node: "Node", track: tuple[ArrayLike, ArrayLike] | None) -> None:
        if track is not None:
            values = as_rows(track[1], (len(LAYOUTS[self.key].columns) - 1,), self.key)
            rows = as_rows(track[0], (), self.key), values
            table = node.part("TM_ANIMATION").resized_table(self.key, len(values))
            table.values = np.column_stack(rows)
        elif block := node.entry.find("TM_ANIMATION"):
            _Part(block).discard(self.key)
            if all(child.key == "NODE_NAME" for child in block.children or ()):
                node.discard("TM_ANIMATION")


class Node(View):
    """A bone, a slot or a mesh. Its matrix and its samples are in world space.

    Angles turn clockwise about their axis: negate them for the right-hand rule.
    """

    ORDER = (
        *("NODE_NAME", "NODE_PARENT", "NODE_TM", "MATERIAL_REF"),
        *(*_MESH_KEYS, "MESH_ANIMATION", "TM_ANIMATION"),
    )

    name = Value("NODE_NAME", "")  # Document.rename_nodes also changes what refers to the name
    _parent = Value("NODE_PARENT", "")
    _material = Value("MATERIAL_REF", -1)
    positions = _Samples("CONTROL_POS_TRACK")  # x, y, z
    rotations = _Samples("CONTROL_ROT_TRACK")  # axis, angle
    scales = _Samples("CONTROL_SCALE_TRACK")  # x, y, z, then the axis and angle of their frame

    @property
    def parent(self) -> str | None:
        return self._parent or None

    @parent.setter
    def parent(self, name: str | None) -> None:
        if name:
            self._parent = name
        elif self._parent:
            self.discard("NODE_PARENT")

    @property
    def material_index(self) -> int | None:
        return None if self._material == -1 else self._material

    @material_index.setter
    def material_index(self, index: int | None) -> None:
        if index is None:
            self.discard("MATERIAL_REF")
        else:
            self._material = index

    def part(self, key: str) -> _Part:
        """The *NODE_TM or *TM_ANIMATION block, which is added if it is missing."""
        part = _Part(self.ensure_block(key))
        if not part.entry.children:
            part.name = self.name
        return part

    def rename(self, name: str) -> None:
        """Change the name here and in the blocks that repeat it."""
        for part in map(_Part, self.entry.find_all("NODE_TM", "TM_ANIMATION")):
            if part.name.upper() == self.name.upper():
                part.name = name
        self.name = name

    @property
    def matrix(self) -> Floats:
        """4 by 4, for column vectors: *TM_ROW0 is the first column, *TM_ROW3 the position."""
        matrix, block = np.identity(4), self.entry.find("NODE_TM")
        for column, key in enumerate(_ROW_KEYS):
            if row := block and block.find(key):
                matrix[:3, column] = row.numbers(3)
        return read_only(matrix, np.float64)

    @matrix.setter
    def matrix(self, matrix: ArrayLike) -> None:
        new = as_rows(np.asarray(matrix)[np.newaxis], (4, 4), "NODE_TM")[0, :3]
        is_new = not self.entry.find("NODE_TM")
        changed = (new != self.matrix[:3]).any(axis=0) | is_new
        part = self.part("NODE_TM")
        for column in np.flatnonzero(changed):
            part.ensure(_ROW_KEYS[column]).set_numbers(new[:, column])
        if changed[3]:
            part.ensure("TM_POS").set_numbers(new[:, 3])
        if changed[:3].any():
            for key, numbers in _decomposed(new[:, :3]).items():
                if is_new or part.entry.find(key):
                    part.ensure(key).set_numbers(numbers.round(6))

    @property
    def tracks(self) -> tuple[Track | None, ...]:
        return self.positions, self.rotations, self.scales

    @property
    def animated(self) -> bool:
        return self.entry.find("TM_ANIMATION") is not None

    @property
    def other_controllers(self) -> list[str]:
        """The keywords of animation that is saved as 3ds Max's keys, and not as samples."""
        block = self.entry.find("TM_ANIMATION")
        keys = [child.key for child in (block and block.children) or ()]
        return [key for key in keys if key.startswith("CONTROL_") and key not in _TRACK_KEYS]

    @property
    def mesh(self) -> Mesh | None:
        """The mesh at rest. A node with `mesh_frames` often has none."""
        block = self.entry.find(*_MESH_KEYS)
        return Mesh(block) if block else None

    @property
    def mesh_frames(self) -> tuple[Mesh, ...]:
        block = self.entry.find("MESH_ANIMATION")
        return tuple(map(Mesh, block.find_all(*_MESH_KEYS))) if block else ()

    @property
    def shape(self) -> Mesh | None:
        """The mesh at rest, or else the first frame."""
        return self.mesh or next(iter(self.mesh_frames), None)

    def set_mesh(self, vertices: ArrayLike, faces: ArrayLike) -> Mesh:
        """Give the node a mesh, or its mesh a new shape. The other lists stay as they are."""
        mesh = self.mesh or Mesh(self.insert(Entry("MESH", children=[])))
        return self._fill(mesh, mesh.tick, vertices, faces)

    def add_mesh_frame(self, tick: int, vertices: ArrayLike, faces: ArrayLike) -> Mesh:
        frames = View(self.ensure_block("MESH_ANIMATION"))
        return self._fill(Mesh(frames.insert(Entry("MESH", children=[]))), tick, vertices, faces)

    def _fill(self, mesh: Mesh, tick: int, vertices: ArrayLike, faces: ArrayLike) -> Mesh:
        if self.entry.key != "GEOMOBJECT":
            self.entry.keyword = "GEOMOBJECT"
        if not mesh.entry.children:
            mesh.tick = tick
        mesh.vertices = vertices
        mesh.faces = faces
        return mesh


def matrices(nodes: Sequence[Node]) -> Floats:
    """The `matrix` of each."""
    return np.array([node.matrix for node in nodes]).reshape(-1, 4, 4)


def _decomposed(axes: Floats) -> dict[str, Floats]:
    """The lines of *NODE_TM that say again what its first three rows say."""
    left, _, right = np.linalg.svd(axes)
    rotation = left @ right
    rotation *= np.sign(np.linalg.det(rotation))
    # The axis is the direction that the rotation leaves alone.
    axis = np.linalg.svd(rotation - np.identity(3))[2][2]
    sine = axis @ (rotation - rotation.T)[[1, 2, 0], [2, 0, 1]] / 2
    angle = np.arctan2(sine, (np.trace(rotation) - 1) / 2)
    return {
        "TM_ROTAXIS": axis * np.sign(angle.round(6)),
        "TM_ROTANGLE": np.abs([angle]),
        "TM_SCALE": np.diagonal(rotation.T @ axes),
        "TM_SCALEAXIS": np.zeros(3),
        "TM_SCALEAXISANG": np.zeros(1),
    }
