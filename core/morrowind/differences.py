"""Two NIF Documents, whose links are block numbers that shift when a block is added."""

from typing import Any, NamedTuple

from ..differences.change import Change, Changes, quoted
from ..differences.matching import match
from ..differences.records import fingerprint, record_changes
from ..report import counted
from .codecs import nif
from .owners import owner_names


class _Block(NamedTuple):
    kind: str
    owner: str
    content: Any
    """Without the numbers in its links."""
    links: list[int]


def block_changes(old: nif.Document, new: nif.Document) -> Changes:
    """Uses the Documents up: their links become the names of the blocks that they lead to."""
    before, after = _without_links(old), _without_links(new)
    matching = match(
        before,
        after,
        lambda block: (block.kind, block.owner, block.content),
        lambda block: (block.kind, block.owner),
        lambda block: (block.kind, block.content),
        lambda block: block.kind,
    )
    old_names = [f"block {number}" for number in range(len(before))]
    new_names = [f"new block {number}" for number in range(len(after))]
    for first, second in matching.pairs:
        new_names[second] = old_names[first]
    _link_by_name(old, before, old_names)
    _link_by_name(new, after, new_names)
    for first, second in matching.pairs:
        a, b = old.blocks[first], new.blocks[second]
        if before[first].content != after[second].content or nif.links(a) != nif.links(b):
            place = f"block {first} ({before[first].kind}){_owned(before[first].owner)}"
            yield from record_changes(place, a, b)
    yield from _listed("removed", [before[number] for number in matching.removed])
    yield from _listed("added", [after[number] for number in matching.added])
    if matching.is_reordered:
        yield Change("", "the blocks are in another order")
    old.blocks = new.blocks = []
    yield from record_changes("", old, new)


def _without_links(document: nif.Document) -> list[_Block]:
    owners, blocks = owner_names(document), []
    for number, block in enumerate(document.blocks):
        links = _take_links(block)
        kind, owner = type(block).__name__, owners.get(number, "")
        blocks.append(_Block(kind, owner, fingerprint(block), links))
    return blocks


def _take_links(block: nif.NiObject) -> list[int]:
    """Leaves 0 in their places."""
    taken = []

    def take(link: nif.Link) -> int:
        taken.append(link.target)
        return 0

    nif.rewrite_links(block, take)
    return taken


def _link_by_name(document: nif.Document, blocks: list[_Block], names: list[Any]) -> None:
    for record, block in zip(document.blocks, blocks, strict=True):
        _fill_links(record, [names[target] for target in block.links])
    document.roots = [root if root == nif.NO_LINK else names[root] for root in document.roots]


def _fill_links(block: nif.NiObject, targets: list[Any]) -> None:
    waiting = iter(targets)
    nif.rewrite_links(block, lambda _: next(waiting))


def _owned(owner: str) -> str:
    return f" in {quoted(owner)}" if owner else ""


def _listed(verb: str, blocks: list[_Block]) -> Changes:
    kinds: dict[str, list[str]] = {}
    for block in blocks:
        kinds.setdefault(block.owner, []).append(block.kind)
    for owner, found in kinds.items():
        text = f"{counted(len(found), 'block')} {verb}{_owned(owner)}"
        yield Change("", f"{text}: {', '.join(dict.fromkeys(found))}")
