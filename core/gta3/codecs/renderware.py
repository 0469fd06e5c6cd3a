"""RenderWare's chunks, of which DFF and TXD are made: a type, a size, a version stamp, a body."""

import struct
from collections.abc import Callable, Iterable
from dataclasses import field
from typing import Annotated, Any, ClassVar, TypeVar

from ...binary import Kind, Reader, Record, Rest
from ...errors import FormatError
from ...text import code_page

HEADER = struct.Struct("<3I")
GTA3_STAMP = 0x0C02FFFF
"""Version 3.3.0.2, which Vice City reads too."""
STRUCT, STRING, EXTENSION = 1, 2, 3
MAX_PLUGINS = 1000


def version_of(stamp: int) -> int:
    if not stamp >> 16:
        return stamp << 8
    return ((stamp >> 14 & 0x3FF00) + 0x30000) | (stamp >> 16 & 0x3F)


def version_text(stamp: int) -> str:
    version = version_of(stamp)
    return f"{version >> 16}.{version >> 12 & 15}.{version >> 8 & 15}.{version & 255}"


class Chunk(Record):
    """A subclass declares the body."""

    TYPE: ClassVar[int] = STRUCT
    PLUGINS: ClassVar[dict[int, type["Chunk"]]] = {}
    """Those of its Extension that are read."""

    stamp: int = GTA3_STAMP
    rest: bytes = b""
    """What follows the declared fields."""


class Unknown(Chunk):
    """A chunk that is kept as it is."""

    type: int = 0
    data: Annotated[bytes, Rest()] = b""


C = TypeVar("C", bound=Chunk)


def next_type(reader: Reader) -> int | None:
    """None unless a whole chunk follows."""
    if reader.remaining < HEADER.size:
        return None
    type, size, _ = HEADER.unpack_from(reader.data, reader.offset)
    return type if size <= reader.remaining - HEADER.size else None


def read_chunk(reader: Reader, cls: type[C], owner: Any = None) -> C:
    start = reader.skip(HEADER.size, "a chunk's header")
    found, size, stamp = HEADER.unpack_from(reader.data, start)
    if found != cls.TYPE and cls is not Unknown:
        cause = f"a chunk of type {found:#x} stands where one of type {cls.TYPE:#x} belongs"
        raise reader.error(f"{cause}. The file is damaged, or locked against editing", start)
    body = reader.section(size, f"the {cls.noun or 'chunk'}")
    chunk = cls.layout().read(body, owner)
    chunk.stamp, chunk.rest = stamp, body.rest()
    if cls is Unknown:
        chunk.type = found
    return chunk


def type_of(chunk: Chunk) -> int:
    return chunk.type if isinstance(chunk, Unknown) else chunk.TYPE


def write_chunk(out: bytearray, chunk: Chunk) -> None:
    start = len(out)
    out += bytes(HEADER.size)
    chunk.layout().write(out, chunk, None)
    out += chunk.rest
    HEADER.pack_into(out, start, type_of(chunk), len(out) - start - HEADER.size, chunk.stamp)


def bytes_of(chunk: Chunk) -> bytes:
    out = bytearray()
    write_chunk(out, chunk)
    return bytes(out)


class Child(Kind):
    """A chunk within another."""

    min_size = HEADER.size

    def __init__(self, cls: type[Chunk]) -> None:
        self.cls = cls

    def read(self, reader: Reader, record: Any) -> Any:
        return read_chunk(reader, self.cls, record)

    def write(self, out: bytearray, value: Any, record: Any) -> None:
        write_chunk(out, value)


class OptionalChild(Child):
    """One that some exporters leave out."""

    min_size = 0

    def read(self, reader: Reader, record: Any) -> Any:
        return super().read(reader, record) if next_type(reader) == self.cls.TYPE else None

    def write(self, out: bytearray, value: Any, record: Any) -> None:
        if value is not None:
            write_chunk(out, value)


class IfRoom(Kind):
    """A last field that older versions lack."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind

    def read(self, reader: Reader, record: Any) -> Any:
        return self.kind.read(reader, record) if reader.remaining >= self.kind.min_size else None

    def write(self, out: bytearray, value: Any, record: Any) -> None:
        if value is not None:
            self.kind.write(out, value, record)


class Extension(Chunk):
    """The plug-ins at the end of a chunk."""

    TYPE = EXTENSION

    plugins: list[Chunk] = field(default_factory=list)

    @classmethod
    def layout(cls) -> Kind:  # type: ignore[override]
        return _PLUGINS


class _Plugins(Kind):
    def read(self, reader: Reader, record: Any) -> Extension:
        known = record.PLUGINS if record else {}
        plugins: list[Chunk] = []
        while (type := next_type(reader)) is not None and len(plugins) < MAX_PLUGINS:
            plugins.append(read_chunk(reader, known.get(type, Unknown), record))
        return Extension(plugins=plugins)

    def write(self, out: bytearray, value: Extension, record: Any) -> None:
        for plugin in value.plugins:
            write_chunk(out, plugin)


_PLUGINS = _Plugins()


def by_type(*classes: type[Chunk]) -> dict[int, type[Chunk]]:
    return {cls.TYPE: cls for cls in classes}


def plugin_of(extension: Extension | None, cls: type[C]) -> C | None:
    plugins = extension.plugins if extension else ()
    return next((each for each in plugins if isinstance(each, cls)), None)


def with_plugin(extension: Extension | None, cls: type[C], new: C | None, stamp: int) -> Extension:
    """With `new` in the place of the plug-in of its class. None removes that."""
    extension = extension or Extension(stamp=stamp)
    old = plugin_of(extension, cls)
    plugins: Iterable[Chunk | None] = [new if each is old else each for each in extension.plugins]
    kept = [each for each in (plugins if old else (*plugins, new)) if each]
    return Extension(stamp=extension.stamp, rest=extension.rest, plugins=kept)


class Padded(str):
    """Text as it was read, with the NUL and the leftovers behind it."""

    padding = b""


class Text(Kind):
    """Text up to a NUL, in a field of `size` bytes or in all that remains.

    `padding` gives the number of NULs after new text of a length.
    """

    def __init__(self, padding: Callable[[int], int], size: int = 0) -> None:
        self.padding = padding
        self.min_size = size

    def read(self, reader: Reader, record: Any) -> str:
        stored = reader.take(self.min_size or reader.remaining, "a name")
        letters = stored.partition(b"\0")[0]
        text = Padded(code_page.decode(letters))
        text.padding = stored[len(letters) :]
        return text

    def write(self, out: bytearray, value: str, record: Any) -> None:
        letters, size = code_page.encode(value), self.min_size
        if isinstance(value, Padded) and size in (0, len(letters + value.padding)):
            out += letters + value.padding
        elif b"\0" in letters or 0 < size <= len(letters):
            raise FormatError(f'the name "{value}" is too long or has a NUL character. Rename it')
        else:
            out += letters + bytes(self.padding(len(letters)))
