"""The mesh inside an MRM, MDM, MDL or MMB. It is Y-up and left-handed, in centimetres."""

from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, NamedTuple

import numpy as np

from ...binary import (
    F32,
    I32,
    U8,
    U16,
    U32,
    Array,
    Bytes,
    Floats,
    Integers,
    Kind,
    Reader,
    Record,
    Rows,
    When,
    empty,
    stored_fields,
    write,
)
from ...errors import FormatError
from ...text import shown
from .chunks import Chunk, check_read, read_fields, write_fields
from .fields import Box, OrientedBox, check_indices
from .materials import Archive, Material, read_materials, write_materials

GOTHIC_1_MESH, GOTHIC_2_MESH = 0x305, 0x905
GAME_OF_VERSION = {GOTHIC_1_MESH: "Gothic 1", 0x805: "Gothic 2", GOTHIC_2_MESH: "Gothic 2"}
MAX_SUBMESHES = 255
MAX_WEDGES = 0xFFFF

MESH_CHUNK = Chunk(0xB100, "mesh", ("mesh",))
AFTER_MESH = 0xB1FF
"""The chunk that closes a mesh. A skin or a morph mesh goes on inside it."""

WEDGE = np.dtype([("normal", "<f4", 3), ("uv", "<f4", 2), ("vertex", "<u2"), ("padding", "<u2")])
PLANE = np.dtype([("distance", "<f4"), ("normal", "<f4", 3)])

_PLANE_TOLERANCE = 0.25
"""How far, in centimetres, a corner may lie from its plane. The compiler's stray as far."""


def _array(dtype: Any, *shape: int, noun: str = "") -> Array:
    """An array whose count comes from the mesh's table, and is passed in place of a record."""
    return Array(dtype, *shape, count=int, noun=noun)


_POINTS = _array("<f4", 3, noun="vertices")
_SPANS = _array("<u4", 2, noun="arrays of the mesh")
_BLOCK = Bytes(U32)


class SubMesh(Record):
    """The faces of one material. Its arrays are declared in the order of the mesh's table."""

    material: Material = field(default_factory=Material)
    triangles: Annotated[Integers, _array("<u2", 3)] = empty("<u2", 3)
    """Of wedges. (c - a) x (b - a) points out of the front."""
    wedges: Annotated[Rows, _array(WEDGE)] = empty(WEDGE)
    """A vertex together with a normal and a UV, whose V runs down the image."""
    colours: Annotated[Integers, _array("<u4")] = empty("<u4")
    triangle_planes: Annotated[Integers, _array("<u2")] = empty("<u2")
    planes: Annotated[Rows, _array(PLANE)] = empty(PLANE)
    # The rest tells the game how to reduce the detail at a distance.
    wedge_map: Annotated[Integers, _array("<u2")] = empty("<u2")
    """For each wedge, the one that it collapses into."""
    vertex_updates: Annotated[Integers, _array("<u2", 2)] = empty("<u2", 2)
    """For each number of vertices from 0, how many triangles and wedges are drawn."""
    triangle_edges: Annotated[Integers, _array("<u2", 3)] = empty("<u2", 3)
    edges: Annotated[Integers, _array("<u2", 2)] = empty("<u2", 2)
    edge_scores: Annotated[Floats, _array("<f4")] = empty("<f4")

    @property
    def triangle_vertices(self) -> Integers:
        return np.asarray(self.wedges["vertex"], np.intp)[self.triangles]

    def split_wedges(self, groups: Integers) -> None:
        """Give a copy of their wedge to the corners of each group. Those of group -1 keep theirs.

        A copy shows only at full detail, and then collapses into its original.
        """
        corners, chosen = self.triangles.astype(np.int64).ravel(), groups >= 0
        if not chosen.any():
            return
        count = len(self.wedges)
        keys = groups[chosen].astype(np.int64) * count + corners[chosen]
        copies, places = np.unique(keys, return_inverse=True)
        if count + len(copies) > MAX_WEDGES:
            raise FormatError(f"a material would have over {MAX_WEDGES:,} corners. Export as 3DS")
        corners[chosen] = count + places
        self.triangles = corners.reshape(-1, 3)
        self.wedges = np.concatenate([self.wedges, self.wedges[copies % count]])
        if len(self.wedge_map) == count:
            self.wedge_map = np.append(self.wedge_map, copies % count)
        if len(self.colours) == count:
            self.colours = np.append(self.colours, self.colours[copies % count])
        if len(self.vertex_updates):
            self.vertex_updates[-1, 1] = len(self.wedges)


