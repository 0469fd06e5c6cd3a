"""Links between blocks, and one way to list and rewrite those of any block."""

import struct
from collections.abc import Callable
from dataclasses import field
from functools import cache
from typing import Annotated, Any, NamedTuple

from ....binary import U32, Kind, ListOf, Reader, Record, Scalar, stored_fields
from ....binary.sequences import Counted
from ....errors import FormatError

NO_LINK = -1


class Link(NamedTuple):
    """`owning` is false for a pointer back to a block that belongs to something else."""

    field: str
    target: int
    owning: bool


class Address(int):
    """A memory address that an exporter left where a block number could be. It is no link."""


class LinkKind(Scalar):
    def __init__(self, owning: bool) -> None:
        super().__init__("i")
        self.owning = owning


class LinkListKind(Counted):
    def __init__(self, owning: bool, count: object = U32) -> None:
        super().__init__(count)
        self.owning = owning

    def read(self, reader: Reader, record: Any) -> list[int]:
        count = self.read_count(reader, record, 4)
        return list(struct.unpack_from(f"<{count}i", reader.data, reader.skip(4 * count)))

    def write(self, out: bytearray, value: list[int], record: Any) -> None:
        self.write_count(out, len(value), record)
        try:
            out += struct.pack(f"<{len(value)}i", *value)
        except struct.error as error:
            raise FormatError(f"{self.noun}: a link is not a block number ({error})") from error


class HoldsRecords(Kind):
    """A custom kind whose value is a list of records, or of None, that may have links."""

    item_class: type[Record]


Ref = Annotated[int, LinkKind(owning=True)]
Pointer = Annotated[int, LinkKind(owning=False)]
Refs = Annotated[list[int], LinkListKind(owning=True)]
Pointers = Annotated[list[int], LinkListKind(owning=False)]


def no_items() -> Any:
    """The default of a list field."""
    return field(default_factory=list)


class _LinkFields(NamedTuple):
    single: list[tuple[str, bool]]
    listed: list[tuple[str, bool]]
    nested: dict[str, type]


@cache
def _link_fields(cls: type) -> _LinkFields:
    found = _LinkFields([], [], {})
    for name, kind, _ in stored_fields(cls):
        if isinstance(kind, LinkKind):
            found.single.append((name, kind.owning))
        elif isinstance(kind, LinkListKind):
            found.listed.append((name, kind.owning))
        elif isinstance(kind, HoldsRecords):
            found.nested[name] = kind.item_class
        elif isinstance(kind, ListOf) and any(_link_fields(getattr(kind.item, "cls", Record))):
            found.nested[name] = kind.item.cls  # type: ignore[attr-defined]
    return found


def links(block: Record) -> list[Link]:
    """Every link of a block that is not empty."""
    cls: type = type(block)
    single, listed, nested = _link_fields(cls)
    found = [Link(n, target, owning) for n, owning in single if (target := getattr(block, n)) != -1]
    for name, owning in listed:
        for target in getattr(block, name):
            if target != NO_LINK and not isinstance(target, Address):
                found.append(Link(name, target, owning))
    for name in nested:
        for part in filter(None, getattr(block, name)):
            found += links(part)
    return found


def has_usual_links(block: Record, number: int, count: int) -> bool:
    """Whether it owns only blocks after `number`, and points only at some of the `count`."""
    cls: type = type(block)
    single, listed, nested = _link_fields(cls)
    for name, owning in single:
        if (to := getattr(block, name)) != NO_LINK and not (number if owning else -1) < to < count:
            return False
    for name, owning in listed:
        for to in getattr(block, name):
            if to != NO_LINK and not (number if owning else -1) < to < count:
                return False
    return not nested or all(
        has_usual_links(part, number, count)
        for name in nested
        for part in getattr(block, name)
        if part
    )


def owned_by(block: Record) -> list[int]:
    return [link.target for link in links(block) if link.owning]


def rewrite_links(block: Record, new_target: Callable[[Link], int]) -> None:
    """Replace each link that `links` lists. Lists keep their length, as their order has meaning."""

    def rewritten(name: str, target: int, owning: bool) -> int:
        if target == NO_LINK or isinstance(target, Address):
            return target
        return new_target(Link(name, target, owning))

    cls: type = type(block)
    single, listed, nested = _link_fields(cls)
    for name, owning in single:
        setattr(block, name, rewritten(name, getattr(block, name), owning))
    for name, owning in listed:
        setattr(block, name, [rewritten(name, target, owning) for target in getattr(block, name)])
    for name in nested:
        for part in filter(None, getattr(block, name)):
            rewrite_links(part, new_target)
