"""A whole NIF or KF, and the editing of its list of blocks."""

import copy
from collections.abc import Iterable, Iterator
from typing import TypeVar

from ....binary import Record
from .extra_data import NiStringExtraData
from .header import HEADER, VERSION
from .links import NO_LINK, no_items, owned_by, rewrite_links
from .nodes import NiSequenceStreamHelper
from .objects import NiObject

Block = TypeVar("Block", bound=NiObject)


class Document(Record):
    """Links, also those in `roots`, are places in `blocks`."""

    blocks: list[NiObject] = no_items()
    roots: list[int] = no_items()
    header: bytes = HEADER
    version: int = VERSION
    trailing: bytes = b""

    def add(self, block: NiObject) -> int:
        self.blocks.append(block)
        return len(self.blocks) - 1

    def get(self, link: int, cls: type[Block]) -> Block | None:
        """The linked block; None if the link is empty or the block is of another class."""
        block = None if link == NO_LINK else self.blocks[link]
        return block if isinstance(block, cls) else None

    def chain(self, link: int) -> Iterator[int]:
        """The numbers in a chain of controllers, extra data or particle modifiers."""
        while link != NO_LINK:
            yield link
            link = getattr(self.blocks[link], "next", NO_LINK)

    def tracks(self, root: NiSequenceStreamHelper) -> tuple[dict[int, str], list[int]]:
        """A KF's node names by their blocks, and its controllers. Their order pairs them."""
        extras = {at: self.get(at, NiStringExtraData) for at in self.chain(root.extra_data)}
        names = {at: extra.text for at, extra in extras.items() if extra}
        return names, list(self.chain(root.controller))

    def owned(self, starts: Iterable[int]) -> list[int]:
        """The numbers of `starts` and of all that they own, in the file's order."""
        found: set[int] = set()
        waiting = [number for number in starts if number != NO_LINK]
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                waiting += owned_by(self.blocks[number])
        return sorted(found)

    def duplicate(self, numbers: Iterable[int]) -> dict[int, int]:
        """Append copies that link to each other as the originals do. Returns old: new."""
        copies = {number: self.add(copy.deepcopy(self.blocks[number])) for number in list(numbers)}
        for number in copies.values():
            rewrite_links(self.blocks[number], lambda link: copies.get(link.target, link.target))
        return copies

    def keep(self, numbers: Iterable[int]) -> dict[int, int]:
        """Keep these blocks, in this order, and empty the links to others. Returns old: new."""
        places = {old: new for new, old in enumerate(dict.fromkeys(numbers))}
        self.blocks = [self.blocks[old] for old in places]
        for block in self.blocks:
            rewrite_links(block, lambda link: places.get(link.target, NO_LINK))
        self.roots = [places[root] for root in self.roots if root in places]
        return places
