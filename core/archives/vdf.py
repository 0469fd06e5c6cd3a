"""Gothic's VDF and MOD: a dated header, a tree of names, and the files, plain or zipped."""

import struct
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..errors import FormatError
from .archive import (
    MAX_NAME_LENGTH,
    Archive,
    Chunks,
    Member,
    decoded,
    encoded,
    inflated,
    refuse_past,
    refuse_too_large,
    refuse_too_many,
    stored,
    take,
)

_SIGNATURE = b"PSVDSC_V2.00"
# Comment, signature, the game's line ends, entries, files, time, data size, index offset, kind.
_HEADER = struct.Struct("<256s12s4s6I")
# Name; offset, or a folder's first entry; size; flags; attributes.
_ENTRY = struct.Struct("<64s4I")
_NAME_BYTES = 64
_FOLDER, _LAST = 0x80000000, 0x40000000
_PLAIN, _ZIPPED = 0x50, 0xA0
_ARCHIVE_ATTRIBUTE = 0x20
# Of a zipped file: size, block size, blocks. Of a block: size, packed size, block size.
_ZIP_HEADER = struct.Struct("<3I")
_NEVER_ZIPPED = (".wav", ".ogg")


def read(path: Path) -> Archive:
    with path.open("rb") as stream:
        header = _HEADER.unpack(take(stream, _HEADER.size, "the header"))
        _, signature, _, count, _, date, _, start, kind = header
        if signature != _SIGNATURE:
            raise FormatError("this does not start like a VDF archive", offset=256)
        if kind not in (_PLAIN, _ZIPPED):
            raise FormatError(f"unknown kind of VDF, {kind:#x}", offset=_HEADER.size - 4)
        refuse_too_many(count, offset=272)
        start = stream.seek(start or _HEADER.size)
        entries = list(_ENTRY.iter_unpack(take(stream, count * _ENTRY.size, "the index")))
    files = _files(entries, start)
    names = decoded(list(files.values()))
    offsets, sizes = np.array([entries[row][1:3] for row in files], np.int64).reshape(-1, 2).T
    # A zipped file's length shows only when it is read.
    refuse_past(path.stat().st_size, names, offsets, sizes if kind == _PLAIN else sizes.clip(0, 1))

    def unpack(stream: BinaryIO, row: int) -> Chunks:
        is_plain = names[row].lower().endswith(_NEVER_ZIPPED)
        return (stored if is_plain else _unzipped)(stream, int(sizes[row]))

    return Archive(path, names, offsets, sizes, unpack if kind == _ZIPPED else None, date)


def _files(entries: list[Any], start: int) -> dict[int, bytes]:
    """The whole name of each entry that is a file."""
    files, seen = {}, set()
    folders = [(0, b"")] if entries else []
    while folders:
        first, folder = folders.pop()
        for row in range(first, len(entries)):
            if row in seen:
                cause = "its folders form a cycle, or share their entries. The archive is damaged"
                raise FormatError(cause, offset=start + row * _ENTRY.size)
            seen.add(row)
            name, offset, _, flags, _ = entries[row]
            name = folder + name.partition(b"\0")[0].rstrip(b" ")
            if len(name) > MAX_NAME_LENGTH or (flags & _FOLDER and offset > len(entries)):
                cause = "its folders lie too deep or outside the index. The archive is damaged"
                raise FormatError(cause, offset=start + row * _ENTRY.size)
            if flags & _FOLDER:
                folders.append((offset, name + b"/"))
            else:
                files[row] = name
            if flags & _LAST:
                break
    return dict(sorted(files.items()))


def _unzipped(stream: BinaryIO, size: int) -> Chunks:
    *_, blocks = _ZIP_HEADER.unpack(take(stream, _ZIP_HEADER.size, "the data"))
    left = size
    for _ in range(blocks):
        block, packed, _ = _ZIP_HEADER.unpack(take(stream, _ZIP_HEADER.size, "the data"))
        if (left := left - block) < 0:
            cause = f"it inflates past its stated size of {size:,} bytes"
            raise FormatError(cause, offset=stream.tell())
        yield from inflated(stream, packed, block)
    if left:
        raise FormatError(f"its blocks end short of {size:,} bytes", offset=stream.tell())


def _now() -> int:
    year, month, day, hour, minute, second, *_ = time.localtime()
    return (year - 1980) << 25 | month << 21 | day << 16 | hour << 11 | minute << 5 | second // 2


def write(members: Sequence[Member], stream: BinaryIO) -> None:
    """Dated now, since the newest archive wins."""
    tree: dict[bytes, Any] = {}
    for member in members:
        encoded(member.name)
        *folders, name = (encoded(part, _NAME_BYTES - 1).upper() for part in member.name.split("/"))
        branch = tree
        for folder in folders:
            branch = branch.setdefault(folder, {})
        branch[name] = member
    rows: list[list[Any]] = []

    def add(folder: dict[bytes, Any]) -> None:
        first = len(rows)
        names = sorted(folder, key=lambda name: (isinstance(folder[name], Member), name))
        rows.extend([name, folder[name], _LAST * (name == names[-1]), 0] for name in names)
        for row in rows[first:]:
            if isinstance(row[1], dict):
                row[3] = len(rows)
                add(row[1])

    add(tree)
    offset, size = _HEADER.size + len(rows) * _ENTRY.size, sum(each.size for each in members)
    refuse_too_large(offset + size)
    numbers = len(rows), len(members), _now(), size, _HEADER.size, _PLAIN
    stream.write(_HEADER.pack(b"\x1a" * 256, _SIGNATURE, b"\n\r\n\r", *numbers))
    for name, held, flags, first in rows:
        name = name.ljust(_NAME_BYTES)
        if isinstance(held, Member):
            stream.write(_ENTRY.pack(name, offset, held.size, flags, _ARCHIVE_ATTRIBUTE))
            offset += held.size
        else:
            stream.write(_ENTRY.pack(name, first, 0, flags | _FOLDER, 0))
    for _, held, _, _ in rows:
        if isinstance(held, Member):
            stream.writelines(held.chunks())
