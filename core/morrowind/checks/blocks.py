"""The checked file, and the names by which a modder knows its blocks."""

from dataclasses import dataclass, field
from functools import cached_property

from ...context import Context
from ...game.rules import Part
from ..codecs import nif
from ..owners import owner_names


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
    def _owners(self) -> dict[int, str]:
        return owner_names(self.document)
