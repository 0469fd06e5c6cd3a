"""Whole files to and from disk."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from io import FileIO
from pathlib import Path
from stat import S_ISREG
from typing import Any

from .errors import FormatError, about_file
from .formats import file_type

MAX_FILE_BYTES = 256 << 20

AnyPath = str | os.PathLike[str]


def _contents(path: Path) -> bytes:
    status = path.stat()
    if not S_ISREG(status.st_mode):
        raise FormatError("this is not a file")
    if (size := status.st_size) > MAX_FILE_BYTES:
        raise FormatError(f"the file has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}")
    with FileIO(path) as stream:
        return stream.readall()


def read_bytes(path: Path) -> bytes:
    with about_file(path):
        return _contents(path)


def parse(data: bytes, path: Path) -> Any:
    with about_file(path):
        return file_type(path).codec.parse(data)


def serialise(document: Any, path: Path) -> bytes:
    kind = file_type(path)
    with about_file(path):
        if not isinstance(document, kind.codec.Document):
            raise FormatError(f"this document is not a {kind.format.label}. Convert it instead")
        data: bytes = kind.codec.serialise(document)
        return data


def read(path: AnyPath) -> Any:
    """The file as a Document of the format that its extension names."""
    path = path if isinstance(path, Path) else Path(path)
    codec = file_type(path).codec
    with about_file(path):
        return codec.parse(_contents(path))


def write(document: Any, path: AnyPath) -> None:
    """Write a Document. If that fails, an old file of the same name stays whole."""
    path = Path(path)
    write_all({path: serialise(document, path)})


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write to, which takes the place of `path` only if the block finishes."""
    target = path.resolve()
    draft = target.with_name(f".{os.getpid()}.part.{target.name[-100:]}")
    with about_file(path):
        if target.is_dir():
            raise FormatError("this is a folder, not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise FormatError("this file is read-only")
        try:
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            if draft.exists():
                draft.unlink()


def write_all(files: Mapping[Path, bytes], *, backup: bool = False) -> None:
    """Write files that belong together: none is replaced until all are on disk."""
    with ExitStack() as drafts:
        for path, data in files.items():
            drafts.enter_context(replacing(path)).write_bytes(data)
            first_copy = path.with_name(f"{path.name}.bak")
            if backup and path.exists() and not first_copy.exists():
                shutil.copyfile(path, drafts.enter_context(replacing(first_copy)))
