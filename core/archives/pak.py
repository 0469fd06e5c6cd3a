"""Painkiller's PAK and PKM: the files, and then an index with scrambled names.

The layout is from the community's descriptions, and has met no file of the game itself.
"""

import struct
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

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

# Whether the files are compressed, offset of the index.
_HEADER = struct.Struct("<?I")
_COUNT = struct.Struct("<I")
# Offset, size, stored size.
_SPAN = struct.Struct("<3I")
# Of what stands before a zipped file: its method, and the lengths of its name and its extra field.
_ZIP_HEADER = struct.Struct("<8xH16x2H")


def _scrambled(names: Sequence[bytes]) -> list[bytes]:
    """Doing it twice gives the names back."""
    lengths = np.array([len(name) for name in names], np.int64)
    starts = lengths.cumsum() - lengths
    first_keys = 2 * lengths + lengths % 5 + np.arange(len(names))
    # In 8 bits, since only the lowest byte of the key counts.
    keys = np.repeat((first_keys - 2 * starts).astype(np.uint8), lengths)
    keys += np.resize(np.arange(0, 256, 2, dtype=np.uint8), len(keys))
    data = (np.frombuffer(b"".join(names), np.uint8) ^ keys).tobytes()
    return [data[at : at + len(name)] for at, name in zip(starts.tolist(), names, strict=True)]


def read(path: Path) -> Archive:
    with path.open("rb") as stream:
        header = take(stream, _HEADER.size, "the header")
        if header.startswith(b"PK"):
            return _read_zip(path)
        is_compressed, end = _HEADER.unpack(header)
        stream.seek(end)
        (count,) = _COUNT.unpack(take(stream, _COUNT.size, "the index"))
        refuse_too_many(count, offset=end)
        scrambled, spans = [], []
        for _ in range(count):
            (length,) = _COUNT.unpack(take(stream, _COUNT.size, "the index"))
            if length > MAX_NAME_LENGTH:
                cause = f"a name is said to have {length:,} letters. The archive is damaged"
                raise FormatError(cause, offset=stream.tell() - _COUNT.size)
            row = take(stream, length + _SPAN.size, "the index")
            scrambled.append(row[:length])
            spans.append(row[length:])
    plain = _scrambled(scrambled)
    files = [row for row, name in enumerate(plain) if not name.endswith((b"/", b"\\"))]
    names = decoded([plain[row] for row in files])
    columns = np.frombuffer(b"".join(spans), "<u4").reshape(-1, 3)[files].astype(np.int64).T
    # One description has the offset last.
    for offsets, sizes, packed in (columns, np.roll(columns, 1, axis=0), columns):
        lengths = packed if is_compressed else sizes
        if (((offsets >= _HEADER.size) & (offsets + lengths <= end)) | (sizes == 0)).all():
            break
    refuse_past(end, names, offsets, lengths * (sizes > 0))

    def unpack(stream: BinaryIO, row: int) -> Chunks:
        return inflated(stream, int(packed[row]), int(sizes[row]))

    return Archive(path, names, offsets, sizes, unpack if is_compressed else None)


def _read_zip(path: Path) -> Archive:
    """The early demo's archives, and some mods."""
    try:
        with zipfile.ZipFile(path) as zipped:
            files = [each for each in zipped.infolist() if not each.orig_filename.endswith("/")]
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError) as error:
        raise FormatError(f"this starts like a zip archive, but is damaged: {error}") from error
    refuse_too_many(len(files))
    spans = [(each.header_offset, each.file_size, each.compress_size) for each in files]
    if not all(0 <= number < 1 << 48 for span in spans for number in span):
        raise FormatError("this starts like a zip archive, but its index is damaged")
    names = decoded([each.orig_filename.encode("cp437", "replace") for each in files])
    offsets, sizes, packed = np.array(spans, np.int64).reshape(-1, 3).T
    refuse_past(path.stat().st_size, names, offsets, packed)

    def unpack(stream: BinaryIO, row: int) -> Chunks:
        method, name, extra = _ZIP_HEADER.unpack(take(stream, _ZIP_HEADER.size, "a header"))
        stream.seek(name + extra, 1)
        if files[row].flag_bits & 1 or method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FormatError("it is encrypted, or compressed by another method than Deflate")
        if method == zipfile.ZIP_STORED:
            return stored(stream, int(sizes[row]))
        return inflated(stream, int(packed[row]), int(sizes[row]), -zlib.MAX_WBITS)

    return Archive(path, names, offsets, sizes, unpack)


def write(members: Sequence[Member], stream: BinaryIO) -> None:
    """Compressed, and with an entry for each folder before its files."""
    names = [encoded(member.name) for member in members]
    rows: dict[bytes, bytes] = {}
    stream.seek(_HEADER.size)
    for name, member in zip(names, members, strict=True):
        offset = stream.tell()
        if member.size:
            deflater = zlib.compressobj()
            stream.writelines(map(deflater.compress, member.chunks()))
            stream.write(deflater.flush())
        refuse_too_large(max(stream.tell(), member.size))
        for folder in (name[: at + 1] for at, letter in enumerate(name) if letter == ord("/")):
            rows.setdefault(folder, _SPAN.pack(offset, 0, 0))
        rows[name] = _SPAN.pack(offset, member.size, stream.tell() - offset)
    end = stream.tell()
    stream.write(_COUNT.pack(len(rows)))
    for name, span in zip(_scrambled(list(rows)), rows.values(), strict=True):
        stream.write(_COUNT.pack(len(name)) + name + span)
    stream.seek(0)
    stream.write(_HEADER.pack(True, end))
