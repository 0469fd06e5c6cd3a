"""The names and the directory of objects with which a PKMDL and a DAT open."""

from collections.abc import Callable, Sequence
from dataclasses import field, replace
from itertools import count
from typing import TypeVar

from ...binary import U32, ListOf, Reader, Record, write
from .names import Name


class Entry(Record):
    """A row of the directory. Its class and its name are indices into the file's names.

    `size` and `offset` are worked out on writing.
    """

    unknown: U32 = 0
    kind: U32 = 2
    name_index: U32 = 1
    size: U32 = 0
    offset: U32 = 0


class Placed(Record):
    """What a file finds by its offset.

    Objects are stored in the order of their `rank`, and `trailing` lies between one and the next.
    """

    trailing: bytes = b""
    rank: int = 0


class Listed(Placed):
    """`size_excess` is how much the directory's size exceeds the object's own."""

    entry: Entry = field(default_factory=Entry)
    size_excess: int = 0


P = TypeVar("P", bound=Placed)
L = TypeVar("L", bound=Listed)

_NAMES = ListOf(Name, noun="names")
_DIRECTORY = ListOf(Entry, noun="objects")


def read_placed(
    reader: Reader, offsets: list[int], read: Callable[[int], P]
) -> tuple[list[P], bytes]:
    """The object that `read` gives for each row of `offsets`, and the padding before the first."""
    objects, gaps = {}, []
    for rank, (offset, row) in enumerate(sorted(zip(offsets, count()))):
        if offset < reader.offset:
            raise reader.error(f"an object starts at byte {offset:,}, inside what precedes it")
        if offset > reader.end:
            raise reader.error(f"an object starts at byte {offset:,}, past the end of the file")
        gaps.append(reader.take(offset - reader.offset))
        objects[row] = read(row)
        objects[row].rank = rank
    gaps.append(reader.rest())
    for item, gap in zip(objects.values(), gaps[1:], strict=True):
        item.trailing = gap
    return [objects[row] for row in range(len(offsets))], gaps[0]


def parse(
    data: bytes, read: Callable[[Reader, Entry, list[str]], L]
) -> tuple[list[str], list[L], bytes]:
    """The names, the objects in the directory's order, and the padding that follows it."""
    reader = Reader(data)
    names, entries = reader.read(_NAMES), reader.read(_DIRECTORY)

    def listed(row: int) -> L:
        item = read(reader, entry := entries[row], names)
        item.entry, item.size_excess = entry, entry.size - (reader.offset - entry.offset)
        return item

    return names, *read_placed(reader, [entry.offset for entry in entries], listed)


def serialise(
    names: list[str], objects: Sequence[L], padding: bytes, content: Callable[[L], Record]
) -> bytes:
    out, directory = bytearray(), bytearray()
    write(out, _NAMES, names)
    entries = [replace(item.entry) for item in objects]
    directory_start = len(out)
    write(out, _DIRECTORY, entries)
    out += padding
    for item, entry in sorted(zip(objects, entries, strict=True), key=lambda pair: pair[0].rank):
        entry.offset = len(out)
        write(out, type(content(item)), content(item))
        entry.size = max(len(out) - entry.offset + item.size_excess, 0)
        out += item.trailing
    write(directory, _DIRECTORY, entries)
    out[directory_start : directory_start + len(directory)] = directory
    return bytes(out)
