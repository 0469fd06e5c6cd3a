"""A soft skin: a mesh whose vertices each follow several nodes of a hierarchy."""

import struct
from dataclasses import field
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ...binary import U16, U32, Array, Bytes, Integers, Kind, ListOf, Reader, Rows, empty, write
from ...binary.arrays import converted
from .chunks import Chunk, Chunked
from .counted_rows import head_bytes, interleaved
from .fields import OrientedBox, check_indices
from .mesh import AFTER_MESH, MESH_CHUNK, Mesh

_STORED_WEIGHT = np.dtype([("weight", "<f4"), ("position", "<f4", 3), ("node", "u1")])
WEIGHT = np.dtype([("vertex", "<u4"), *_STORED_WEIGHT.descr])
"""`node` is an index into the hierarchy, and `position` is the vertex in that node's space."""
WEDGE_NORMAL = np.dtype([("normal", "<f4", 3), ("node", "<u4")])

_STORED_FIELDS = ["weight", "position", "node"]
_COUNT = struct.Struct("<I")
_BLOCK = Bytes(U32)


def _read_counts(block: Reader, vertex_count: int) -> NDArray[np.int64]:
    """Each count says where the next one lies, so they can only be read in turn."""
    data, offset, last = block.data, block.offset, block.end - _COUNT.size
    unpack, weight_size = _COUNT.unpack_from, _STORED_WEIGHT.itemsize
    counts = []
    for _ in range(vertex_count):
        if offset > last:
            break
        (count,) = unpack(data, offset)
        counts.append(count)
        offset += _COUNT.size + count * weight_size
    block.skip(offset - block.offset + _COUNT.size * (vertex_count - len(counts)), "the weights")
    return np.array(counts, np.int64)


class _Weights(Kind):
    """A block in which each vertex has a count and that many weights, as one flat array."""

    def read(self, reader: Reader, record: "Skin") -> Rows:
        block = reader.section(reader.read(U32), "the weights")
        start = block.offset
        counts = _read_counts(block, len(record.mesh.positions))
        is_count = head_bytes(counts, _COUNT.size, _STORED_WEIGHT.itemsize)
        stored = np.frombuffer(block.view[start : block.offset], np.uint8)[~is_count]
        weights = np.zeros(counts.sum(), WEIGHT)
        weights[_STORED_FIELDS] = stored.view(_STORED_WEIGHT)
        weights["vertex"] = np.repeat(np.arange(len(counts)), counts)
        record.after_weights = block.rest()
        return weights

    def write(self, out: bytearray, value: Any, record: "Skin") -> None:
        weights = converted(value, WEIGHT, "weights")
        weights = weights[np.argsort(weights["vertex"], kind="stable")]
        counts = np.bincount(weights["vertex"], minlength=len(record.mesh.positions))
        stored = weights[_STORED_FIELDS].astype(_STORED_WEIGHT)
        write(out, _BLOCK, interleaved(counts.astype("<u4"), counts, stored) + record.after_weights)


class Skin(Chunked):
    noun = "skin"
    chunks = (
        Chunk(0xE100, "header", ("version",)),
        MESH_CHUNK,
        Chunk(AFTER_MESH, "weights", ("weights", "wedge_normals", "nodes", "node_bounds")),
        Chunk(0xE110, "end", closes=True),
    )

    version: U32 = 4
    mesh: Mesh = field(default_factory=Mesh)
    weights: Annotated[Rows, _Weights()] = empty(WEIGHT)
    after_weights: bytes = b""
    wedge_normals: Annotated[Rows, Array(WEDGE_NORMAL)] = empty(WEDGE_NORMAL)
    nodes: Annotated[Integers, Array("<i4", count=U16)] = empty("<i4")
    """The nodes that the weights use."""
    node_bounds: Annotated[
        list[OrientedBox], ListOf(OrientedBox, count=lambda skin: len(skin.nodes))
    ] = field(default_factory=list)

    def check(self) -> None:
        check_indices(self.weights["vertex"], len(self.mesh.positions), "a weight", "vertex")

    def posed(self, model_matrices: NDArray[np.float64]) -> NDArray[np.float64]:
        """The vertices as the game shows them, given each node's matrix in the model's space."""
        weights: NDArray[Any] = self.weights
        check_indices(weights["node"], len(model_matrices), "a weight", "node")
        matrices = model_matrices[weights["node"]]
        moved = np.einsum("wij,wj->wi", matrices[:, :3, :3], weights["position"])
        shares = (moved + matrices[:, :3, 3]) * weights["weight"][:, None]
        count = len(self.mesh.positions)
        sums = [np.bincount(weights["vertex"], axis, count) for axis in shares.T]
        return np.stack(sums, axis=1).astype(np.float64, copy=False)
