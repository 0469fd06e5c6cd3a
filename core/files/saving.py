"""Replacing files, so that a failure leaves the old ones whole."""

import hashlib
import os
import shutil
from collections.abc import Container, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from ..errors import FormatError, about_file
from .disk import refuse_in_archive


def digest(data: bytes) -> str:
    """Stands for a file's contents. It is stored in .blend files."""
    return hashlib.sha256(data).hexdigest()


def _beside(path: Path, kind: str) -> Path:
    return path.with_name(f".{os.getpid()}.{kind}.{path.name[-100:]}")


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    """A place beside the file, which is empty again afterwards."""
    draft = _beside(path, "part")
    with about_file(path):
        if path.is_dir():
            raise FormatError("this is a folder, not a file")
        if path.exists() and not os.access(path, os.W_OK):
            raise FormatError("this file is read-only")
    try:
        yield draft
    finally:
        _discard(draft)


def _take_place(draft: Path, path: Path) -> None:
    with about_file(path):
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write to, which takes the place of `path` only if the block finishes."""
    with about_file(path), _drafting(path.resolve()) as draft:
        yield draft
        _take_place(draft, path.resolve())


def write_all(
    files: Mapping[Path, bytes], *, backup: bool = False, keep: Container[Path] = ()
) -> None:
    """Write files that belong together: all of them, or none.

    `backup` leaves a .bak of each that has none yet. Those in `keep` get another in any case.
    """
    for path in files:
        refuse_in_archive(path)
    with ExitStack() as stack:
        drafts: dict[Path, Path] = {}
        for path, data in (dict(files) | _backups(files, backup, keep)).items():
            with about_file(path):
                target = path.resolve()
                _make_folder(target.parent, stack)
                drafts[target] = stack.enter_context(_drafting(target))
                drafts[target].write_bytes(data)
        _put_in_place(dict(reversed(drafts.items())))  # The backups go first.


def _backups(files: Mapping[Path, bytes], backup: bool, keep: Container[Path]) -> dict[Path, bytes]:
    copies = {}
    for path in (each for each in files if backup or each in keep):
        with about_file(path):
            names = (path.with_name(f"{path.name}.bak{number or ''}") for number in count())
            free = next(name for name in names if not name.exists())
            if path.is_file() and (path in keep or (backup and free.suffix == ".bak")):
                copies[free] = path.read_bytes()
    return copies


def _make_folder(folder: Path, stack: ExitStack) -> None:
    def remove_if_empty() -> None:
        with suppress(OSError):
            folder.rmdir()

    if folder.is_file():
        raise FormatError("this is a file, where a folder is needed", path=folder)
    if not folder.exists() and folder != folder.parent:
        _make_folder(folder.parent, stack)
        stack.callback(remove_if_empty)
        folder.mkdir()


def _put_in_place(drafts: Mapping[Path, Path]) -> None:
    # Nothing can fail after the last file, so it needs no way back.
    olds = {path: _beside(path, "old") for path in list(drafts)[:-1] if path.exists()}
    try:
        for path, old in olds.items():
            with about_file(path):
                shutil.copy2(path, old)
        for path, draft in drafts.items():
            _take_place(draft, path)
    except BaseException:
        replaced = [path for path, draft in drafts.items() if not draft.exists()]
        if len(replaced) < len(drafts):
            _put_back({path: olds.pop(path, None) for path in replaced})
        raise
    finally:
        for old in olds.values():
            _discard(old)


def _put_back(olds: Mapping[Path, Path | None]) -> None:
    stuck = []
    for path, old in olds.items():
        try:
            if old:
                old.replace(path)
            else:
                path.unlink()
        except OSError:
            stuck.append(f"rename {old} to {path.name}" if old else f"delete {path}")
    if stuck:
        raise FormatError(f"saving failed, and could not be undone. By hand, {'; '.join(stuck)}")
