"""What every archive is once its index is read: names, and the way to each one's bytes."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import FormatError, about_file
from ..text import code_page, shown

MAX_ENTRIES = 500_000
MAX_NAME_LENGTH = 260
MAX_INDEX_BYTES = 64 << 20
MAX_OFFSET = (1 << 32) - 1
CHUNK = 1 << 20

Numbers = NDArray[np.int64]
Chunks = Iterator[bytes]

# Windows drops the dots and spaces at the end of a name, and a colon starts a drive or a stream.
_LEADS_OUT = re.compile(r"[\n/]\.[. ]+[\n/]|\n/|:")
_IDLE_STEPS = re.compile(r"(?<=[\n/])(?:\.?/)+")


def parts_of(name: str) -> tuple[str, ...]:
    """The steps of a name from a file, in which neither a drive nor a leading slash counts."""
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))


@dataclass(eq=False)
class Archive:
    path: Path
    """The file that holds the data."""
    names: list[str]
    """Of the files, in the index's order, with forward slashes."""
    offsets: Numbers
    sizes: Numbers
    """When unpacked."""
    unpack: Callable[[BinaryIO, int], Chunks] | None = None
    """For compressed files: given the stream at a row's offset, and the row."""
    time: int = 0
    """The date in the header, where there is one. A later one is greater."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        """Of two files with one name, the first counts."""
        rows = range(len(self.names))
        return dict(zip(map(str.lower, reversed(self.names)), reversed(rows), strict=True))

    @cached_property
    def _folders(self) -> dict[str, dict[str, str]]:
        folders: dict[str, dict[str, str]] = {"": {}}
        for path in sorted(self.names):
            while True:
                path, _, name = path.rpartition("/")
                is_known = (key := path.lower()) in folders
                folders.setdefault(key, {}).setdefault(name.lower(), name)
                if is_known:
                    break
        return folders

    @cached_property
    def _by_file_name(self) -> dict[str, str]:
        return {name.rpartition("/")[2].lower(): name for name in reversed(self.names)}

    def row_of(self, name: str) -> int | None:
        return self._rows.get(name.lower())

    def listing(self, folder: str) -> dict[str, str]:
        """The files and folders in a folder, by their lower-case names."""
        return self._folders.get(folder.lower(), {})

    def named(self, file_name: str) -> str | None:
        """The whole name of a file that may lie in any folder."""
        return self._by_file_name.get(file_name.lower())

    def chunks(self, row: int) -> Chunks:
        """A file's bytes, a piece at a time."""
        size = int(self.sizes[row])
        try:
            with about_file(self.path), self.path.open("rb") as stream:
                stream.seek(int(self.offsets[row]))
                if size:
                    yield from self.unpack(stream, row) if self.unpack else stored(stream, size)
        except FormatError as error:
            error.part = f"entry {shown(self.names[row])}"
            raise


class Member(NamedTuple):
    """A file that is to be packed."""

    name: str
    size: int
    chunks: Callable[[], Iterable[bytes]]


Reader = Callable[[Path], Archive]
Writer = Callable[..., None]
"""Takes the members, and then a stream for each of the archive's files."""


def take(stream: BinaryIO, size: int, what: str) -> bytes:
    offset = stream.tell()
    if size > MAX_INDEX_BYTES:
        cause = f"{what} is said to have {size:,} bytes; the limit is {MAX_INDEX_BYTES:,}"
        raise FormatError(cause, offset=offset)
    if len(data := stream.read(size)) < size:
        raise FormatError(f"the file ends within {what}. It is cut off or damaged", offset=offset)
    return data


def stored(stream: BinaryIO, size: int) -> Chunks:
    for start in range(0, size, CHUNK):
        yield take(stream, min(CHUNK, size - start), "the data")


def inflated(stream: BinaryIO, packed: int, size: int, window: int = zlib.MAX_WBITS) -> Chunks:
    """A zlib stream, which is given up as soon as it passes its stated size."""
    offset, inflater, left = stream.tell(), zlib.decompressobj(window), size
    try:
        for data in stored(stream, packed):
            while not inflater.eof and (chunk := inflater.decompress(data, min(CHUNK, left + 1))):
                if (left := left - len(chunk)) < 0:
                    cause = f"it inflates past its stated size of {size:,} bytes"
                    raise FormatError(cause, offset=offset)
                yield chunk
                data = inflater.unconsumed_tail
    except zlib.error as error:
        raise FormatError("its compressed data is damaged", offset=offset) from error
    if left or not inflater.eof:
        raise FormatError(f"its compressed data ends short of {size:,} bytes", offset=offset)


def refuse_too_many(count: int, offset: int | None = None) -> None:
    if count > MAX_ENTRIES:
        raise FormatError(f"{count:,} entries; the limit is {MAX_ENTRIES:,}", offset=offset)


def refuse_past(end: int, names: Sequence[str], offsets: Numbers, sizes: Numbers) -> None:
    outside = (offsets + sizes > end) & (sizes > 0)
    if outside.any():
        row = int(outside.argmax())
        raise FormatError(
            f"its {sizes[row]:,} bytes at {offsets[row]:,} pass the end of the data at {end:,}. "
            "The archive is cut off or damaged",
            part=f"entry {shown(names[row])}",
        )


def decoded(names: Sequence[bytes]) -> list[str]:
    """With forward slashes. An archive is refused if a name could lead out of a folder."""
    if not names:
        return []
    if max(map(len, names)) > MAX_NAME_LENGTH:
        raise FormatError(f"a name in the index has more than {MAX_NAME_LENGTH} letters")
    lines = code_page.decode(b"\n".join([b"", *names, b""]), code_page.WINDOWS_1252)
    lines = lines.replace("\\", "/")
    if lines.count("\n") != len(names) + 1 or "\0" in lines:
        raise FormatError("a name in the index has a control character. The archive is damaged")
    is_odd = any(sign in lines for sign in (":", "/.", "\n.", "\n/", "//"))
    if is_odd and (found := _LEADS_OUT.search(lines)):
        name = lines.split("\n")[lines.count("\n", 0, found.start() + 1)]
        raise FormatError("this name leads out of the archive", part=f"entry {shown(name)}")
    if is_odd:
        lines = _IDLE_STEPS.sub("", lines)
    if any(sign in lines for sign in ("\n\n", "/\n", "/.\n", "\n.\n")):
        raise FormatError("a file in the index has no name. The archive is damaged")
    return lines[1:-1].split("\n")


def encoded(name: str, longest: int = MAX_NAME_LENGTH) -> bytes:
    try:
        data = code_page.encode(name, code_page.WINDOWS_1252)
        decoded([data])
    except FormatError as error:
        raise FormatError(error.cause, part=f'"{name}"') from None
    if len(data) > longest:
        cause = f"this archive's names have at most {longest} letters. Rename the file"
        raise FormatError(cause, part=f'"{name}"')
    return data


def refuse_too_large(size: int) -> None:
    if size > MAX_OFFSET:
        raise FormatError("this archive holds at most 4 GB. Pack the folder in several parts")
