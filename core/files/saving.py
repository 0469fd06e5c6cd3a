"""Replacing files, so that a failure leaves the old ones whole."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import FormatError, about_file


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
