"""The file's tree, with a place for each time that a block appears in it."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from ...errors import FormatError
from ...scene import Floats
from ...scene.transforms import IDENTITY, determinant
from ...scene.tree import MAX_DEPTH
from ..codecs import nif

MAX_PLACES = 50_000
"""Nodes in the tree, counting a shared one each time that it appears."""
MAX_CHAIN = 1_000
"""Controllers or extra data on one node."""

Block = TypeVar("Block", bound=nif.NiObject)
Look = dict[type, int]
"""The number of the property of each class that applies to a node."""
SHOWN_PROPERTIES = (
    nif.NiTexturingProperty,
    nif.NiMaterialProperty,
    nif.NiAlphaProperty,
    nif.NiStencilProperty,
    nif.NiVertexColorProperty,
)


@dataclass(eq=False)
class Place:
    id: int
    """The block's number plus one. Later appearances of a block count on from the last block."""
    number: int
    block: Any
    parent: int
    slot: int
    """Its index among the parent's links."""
    look: Look
    children: list[int] = field(default_factory=list)

    @property
    def is_node(self) -> bool:
        return isinstance(self.block, nif.NiNode)


Tree = dict[int, Place]


def read_tree(document: nif.Document) -> Tree:
    """Parents come first. Links to blocks that cannot stand in a tree are passed over."""
    tree: Tree = {}
    spare_id = len(document.blocks)
    waiting = [(number, 0, slot, 1) for slot, number in enumerate(document.roots)][::-1]
    links = len(waiting)
    while waiting:
        number, parent, slot, depth = waiting.pop()
        block = document.get(number, nif.NiAVObject)
        if block is None:
            continue
        links += len(block.properties) + len(getattr(block, "children", ()))
        if depth >= MAX_DEPTH:
            raise FormatError(f'"{block.name}" lies {depth} nodes deep, which is past the limit')
        if len(tree) >= MAX_PLACES or links > 20 * MAX_PLACES:
            raise FormatError(f"the tree unfolds to more than {MAX_PLACES:,} nodes")
        id = number + 1
        if id in tree:
            id = spare_id = spare_id + 1
        look = look_of(document, block, tree[parent].look if parent else {})
        tree[id] = Place(id, number, block, parent, slot, look)
        if parent:
            tree[parent].children.append(id)
        if isinstance(block, nif.NiNode):
            waiting += [(link, id, at, depth + 1) for at, link in enumerate(block.children)][::-1]
    return tree


def look_of(document: nif.Document, block: nif.NiAVObject, inherited: Look) -> Look:
    own: Look = {}
    for number in block.properties:
        if number != nif.NO_LINK and (cls := type(document.blocks[number])) in SHOWN_PROPERTIES:
            own[cls] = number
    return inherited | own if own else inherited


def chained(document: nif.Document, link: int, cls: type[Block]) -> list[tuple[int, Block]]:
    """The numbers and blocks of one class in a chain of controllers or extra data."""
    found: list[tuple[int, Block]] = []
    if link == nif.NO_LINK:
        return found
    for count, number in enumerate(document.chain(link)):
        if count >= MAX_CHAIN:
            raise FormatError(f"block {link} starts a chain of more than {MAX_CHAIN:,} blocks")
        if isinstance(block := document.blocks[number], cls):
            found.append((number, block))
    return found


def matrix_of(transformed: Any) -> Floats:
    """Of anything with a translation, a rotation and a scale."""
    (a, b, c), (d, e, f), (g, h, i) = transformed.rotation
    (x, y, z), s = transformed.translation, transformed.scale
    rows = (a * s, b * s, c * s, x, d * s, e * s, f * s, y, g * s, h * s, i * s, z, 0, 0, 0, 1)
    return np.array(rows, np.float64).reshape(4, 4)


def set_matrix(transformed: Any, matrix: Floats) -> None:
    """A part that is as it was keeps its numbers."""
    old = matrix_of(transformed)
    if not is_close(old[:3, 3], matrix[:3, 3], 1e-9):
        transformed.translation = tuple(matrix[:3, 3].tolist())
    if not is_close(old[:3, :3], matrix[:3, :3], 1e-9):
        scale = float(np.cbrt(abs(determinant(matrix)))) or 1.0
        if not abs(scale - transformed.scale) <= 1e-5 * scale:
            transformed.scale = scale
        transformed.rotation = tuple(map(tuple, (matrix[:3, :3] / transformed.scale).tolist()))


def is_close(a: Floats, b: Floats, tolerance: float = 1e-5) -> bool:
    """NaN differs from nothing."""
    return a is b or not np.count_nonzero(np.abs(a - b) > tolerance * (1 + np.abs(b)))


def file_worlds(tree: Tree) -> dict[int, Floats]:
    world = {0: IDENTITY}
    for place in tree.values():
        world[place.id] = world[place.parent] @ matrix_of(place.block)
    return world
