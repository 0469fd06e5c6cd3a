"""A compiled world: a ZEN archive, of any encoding, whose first part is a mesh and its BSP tree."""

import re
from dataclasses import dataclass, field

import numpy as np

from ....binary import U8, U16, U32, Array, Bytes, Integers, Reader, write
from ....errors import FormatError
from .. import msh
from ..fields import check_indices
from .archive import Document as Archive

_START = re.compile(
    rb"(?s)ZenGin Archive.{0,1000}?(?:\[MeshAndBsp % 0 0\]\r?\n?|MeshAndBsp\0%\0)(?=\0\0\x09)"
)
_BLOCK = Bytes(U32)
_POLYGON_LIST, _NODES = 0xC010, 0xC040
_BOX_BYTES, _PLANE_BYTES = 24, 16
_FRONT, _BACK, _FRONT_IS_LEAF, _BACK_IS_LEAF = 1, 2, 4, 8


@dataclass(eq=False)
class World(Archive):
    """Only its mesh is understood. As an archive it has no objects."""

    opening: bytes = b""
    version: int = 0x04090000
    mesh: msh.Document = field(default_factory=msh.Document)
    bsp_tree: bytes = b""
    bsp_offset: int = 0
    """Where that lay in the file, for messages."""
    rest: bytes = b""
    """The objects and the waypoints."""

    def drawn_polygons(self) -> Integers:
        """Those in the tree's leaves. Gothic 1 has coarser ones as well, for the distance."""
        try:
            return self._in_leaves()
        except FormatError as error:
            error.offset = self.bsp_offset + (error.offset or 0)
            raise

    def _in_leaves(self) -> Integers:
        chunks, reader = {}, Reader(self.bsp_tree)
        while reader.remaining and _NODES not in chunks:
            id = reader.read(U16)
            chunks[id] = reader.section(reader.read(U32), "the BSP tree")
        if _POLYGON_LIST not in chunks or _NODES not in chunks:
            return np.arange(len(self.mesh.polygons))
        listed = chunks[_POLYGON_LIST].read(Array("<u4", noun="polygons of the BSP tree"))
        check_indices(listed, len(self.mesh.polygons), "the BSP tree", "polygon")
        has_lod_flag = self.mesh.version == msh.GOTHIC_1_MSH
        ranges = _leaf_ranges(chunks[_NODES], _PLANE_BYTES + has_lod_flag).clip(max=len(listed))
        starts, ends = (np.bincount(each, minlength=len(listed) + 1) for each in ranges.T)
        return np.unique(listed[np.cumsum(starts - ends)[:-1] > 0]).astype(np.intp)


def _leaf_ranges(reader: Reader, branch_bytes: int) -> Integers:
    """Where each leaf's polygons start and end in the tree's list. The front child comes first."""
    nodes, _ = reader.read(U32), reader.read(U32)
    ranges, waiting = [], [nodes == 1][:nodes]
    while waiting:
        reader.skip(_BOX_BYTES, "the BSP tree")
        start, count = reader.read(U32), reader.read(U32)
        if waiting.pop():
            ranges.append((start, start + count))
            continue
        flags = reader.read(U8)
        reader.skip(branch_bytes, "the BSP tree")
        for child, is_leaf in ((_BACK, _BACK_IS_LEAF), (_FRONT, _FRONT_IS_LEAF)):
            if flags & child:
                waiting.append(bool(flags & is_leaf))
    return np.array(ranges, np.int64).reshape(-1, 2)


def read_world(data: bytes) -> World | None:
    """None for an archive without a compiled mesh."""
    if not (opening := _START.match(data)):
        return None
    reader = Reader(data, opening.end())
    version = reader.read(U32)
    block = reader.section(reader.read(U32), "the world's mesh")
    mesh = block.read(msh.Document)
    return World(
        opening=opening[0],
        version=version,
        mesh=mesh,
        bsp_offset=block.offset,
        bsp_tree=block.rest(),
        rest=reader.rest(),
    )


def write_world(world: World) -> bytes:
    out = bytearray(world.opening)
    write(out, U32, world.version)
    write(out, _BLOCK, msh.serialise(world.mesh) + world.bsp_tree)
    return bytes(out + world.rest)
