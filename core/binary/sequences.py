"""Fields with a count: text, bytes and lists."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import Any

from ..errors import FormatError
from ..text import code_page
from .kinds import Kind, Reader, kind_of
from .numbers import U32, Scalar

MAX_NESTING = 64


def from_record(source: Any) -> Callable[[Any], Any]:
    """A function of the record, given one already, a field's name or a constant."""
    if isinstance(source, str):
        return attrgetter(source)
    return source if callable(source) else lambda _: source


class Counted(Kind):
    """A kind whose count is a stored prefix, a constant, an earlier field or a function."""

    def __init__(self, count: Any, noun: str = "") -> None:
        self.noun = noun
        self.prefix = None
        if isinstance(count, Kind) or hasattr(count, "__metadata__"):
            prefix = kind_of(count)
            assert isinstance(prefix, Scalar)
            self.prefix = prefix.packing.struct
            self.min_size = prefix.min_size
            self.most = largest(prefix.packing.codes, prefix.min_size)
        self.count_of = from_record(count)

    def named(self, noun: str) -> None:
        self.noun = self.noun or noun

    def read_count(self, reader: Reader, record: Any, item_size: int) -> int:
        """The count, once it is certain that so many items of `item_size` bytes remain."""
        # It runs for every name, list and array of a file, so a sound count costs no further call.
        start, prefix = reader.offset, self.prefix
        if prefix is None:
            count = self.count_of(record)
        elif start + prefix.size > reader.end:
            raise reader.cut_off(prefix.size, f"the number of {self.noun or 'items'}")
        else:
            (count,) = prefix.unpack_from(reader.data, start)
            reader.offset = start + prefix.size
        if count < 0 or count * item_size > reader.end - reader.offset:
            reader.expect(count, item_size, self.noun or "items", start)
        return count

    def write_count(self, out: bytearray, count: int, record: Any) -> None:
        if self.prefix is None:
            if count != (needed := self.count_of(record)):
                raise FormatError(f"{count:,} {self.noun or 'items'}, but {needed:,} are needed")
        elif count > self.most:
            noun = self.noun or "items"
            raise FormatError(f"{count:,} {noun}, but the format holds {self.most:,}")
        else:
            out += self.prefix.pack(count)


def largest(code: str, size: int) -> int:
    """The largest integer of a `struct` code; the lower-case ones are signed."""
    return (1 << (8 * size - code.islower())) - 1


class String(Counted):
    """Text after its length in bytes. `page` counts where the user has chosen no code page."""

    def __init__(self, length: object = U32, page: str = code_page.WINDOWS_1252) -> None:
        super().__init__(length, "characters")
        self.page = page

    def read(self, reader: Reader, record: Any) -> str:
        return code_page.decode(reader.take(self.read_count(reader, record, 1)), self.page)

    def write(self, out: bytearray, value: str, record: Any) -> None:
        data = code_page.encode(value, self.page)
        self.write_count(out, len(data), record)
        out += data


class Bytes(Counted):
    """Bytes as they are: `Bytes(16)` or `Bytes(U32)`."""

    def __init__(self, count: object) -> None:
        super().__init__(count, "bytes")
        if isinstance(count, int):
            self.min_size = count

    def read(self, reader: Reader, record: Any) -> bytes:
        return reader.take(self.read_count(reader, record, 1))

    def write(self, out: bytearray, value: bytes, record: Any) -> None:
        self.write_count(out, len(value), record)
        out += value


class Rest(Kind):
    """All bytes up to the end of the file or section."""

    def read(self, reader: Reader, record: Any) -> bytes:
        return reader.rest()

    def write(self, out: bytearray, value: bytes, record: Any) -> None:
        out += value


class ListOf(Counted):
    """A list of records or of any other kind. `lambda: Node` names a class from inside itself."""

    def __init__(self, item: Any, count: object = U32, noun: str = "") -> None:
        super().__init__(count, noun)
        self._item = item

    @cached_property
    def item(self) -> Kind:
        deferred = getattr(self._item, "__name__", "") == "<lambda>"
        return kind_of(self._item() if deferred else self._item)

    def read(self, reader: Reader, record: Any) -> list[Any]:
        item = self.item
        count = self.read_count(reader, record, item.min_size or 1)
        if not count:
            return []
        # Only through a list can a record hold one of its own class.
        reader.depth += 1
        try:
            if reader.depth >= MAX_NESTING:
                raise reader.error(f"parts are nested more than {MAX_NESTING} deep")
            return [item.read(reader, record) for _ in range(count)]
        finally:
            reader.depth -= 1

    def write(self, out: bytearray, value: list[Any], record: Any) -> None:
        self.write_count(out, len(value), record)
        for each in value:
            self.item.write(out, each, record)
