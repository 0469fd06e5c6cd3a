"""Reading a file by its path, in which an archive counts as a folder: `a.bsa/meshes/b.nif`."""

import os
from os import PathLike
from pathlib import Path
from stat import S_ISREG

from ..archives import READERS, open_archive
from ..archives.archive import Archive, parts_of
from ..errors import FormatError, about_file

MAX_FILE_BYTES = 256 << 20

AnyPath = str | PathLike[str]

ARCHIVE_ENDINGS = tuple(READERS)


def split_at_archive(path: Path) -> tuple[Path, str] | None:
    """The archive that the path is or leads into, and the name in it."""
    parts = path.parts
    for count, part in enumerate(parts, 1):
        if part.lower().endswith(ARCHIVE_ENDINGS):
            archive = Path(*parts[:count])
            if archive.suffix and os.path.isfile(archive):  # noqa: PTH113 - It never raises.
                return archive, "/".join(parts_of("/".join(parts[count:])))
    return None


def in_archive(path: Path) -> bool:
    return bool((split := split_at_archive(path)) and split[1])


def refuse_in_archive(path: Path) -> None:
    """For a file that is to be written."""
    if in_archive(path):
        remedy = "Choose a Mod Folder in the preferences and Export to Source, or name a loose file"
        raise FormatError(f"saving never changes an archive. {remedy}", path=path)


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """The file, or its first `limit` bytes."""
    with about_file(path):
        if (split := split_at_archive(path)) and split[1]:
            return _entry(open_archive(split[0]), split[1], limit)
        status = path.stat()
        if not S_ISREG(status.st_mode):
            raise FormatError("this is not a file")
        if limit is None:
            _refuse_too_large(status.st_size)
        with path.open("rb") as stream:
            return stream.read(limit)


def refuse_listing(error: OSError) -> None:
    """For `os.walk`, which would pass over a folder that it cannot read."""
    with about_file(error.filename):
        raise error


def _entry(archive: Archive, name: str, limit: int | None) -> bytes:
    if (row := archive.row_of(name)) is None:
        if archive.listing(name):
            raise FormatError("this is not a file")
        raise FormatError("the archive has no such file. `oldbones ls` lists what it has")
    if limit is None:
        _refuse_too_large(int(archive.sizes[row]))
    data = bytearray()
    for chunk in archive.chunks(row):
        data += chunk
        if limit is not None and len(data) >= limit:
            break
    return bytes(memoryview(data)[:limit])


def _refuse_too_large(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise FormatError(f"the file has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}")
