"""The container of every compiled model file: chunks of a 16-bit id, a 32-bit length and data."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

from ...binary import U16, U32, Bytes, Derived, Kind, Reader, Record, stored_fields, write
from ...errors import FormatError

MAX_CHUNKS = 1000
"""In one part of a file. The game writes at most six."""

_HEADER_BYTES = 6
_CONTENT = Bytes(U32)


@dataclass(frozen=True)
class Chunk:
    """A chunk that a format knows, and the fields of the record that it holds."""

    id: int
    noun: str
    fields: tuple[str, ...] = ()
    followed_by: tuple[str, ...] = ()
    """Fields that come after the chunk, outside its length."""
    only_with: str = ""
    """The list without whose items the chunk may be absent."""
    closes: bool = False


class StoredChunk(NamedTuple):
    id: int
    unread: bytes
    """All of an unknown chunk, or what follows the fields of a known one."""


class Chunked(Record):
    """A record whose stored fields are spread over `chunks`, listed in the game's order."""

    chunks: ClassVar[tuple[Chunk, ...]] = ()
    stored_chunks: list[StoredChunk] = field(default_factory=list, compare=False)
    trailing: bytes = b""
    """What follows the last chunk of a file."""

    @classmethod
    @cache
    def layout(cls) -> Kind:
        return _ChunkLayout(cls)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        reader = Reader(data)
        document = reader.read(cls)
        document.trailing = reader.rest()
        return document

    def to_bytes(self) -> bytes:
        out = bytearray()
        write(out, type(self), self)
        return bytes(out + self.trailing)


def read_fields(reader: Reader, record: Record, names: Iterable[str] | None = None) -> None:
    """Read stored fields, by default all, into a record that already holds what they depend on."""
    for name, kind in _present_fields(record, names):
        setattr(record, name, kind.read(reader, record))


def write_fields(out: bytearray, record: Record, names: Iterable[str] | None = None) -> None:
    for name, kind in _present_fields(record, names):
        kind.write(out, getattr(record, name), record)


def check_read(record: Record, offset: int) -> None:
    """Check a record that was read from `offset`."""
    try:
        record.check()
    except FormatError as error:
        error.offset = offset
        raise


def _present_fields(record: Record, names: Iterable[str] | None) -> list[tuple[str, Kind]]:
    cls: type = type(record)
    return [
        (name, kind)
        for name, kind, when in stored_fields(cls)
        if (names is None or name in names) and (when is None or when.holds(record))
    ]


class _ChunkLayout(Kind):
    min_size = _HEADER_BYTES

    def __init__(self, cls: type[Chunked]) -> None:
        self.cls = cls
        self.known = {chunk.id: chunk for chunk in cls.chunks}

    def read(self, reader: Reader, record: Any) -> Chunked:
        result, start = self.cls(), reader.offset
        sections = self._sections(reader, result)
        present = dict(sections)
        # In the game's order, whatever the file's: a later chunk may need an earlier one's counts.
        for chunk in self.cls.chunks:
            if chunk.id not in present and not chunk.only_with:
                raise reader.error(
                    f"the {chunk.noun} chunk (0x{chunk.id:04X}) of the {self.cls.noun} is missing. "
                    "The file is cut off, damaged or of another format"
                )
            if chunk.id in present and not chunk.followed_by:
                read_fields(present[chunk.id], result, chunk.fields)
        result.stored_chunks = [StoredChunk(key, section.rest()) for key, section in sections]
        check_read(result, start)
        return result

    def _sections(self, reader: Reader, result: Chunked) -> list[tuple[int, Reader]]:
        sections: list[tuple[int, Reader]] = []
        while reader.remaining >= _HEADER_BYTES:
            if len(sections) == MAX_CHUNKS:
                raise reader.error(f"more than {MAX_CHUNKS:,} chunks. The file is damaged")
            start = reader.offset
            key, section = self._section(reader)
            chunk = self.known.get(key)
            if chunk and any(key == earlier for earlier, _ in sections):
                raise reader.error(f"a second {chunk.noun} chunk. The file is damaged", start)
            sections.append((key, section))
            if chunk and chunk.followed_by:
                read_fields(section, result, chunk.fields)
                read_fields(reader, result, chunk.followed_by)
            if chunk and chunk.closes:
                break
        return sections

    def _section(self, reader: Reader) -> tuple[int, Reader]:
        start = reader.offset
        key, size = reader.read(U16), reader.read(U32)
        if size > reader.remaining:
            noun, cause = "unknown", f"damaged, or holds no {self.cls.noun}"
            if key in self.known:
                noun, cause = self.known[key].noun, "cut off or damaged"
            raise reader.error(
                f"the {noun} chunk (0x{key:04X}) declares {size:,} bytes, "
                f"but {reader.remaining:,} remain. The file is {cause}",
                start,
            )
        return key, reader.section(size)

    def write(self, out: bytearray, value: Chunked, record: Any) -> None:
        value = copy.copy(value)
        for name, kind in _present_fields(value, None):
            if isinstance(kind, Derived):
                setattr(value, name, kind.compute(value))
        value.check()
        for key, unread in self._in_file_order(value):
            chunk = self.known.get(key) or Chunk(key, "unknown")
            content = bytearray()
            write_fields(content, value, chunk.fields)
            write(out, U16, key)
            write(out, _CONTENT, content + unread)
            write_fields(out, value, chunk.followed_by)

    def _in_file_order(self, value: Chunked) -> list[StoredChunk]:
        """The chunks that were read, and each newly needed one ahead of its successor."""
        order = list(value.stored_chunks)
        place = len(order)
        for chunk in reversed(self.cls.chunks):
            keys = [stored.id for stored in order]
            if chunk.id in keys:
                place = keys.index(chunk.id)
            elif not chunk.only_with or getattr(value, chunk.only_with):
                order.insert(place, StoredChunk(chunk.id, b""))
        return order
