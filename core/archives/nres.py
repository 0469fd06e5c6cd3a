"""The index of Parkan's NRes, at the end of the file. Parkan's own codec edits and writes one."""

import struct
from pathlib import Path

import numpy as np

from ..errors import FormatError
from .archive import Archive, decoded, refuse_past, take

EXTENSIONS = (".lib", ".rlb", ".dlb", ".res", ".trf")
MAX_ENTRIES = 100_000
MAGIC, VERSION = b"NRes", 0x100
NAME_BYTES = 36
# Magic, version, entries, file size.
HEADER = struct.Struct("<4sIiI")
# Type, two attributes, size, a third attribute, name, offset, sort index.
ENTRY = struct.Struct(f"<4s4I{NAME_BYTES}s2I")
RSLI_MAGIC = b"NL"


def directory_offset(head: bytes, file_size: int) -> int:
    if head.startswith(RSLI_MAGIC):
        raise FormatError("this is an RsLi library, which Oldbones does not open")
    if not head.startswith(MAGIC) or len(head) < HEADER.size:
        raise FormatError("the file does not start with the header of an NRes archive", offset=0)
    _, version, count, size = HEADER.unpack_from(head)
    if version != VERSION:
        raise FormatError(f"NRes version {version:#x}; Oldbones reads {VERSION:#x}", offset=4)
    if size != file_size:
        cause = f"{size:,} bytes declared, but the file has {file_size:,}. It is cut off or damaged"
        raise FormatError(cause, offset=12)
    room = min((size - HEADER.size) // ENTRY.size, MAX_ENTRIES)
    if not 0 <= count <= room:
        raise FormatError(f"{count:,} entries declared, but there is room for {room:,}", offset=8)
    return size - count * ENTRY.size


def read(path: Path) -> Archive:
    size = path.stat().st_size
    with path.open("rb") as stream:
        start = stream.seek(directory_offset(stream.read(HEADER.size), size))
        rows = ENTRY.iter_unpack(take(stream, size - start, "the index"))
    files = [(name.partition(b"\0")[0], at, length) for *_, length, _, name, at, _ in rows]
    files = [each for each in files if each[0]]
    names = decoded([name for name, _, _ in files])
    offsets, sizes = np.array([each[1:] for each in files], np.int64).reshape(-1, 2).T
    refuse_past(start, names, offsets, sizes)
    return Archive(path, names, offsets, sizes)