_SUBMESH_ARRAYS = [(name, kind) for name, kind, _ in stored_fields(SubMesh) if name != "material"]
_COMPILER_ORDER = (0, 1, 5, 2, 6, 3, 4, 7, 8, 9)
"""The order in which the compiler stores those arrays."""


@dataclass
class Placement:
    """Where another tool put the arrays. It holds for as long as they keep their lengths."""

    spans: list[list[int]]
    """The offset and the count of each."""
    background: bytes
    """The block that holds them, with zeros in their places."""


class Mesh(Record):
    """The stored fields below end the chunk; the arrays and the materials come before them."""

    version: int = GOTHIC_2_MESH
    positions: Floats = empty("<f4", 3)
    normals: Floats = empty("<f4", 3)
    """One a vertex in skins and morph meshes; else none."""
    submeshes: list[SubMesh] = field(default_factory=list)
    archive: Archive = field(default_factory=Archive, compare=False)
    placement: Placement | None = None

    alpha_test: Annotated[U8, When(lambda mesh: mesh.version != GOTHIC_1_MESH)] = 0
    bounds: Box = field(default_factory=Box)
    oriented_bounds: OrientedBox = field(default_factory=OrientedBox)
    lod_strength: F32 = 1.0
    lod_distance_bias: F32 = 0.0
    lod_morphing: F32 = 0.0
    lod_least_vertices: I32 = 0

    @classmethod
    @cache
    def layout(cls) -> Kind:
        return _MeshLayout()

    def check(self) -> None:
        if len(self.submeshes) > MAX_SUBMESHES:
            cause = f"{len(self.submeshes):,} materials, but a mesh holds {MAX_SUBMESHES}"
            raise FormatError(cause)
        for submesh in self.submeshes:
            part = f"material {shown(submesh.material.name)}"
            check_indices(submesh.triangles, len(submesh.wedges), "a triangle", "wedge", part)
            check_indices(submesh.wedges["vertex"], len(self.positions), "a wedge", "vertex", part)

    def refit(self, old_positions: Floats | None = None) -> None:
        """Work out the bounds and the triangles' planes again, after vertices have moved."""
        old = self.positions if old_positions is None else old_positions
        faces = [np.zeros((0, 3), np.intp), *(each.triangle_vertices for each in self.submeshes)]
        corners = np.concatenate(faces)
        self.bounds = self.bounds.refitted(self.positions)
        self.oriented_bounds = self.oriented_bounds.refitted(old[corners], self.positions[corners])
        for submesh in self.submeshes:
            if len(submesh.planes):
                _refit_planes(submesh, self.positions)

    def copy_vertices(self, vertices: Integers) -> None:
        """The copies come last, so they are the first to go as the game reduces the detail."""
        count = len(self.positions)
        self.positions = np.concatenate([self.positions, self.positions[vertices]])
        if len(self.normals) == count:
            self.normals = np.concatenate([self.normals, self.normals[vertices]])
        for submesh in self.submeshes:
            if len(updates := submesh.vertex_updates):
                submesh.vertex_updates = np.pad(updates, ((0, len(vertices)), (0, 0)), "edge")

    def summarise(self) -> dict[str, object]:
        materials = [submesh.material for submesh in self.submeshes]
        facts: dict[str, object] = {
            "positions": len(self.positions),
            "triangles": sum(len(submesh.triangles) for submesh in self.submeshes),
            "textures": [material.texture for material in materials],
        }
        if details := [each.detail_texture for each in materials if each.detail_texture]:
            facts["detail_textures"] = details
        return facts


def _refit_planes(submesh: SubMesh, positions: Floats) -> None:
    """Triangles share planes: keep each plane that still fits, and add those that are needed."""
    a, b, c = corners = np.asarray(positions, float)[submesh.triangle_vertices.T]
    normals = np.cross(c - a, b - a)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    fresh = np.zeros(len(normals), PLANE)
    fresh["normal"], fresh["distance"] = normals, (normals * a).sum(1)
    chosen = np.array(submesh.triangle_planes, np.int64)
    if len(chosen) != len(fresh) or (chosen >= len(submesh.planes)).any():
        submesh.planes, submesh.triangle_planes = fresh, np.arange(len(fresh))
        return
    old = submesh.planes[chosen]
    strays = np.abs((corners * old["normal"]).sum(2) - old["distance"]).max(0) > _PLANE_TOLERANCE
    strays |= (normals * old["normal"]).sum(1) < 0
    chosen[strays] = len(submesh.planes) + np.arange(strays.sum())
    used, submesh.triangle_planes = np.unique(chosen, return_inverse=True)
    submesh.planes = np.concatenate([submesh.planes, fresh[strays]])[used]


