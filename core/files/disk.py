"""Where files come from: the interface that folders and archives share, and folders on disk."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePath
from stat import S_ISREG
from typing import Protocol

from ..errors import FormatError, about_file

MAX_FILE_BYTES = 256 << 20

AnyPath = str | PathLike[str]


class Storage(Protocol):
    """A tree of files. Paths are relative to its root, and spelled as `names` gives them."""

    def names(self, folder: PurePath) -> list[str]:
        """The files and folders in that folder; none if it cannot be read."""

    def is_file(self, path: PurePath) -> bool: ...

    def read(self, path: PurePath, limit: int | None = None) -> bytes:
        """The file, or its first `limit` bytes. Raises FormatError."""


@dataclass(frozen=True)
class Folder:
    root: Path

    def names(self, folder: PurePath) -> list[str]:
        try:
            return [entry.name for entry in (self.root / folder).iterdir()]
        except OSError:
            return []

    def is_file(self, path: PurePath) -> bool:
        return (self.root / path).is_file()

    def read(self, path: PurePath, limit: int | None = None) -> bytes:
        return read_bytes(self.root / path, limit)


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    with about_file(path):
        status = path.stat()
        if not S_ISREG(status.st_mode):
            raise FormatError("this is not a file")
        if limit is None and (size := status.st_size) > MAX_FILE_BYTES:
            raise FormatError(f"the file has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}")
        with path.open("rb") as stream:
            return stream.read(limit)
