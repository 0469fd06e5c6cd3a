"""The file's tree, with a place for each time that a block appears in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ....errors import FormatError
from ....scene import Floats
from ....scene.arrays import Flags
from ....scene.transforms import IDENTITY, affine, determinant
from ....scene.tree import MAX_DEPTH
from ...codecs import nif

MAX_PLACES = 50_000
"""Nodes in the tree, counting a shared one each time that it appears."""
MAX_CHAIN = 1_000
"""Controllers or extra data on one node."""

OTHER_FILE = 1 << 31
"""The parent of the roots of another file, from which parts were taken."""

Block = TypeVar("Block", bound=nif.NiObject)
Look = dict[type, int]
"""The number of the property of each class that applies to a node."""
SHOWN_PROPERTIES = (
    nif.NiTexturingProperty,
    nif.NiMaterialProperty,
    nif.NiAlphaProperty,
    nif.NiStencilProperty,
    nif.NiVertexColorProperty,
    nif.NiWireframeProperty,
    nif.NiZBufferProperty,
)


@dataclass(eq=False, slots=True)
class Place:
    id: int
    """The block's number plus one. Later appearances of a block count on from the last block."""
    number: int
    block: Any
    parent: int
    slot: int
    """Its index among the parent's links."""
    look: Look
    children: list[int]

    @property
    def is_node(self) -> bool:
        return isinstance(self.block, nif.NiNode)


class Tree(dict[int, Place]):
    """By id. Parents come first."""

    @cached_property
    def ids(self) -> dict[int, int]:
        """By block number: the id of its first appearance."""
        return {place.number: place.id for place in reversed(self.values())}

    def renumbered(self, ids: Mapping[int, int]) -> "Tree":
        """Under the ids that the same nodes have in another file's Scene."""
        return Tree(
            (
                ids[id],
                replace(
                    at,
                    id=ids[id],
                    parent=ids[at.parent],
                    children=[ids[each] for each in at.children],
                ),
            )
            for id, at in self.items()
        )


def read_tree(document: nif.Document) -> Tree:
    """Links to blocks that cannot stand in a tree are passed over."""
    tree = Tree()
    spare_id = len(document.blocks)
    waiting = [(number, 0, slot, 1) for slot, number in enumerate(document.roots)][::-1]
    links = len(waiting)
    while waiting:
        number, parent, slot, depth = waiting.pop()
        block = None if number == nif.NO_LINK else document.blocks[number]
        if not isinstance(block, nif.NiAVObject):
            continue
        children = block.children if isinstance(block, nif.NiNode) else ()
        links += len(block.properties) + len(children)
        if depth >= MAX_DEPTH:
            raise FormatError(f'"{block.name}" lies {depth} nodes deep, which is past the limit')
        if len(tree) >= MAX_PLACES or links > 20 * MAX_PLACES:
            raise FormatError(f"the tree unfolds to more than {MAX_PLACES:,} nodes")
        id = number + 1
        if id in tree:
            id = spare_id = spare_id + 1
        if parent:
            tree[parent].children.append(id)
        look = look_of(document, block, tree[parent].look if parent else {})
        tree[id] = Place(id, number, block, parent, slot, look, [])
        for at in reversed(range(len(children))):
            waiting.append((children[at], id, at, depth + 1))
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
    number, count = link, 0
    while number != nif.NO_LINK:
        if (count := count + 1) > MAX_CHAIN:
            raise FormatError(f"block {link} starts a chain of more than {MAX_CHAIN:,} blocks")
        if isinstance(block := document.blocks[number], cls):
            found.append((number, block))
        number = getattr(block, "next", nif.NO_LINK)
    return found


def matrices_of(transformed: Sequence[Any]) -> Floats:
    """Of anything with a translation, a rotation and a scale."""
    rotations = np.array([each.rotation for each in transformed], np.float64).reshape(-1, 3, 3)
    scales = np.array([each.scale for each in transformed]).reshape(-1, 1, 1)
    translations = np.array([each.translation for each in transformed]).reshape(-1, 3)
    return affine(rotations * scales, translations)


def matrix_of(transformed: Any) -> Floats:
    return matrices_of([transformed])[0]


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
    return a is b or not _differences(a, b, tolerance).any()


def are_close(a: Floats, b: Floats, tolerance: float = 1e-5) -> Flags:
    """For each pair of matrices."""
    return ~_differences(a, b, tolerance).any(axis=(1, 2))


def _differences(a: Floats, b: Floats, tolerance: float) -> Flags:
    """NaN differs from nothing."""
    return np.abs(a - b) > tolerance * (1 + np.abs(b))


def local_matrices(tree: Tree) -> Floats:
    return matrices_of([place.block for place in tree.values()])


def world_matrices(tree: Tree, local: Floats) -> dict[int, Floats]:
    """`local` is in the tree's order."""
    world = {0: IDENTITY, OTHER_FILE: IDENTITY}
    for place, matrix in zip(tree.values(), local, strict=True):
        world[place.id] = world[place.parent] @ matrix
    return world
