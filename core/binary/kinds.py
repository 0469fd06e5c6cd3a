"""What a kind of field is, and the bounds-checked reader that all kinds read from."""

from typing import Any, TypeVar, overload

from ..errors import FormatError

T = TypeVar("T")


class Kind:
    """One way to store a value. `record` is the value's owner; earlier fields are already set."""

    #: The fewest bytes that a value takes, so that a false count is refused before any work.
    min_size = 0

    def read(self, reader: "Reader", record: Any) -> Any:
        raise NotImplementedError

    def write(self, out: bytearray, value: Any, record: Any) -> None:
        raise NotImplementedError

    def named(self, noun: str) -> None:
        """Learn the name of the field, for messages."""


def kind_of(declared: Any) -> Kind:
    """The kind behind a Kind, an annotated type such as `U32`, or a Record class."""
    if isinstance(declared, Kind):
        return declared
    if isinstance(declared, type):
        return declared.layout()  # type: ignore[attr-defined]
    return kind_of(declared.__metadata__[0])


class Reader:
    """A position in `data` that never passes `end`. Offsets count from the start of the file."""

    __slots__ = ("data", "depth", "end", "offset", "view")

    def __init__(self, data: bytes, offset: int = 0, end: int | None = None) -> None:
        self.data = data
        self.view = memoryview(data)
        self.offset = offset
        self.end = len(data) if end is None else end
        self.depth = 0

    @property
    def remaining(self) -> int:
        return self.end - self.offset

    def error(self, cause: str, offset: int | None = None) -> FormatError:
        return FormatError(cause, offset=self.offset if offset is None else offset)

    def cut_off(self, size: int, noun: str) -> FormatError:
        return self.error(
            f"{size:,} bytes are needed for {noun}, but {self.remaining:,} remain. "
            "The file is cut off or damaged"
        )

    def expect(self, count: int, item_size: int, noun: str, offset: int | None = None) -> None:
        """Refuse a count that the remaining bytes cannot hold; `offset` is where it is stored."""
        if count < 0 or count * item_size > self.end - self.offset:
            cause = f"{count:,} {noun} declared, but {self.remaining:,} bytes remain"
            raise self.error(cause, offset)

    def skip(self, size: int, noun: str = "data") -> int:
        """Step over `size` bytes and return the offset of the first."""
        start = self.offset
        if size < 0 or start + size > self.end:
            raise self.cut_off(size, noun)
        self.offset = start + size
        return start

    def take(self, size: int, noun: str = "data") -> bytes:
        return self.data[self.skip(size, noun) : self.offset]

    def rest(self) -> bytes:
        start, self.offset = self.offset, self.end
        return self.data[start : self.end]

    def until(self, terminator: bytes, noun: str = "text") -> bytes:
        """The bytes before the next `terminator`, which is stepped over."""
        stop = self.data.find(terminator, self.offset, self.end)
        if stop < 0:
            raise self.error(f"{noun} has no end. The file is cut off or damaged")
        return self.take(stop + len(terminator) - self.offset)[: -len(terminator)]

    def section(self, size: int, noun: str = "a chunk") -> "Reader":
        """Step over `size` bytes and return a reader that sees only them."""
        inner = Reader(self.data, self.skip(size, noun), self.offset)
        inner.depth = self.depth
        return inner

    @overload
    def read(self, declared: type[T], record: Any = None) -> T: ...
    @overload
    def read(self, declared: object, record: Any = None) -> Any: ...
    def read(self, declared: Any, record: Any = None) -> Any:
        return kind_of(declared).read(self, record)


def write(out: bytearray, declared: object, value: Any, record: Any = None) -> None:
    """Append `value` to `out` as a Kind, an annotated type or a Record class declares it."""
    kind_of(declared).write(out, value, record)