class _Slot(NamedTuple):
    owner: Record
    name: str
    kind: Kind


def _slots(mesh: Mesh) -> list[_Slot]:
    """Every array of a mesh, in the order of its table."""
    own = [_Slot(mesh, "positions", _POINTS), _Slot(mesh, "normals", _POINTS)]
    return own + [_Slot(each, *array) for each in mesh.submeshes for array in _SUBMESH_ARRAYS]


def _compiler_spans(counts: list[int], sizes: list[int]) -> list[list[int]]:
    """The table of arrays that lie as the compiler puts them."""
    firsts = range(2, len(sizes), len(_COMPILER_ORDER))
    spans, offset = [[0, count] for count in counts], 0
    for index in [0, 1, *(first + step for first in firsts for step in _COMPILER_ORDER)]:
        spans[index][0] = offset
        offset += sizes[index]
    return spans


class _MeshLayout(Kind):
    """A version, a block of arrays, a table of where they lie, the materials and the bounds."""

    def read(self, reader: Reader, record: Any) -> Mesh:
        start = reader.offset
        mesh = Mesh(version=reader.read(U16))
        if mesh.version not in GAME_OF_VERSION:
            raise reader.error(f"mesh version {mesh.version:#x} is not of Gothic 1 or 2", start)
        block = reader.section(reader.read(U32), "the mesh's arrays")
        count = reader.read(U8)
        spans = reader.read(_SPANS, 2 + count * len(_SUBMESH_ARRAYS)).tolist()
        materials, mesh.archive = read_materials(reader, count)
        mesh.submeshes = [SubMesh(material=material) for material in materials]
        read_fields(reader, mesh)
        _read_arrays(mesh, block, spans)
        check_read(mesh, start)
        return mesh

    def write(self, out: bytearray, value: Mesh, record: Any) -> None:
        value.check()
        block, spans = _block_of_arrays(value)
        write(out, U16, value.version)
        write(out, _BLOCK, block)
        write(out, U8, len(value.submeshes))
        write(out, _SPANS, spans, len(spans))
        write_materials(out, [submesh.material for submesh in value.submeshes], value.archive)
        write_fields(out, value)


def _read_arrays(mesh: Mesh, block: Reader, spans: list[list[int]]) -> None:
    start, slots = block.offset, _slots(mesh)
    sizes, end = [0] * len(spans), start
    for index in sorted(range(len(spans)), key=spans.__getitem__):
        (offset, count), (owner, name, kind) = spans[index], slots[index]
        if count:
            if not end <= start + offset <= block.end:
                raise block.error(f"the mesh's {name} overlap other data. The file is damaged")
            block.offset = start + offset
            setattr(owner, name, kind.read(block, count))
            end, sizes[index] = block.offset, block.offset - start - offset
    counts = [count for _, count in spans]
    if start + sum(sizes) != block.end or spans != _compiler_spans(counts, sizes):
        background = bytearray(block.view[start : block.end])
        for (offset, _), size in zip(spans, sizes, strict=True):
            background[offset : offset + size] = bytes(size)
        mesh.placement = Placement(spans, bytes(background))


def _block_of_arrays(mesh: Mesh) -> tuple[bytearray, list[list[int]]]:
    counts, contents = [], []
    for owner, name, kind in _slots(mesh):
        array, content = getattr(owner, name), bytearray()
        kind.write(content, array, len(array))
        counts.append(len(array))
        contents.append(content)
    if mesh.placement and [count for _, count in mesh.placement.spans] == counts:
        block, spans = bytearray(mesh.placement.background), mesh.placement.spans
    else:
        sizes = [len(content) for content in contents]
        block, spans = bytearray(sum(sizes)), _compiler_spans(counts, sizes)
    for (offset, _), content in zip(spans, contents, strict=True):
        block[offset : offset + len(content)] = content
    return block, spans
