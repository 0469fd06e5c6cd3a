"""Changing a Document's blocks without disturbing those that share them."""

import copy
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from ....context import Context
from ....errors import FormatError
from ....text import code_page
from ...codecs import nif
from .tree import Block, chained


class Editor:
    """A data block is never changed, only succeeded: whatever else links to it keeps it."""

    def __init__(self, document: nif.Document, context: Context) -> None:
        self.document = document
        self.context = context
        self.report = context.report
        self._first_new = len(document.blocks)
        self._predecessors: dict[int, int] = {}
        owned = {to for block in document.blocks for to in nif.owned_by(block)}
        self._strays = set(range(self._first_new)) - owned - set(document.roots)

    def add(self, block: nif.NiObject, succeeds: int = nif.NO_LINK) -> int:
        """The block takes the place in the file of the one that it succeeds, if that one goes."""
        number = self.document.add(block)
        if succeeds != nif.NO_LINK:
            self._predecessors[number] = self._predecessors.get(succeeds, succeeds)
        return number

    def revised(self, number: int, new: Block, old: nif.NiObject | None) -> int:
        """The number under which `new` is to be linked in place of `old`."""
        return number if new == old else self.add(new, number)

    def private_copy(self, number: int) -> dict[int, int]:
        """Copy a node or property with all that points back at it. Returns old: new."""
        block: Any = self.document.blocks[number]
        own = [number, *self.document.chain(block.extra_data)]
        for controller in self.document.chain(block.controller):
            own.append(controller)
            for link in nif.links(self.document.blocks[controller]):
                if isinstance(self.document.blocks[link.target], _PARTICLE_PARTS):
                    own += self.document.chain(link.target)
        if isinstance(block, nif.NiParticles) and block.data != nif.NO_LINK:
            own.append(block.data)
        copies = self.document.duplicate(dict.fromkeys(own))
        self._predecessors |= {new: self._predecessors.get(old, old) for old, new in copies.items()}
        return copies

    def set_chain(self, holder: Any, name: str, numbers: Iterable[int]) -> None:
        """Link the blocks one after the other. One whose `next` must change is copied."""
        link = nif.NO_LINK
        for number in reversed(list(numbers)):
            block: Any = self.document.blocks[number]
            if not hasattr(block, "next"):
                continue
            if block.next != link and isinstance(block, nif.NiExtraData):
                block = copy.copy(block)
                number = self.add(block, number)
            block.next, link = link, number
        setattr(holder, name, link)

    def append(self, holder: Any, name: str, block: nif.NiObject) -> None:
        self.set_chain(holder, name, [*self.document.chain(getattr(holder, name)), self.add(block)])

    def replace(self, holder: Any, name: str, number: int, block: nif.NiObject | None) -> None:
        """Put `block` in the chain in place of `number`, or only take that one out."""
        new = [self.add(block, number)] if block else []
        chain = self.document.chain(getattr(holder, name))
        self.set_chain(holder, name, [n for at in chain for n in (new if at == number else [at])])

    def remove(self, holder: Any, name: str, cls: type[nif.NiObject]) -> None:
        for number, _ in chained(self.document, getattr(holder, name), cls):
            self.replace(holder, name, number, None)

    def convert(self, number: int, cls: type[Block]) -> Block:
        """Give the block another class, with the fields that the two have in common."""
        old = self.document.blocks[number]
        shared = (each.name for each in fields(cls) if hasattr(old, each.name))
        new = self.document.blocks[number] = cls(**{name: getattr(old, name) for name in shared})
        return new

    def text(self, text: str) -> str:
        """Refuses letters that the game's code page lacks."""
        code_page.encode(text, code_page.WINDOWS_1252)
        return text

    def finish(self) -> None:
        """Drop what is no longer linked, and put successors in their places."""
        document = self.document
        kept = set(document.owned([*document.roots, *self._strays]))
        heirs = defaultdict(list)
        for number in sorted(kept):
            old = self._predecessors.get(number, number)
            heirs[number if old in kept else old].append(number)
        order = [number for place in sorted(heirs) for number in heirs[place]]
        new_roots = [root for root in document.roots if root >= self._first_new]
        self._refuse_lost_pointers(kept)
        document.keep([*new_roots, *order])

    def _refuse_lost_pointers(self, kept: set[int]) -> None:
        for number in kept:
            block = self.document.blocks[number]
            if isinstance(block, nif.NiTimeController | nif.NiSkinInstance):
                for link in nif.links(block):
                    if link.target not in kept and link.field != "target":
                        name = getattr(self.document.blocks[link.target], "name", "")
                        raise FormatError(
                            f'"{name}" is gone, but a {type(block).__name__} needs it as its '
                            f"{link.field.replace('_', ' ')}. Keep it, or delete what uses it too"
                        )


_PARTICLE_PARTS = (nif.NiParticleModifier, nif.NiEmitterModifier)
