"""The checked file, and the names by which a modder knows its blocks."""

from dataclasses import dataclass, field
from functools import cached_property

from ...context import Context
from ...game.rules import Part
from ..codecs import nif
from ..owners import owner_names


def nodes_in_order(document: nif.Document) -> dict[int, nif.NiAVObject]:
    """As the game meets them: depth first, whatever their order in the file."""
    nodes, waiting = {}, document.roots[:1]
    while waiting:
        number = waiting.pop()
        if number not in nodes and (node := document.get(number, nif.NiAVObject)):
            nodes[number] = node
            waiting += reversed(node.children) if isinstance(node, nif.NiNode) else ()
    return nodes


@dataclass
class Blocks:
    document: nif.Document
    context: Context
    checked_textures: set[str] = field(default_factory=set)

    @property
    def is_kf(self) -> bool:
        return self.context.path.suffix.lower() == ".kf"

    def part(self, number: int) -> Part:
        """The block, named after the node or shape that it belongs to."""
        blocks = self.document.blocks
        within = f"block {number} ({type(blocks[number]).__name__})"
        owner = self._owners.get(number)
        return Part("in" if owner else "", owner or "", within)

    @cached_property
    def nodes(self) -> dict[int, nif.NiAVObject]:
        return nodes_in_order(self.document)

    @cached_property
    def first_named(self) -> dict[str, int]:
        """By a name in lower case: the node that the game takes for it."""
        return {node.name.lower(): number for number, node in reversed(self.nodes.items())}

    @cached_property
    def _owners(self) -> dict[int, str]:
        return owner_names(self.document)
