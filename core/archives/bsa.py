"""Morrowind's BSA: sizes and offsets, names, their hashes, and then the files as they are."""

import struct
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..errors import FormatError
from .archive import (
    MAX_NAME_LENGTH,
    Archive,
    Member,
    Numbers,
    decoded,
    encoded,
    refuse_past,
    refuse_too_large,
    refuse_too_many,
    take,
)

_VERSION = 0x100
_LATER_GAMES = (b"BSA\0", b"BTDX")
# Version, bytes of the index before the hashes, files.
_HEADER = struct.Struct("<3I")
_ROW_BYTES, _HASH_BYTES = 12, 8


def read(path: Path) -> Archive:
    with path.open("rb") as stream:
        header = take(stream, _HEADER.size, "the header")
        version, index_size, count = _HEADER.unpack(header)
        if header.startswith(_LATER_GAMES):
            raise FormatError("this is a BSA of Oblivion or a later game, not of Morrowind")
        if version != _VERSION:
            raise FormatError("this does not start like a BSA archive", offset=0)
        refuse_too_many(count, offset=8)
        if index_size < count * _ROW_BYTES:
            raise FormatError(f"{count:,} files do not fit in the index", offset=8)
        index = take(stream, index_size, "the index")
    table = np.frombuffer(index, "<u4", 3 * count).astype(np.int64)
    sizes, offsets = table[: 2 * count].reshape(-1, 2).T
    names = decoded(_names(index[count * _ROW_BYTES :], table[2 * count :]))
    offsets += _HEADER.size + index_size + count * _HASH_BYTES
    refuse_past(path.stat().st_size, names, offsets, sizes)
    return Archive(path, names, offsets, sizes)


def _names(block: bytes, starts: Numbers) -> list[bytes]:
    # They nearly always lie in the index's order, and then splitting takes half the time.
    names = block.split(b"\0", len(starts))[:-1]
    spans = np.fromiter(map(len, names), np.int64) + 1
    if np.array_equal(starts, spans.cumsum() - spans):
        return names
    return [block[at : at + MAX_NAME_LENGTH + 1].partition(b"\0")[0] for at in starts.tolist()]


def name_hash(name: bytes) -> tuple[int, int]:
    """What the game finds a file by."""
    half, first, second = len(name) // 2, 0, 0
    for place, byte in enumerate(name[:half]):
        first ^= byte << 8 * (place % 4)
    for place, byte in enumerate(name[half:]):
        term = byte << 8 * (place % 4)
        second ^= term
        second = (second >> term % 32 | second << 32 - term % 32) & 0xFFFFFFFF
    return first, second


def _spelled(name: str) -> bytes:
    return encoded(name.replace("/", "\\")).lower()


def clashes(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of names with one hash. The original game mixes them up; OpenMW goes by the names."""
    firsts: dict[tuple[int, int], str] = {}
    pairs = ((firsts.setdefault(name_hash(_spelled(name)), name), name) for name in names)
    return [(first, name) for first, name in pairs if first != name]


def doubts(names: Iterable[str]) -> list[str]:
    pairs = clashes(names)
    return [
        f'Morrowind cannot tell "{first}" from "{second}" by their hashes, though OpenMW can. '
        f"Rename one. Pairs like this: {len(pairs):,}"
        for first, second in pairs[:1]
    ]


def write(members: Sequence[Member], stream: BinaryIO) -> None:
    spelled = ((_spelled(member.name), member) for member in members)
    rows = sorted(((name_hash(name), name, each) for name, each in spelled), key=itemgetter(0))
    hashes = [each for each, _, _ in rows]
    names = [name + b"\0" for _, name, _ in rows]
    members = [member for _, _, member in rows]
    *offsets, data_size = accumulate((each.size for each in members), initial=0)
    *starts, names_size = accumulate(map(len, names), initial=0)
    index_size = len(members) * _ROW_BYTES + names_size
    refuse_too_large(_HEADER.size + index_size + len(members) * _HASH_BYTES + data_size)
    stream.write(_HEADER.pack(_VERSION, index_size, len(members)))
    spans = [(each.size, offset) for each, offset in zip(members, offsets, strict=True)]
    stream.write(np.array(spans, "<u4").tobytes() + np.array(starts, "<u4").tobytes())
    stream.write(b"".join(names) + np.array(hashes, "<u4").tobytes())
    for member in members:
        stream.writelines(member.chunks())
