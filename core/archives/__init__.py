"""The games' archives, one module a layout. Only the index is held in memory."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from ..errors import about_file
from ..text import code_page
from . import bsa, img, nres, pak, vdf
from .archive import Archive, Reader, Writer

READERS: dict[str, Reader] = {
    ".bsa": bsa.read,
    **dict.fromkeys((".img", ".dir"), img.read),
    **dict.fromkeys((".vdf", ".mod"), vdf.read),
    **dict.fromkeys((".pak", ".pkm"), pak.read),
    **dict.fromkeys(nres.EXTENSIONS, nres.read),
}
WRITERS: dict[str, Writer] = {
    ".bsa": bsa.write,
    ".img": img.write,
    **dict.fromkeys((".vdf", ".mod"), vdf.write),
    **dict.fromkeys((".pak", ".pkm"), pak.write),
}
_KEPT_INDEXES = 256


def files_of(path: Path) -> tuple[Path, ...]:
    """The files on disk that make up the archive."""
    return img.pair(path) if READERS.get(path.suffix.lower()) is img.read else (path,)


def doubts_about(path: Path, names: Iterable[str]) -> list[str]:
    """What a game may get wrong in an archive of these files."""
    return bsa.doubts(names) if WRITERS[path.suffix.lower()] is bsa.write else []


def open_archive(path: Path) -> Archive:
    """The index is read again only after the file has changed."""
    with about_file(path):
        states = (each.stat() for each in files_of(path) if each == path or each.exists())
        stamp = tuple((each.st_ino, each.st_size, each.st_mtime_ns) for each in states)
        return _opened(path.absolute(), (stamp, code_page.chosen()))


@lru_cache(_KEPT_INDEXES)
def _opened(path: Path, stamp: object) -> Archive:
    return READERS[path.suffix.lower()](path)
