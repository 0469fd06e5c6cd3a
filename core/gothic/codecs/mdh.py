"""MDH: a model's hierarchy of bones, slots and meshes."""

import zlib
from collections.abc import Iterable
from dataclasses import field
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ...binary import I16, U16, U32, ListOf, Matrix4, Record, Vector3
from ...errors import FormatError
from ...text import code_page, shown
from .chunks import Chunk, Chunked
from .fields import ORIGIN, Box, Line, Source

NO_PARENT = -1


class Node(Record):
    noun = "node"

    name: Line = ""
    parent: I16 = NO_PARENT
    matrix: Matrix4 = tuple(map(tuple, np.eye(4).tolist()))
    """Rows, relative to the parent, with the translation in the last column."""


class Document(Chunked):
    noun = "hierarchy"
    chunks = (
        Chunk(
            0xD100,
            "nodes",
            ("version", "nodes", "bounds", "collision_bounds", "root_translation", "checksum"),
        ),
        Chunk(0xD110, "source", ("source",)),
        Chunk(0xD120, "end", closes=True),
    )

    version: U32 = 3
    nodes: Annotated[list[Node], ListOf(Node, U16)] = field(default_factory=list)
    bounds: Box = field(default_factory=Box)
    collision_bounds: Box = field(default_factory=Box)
    root_translation: Vector3 = ORIGIN
    """Where the root stood in the source. The compiler moves it to the origin."""
    checksum: U32 = 0
    """Skins and animations name their hierarchy by it. See `checksum_of`."""
    source: Source = field(default_factory=Source)

    def check(self) -> None:
        for index, node in enumerate(self.nodes):
            if not NO_PARENT <= node.parent < index:
                cause = f"its parent is node {node.parent:,}, but a parent comes before its child"
                raise FormatError(cause, part=f"node {index} {shown(node.name)}")

    def model_matrices(self) -> NDArray[np.float64]:
        """Each node's rest matrix in the model's space, without `root_translation`."""
        matrices = np.array([node.matrix for node in self.nodes], float).reshape(-1, 4, 4)
        for index, node in enumerate(self.nodes):
            if node.parent != NO_PARENT:
                matrices[index] = matrices[node.parent] @ matrices[index]
        return matrices


def checksum_of(node_names: Iterable[str]) -> int:
    """The checksum of a hierarchy with these nodes, in this order."""
    return zlib.crc32(code_page.encode("".join(node_names), code_page.WINDOWS_1252))


parse, serialise = Document.from_bytes, Document.to_bytes


def summarise(document: Document) -> dict[str, object]:
    return {
        "nodes": [node.name for node in document.nodes],
        "checksum": document.checksum,
        "source": document.source.path,
    }
