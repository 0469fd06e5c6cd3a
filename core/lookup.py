"""Finding files as Windows games do: in any letter case, with either kind of slash."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from .files import read_bytes

MAX_FOLDERS = 2000
"""How many folders a search through a whole tree visits."""


class Lookup:
    """Lists each folder once. It only follows names that a folder lists, so `..` leads nowhere."""

    def __init__(self, unwritten: Mapping[Path, bytes] | None = None) -> None:
        """`unwritten` are the files of an export, which count as being there already."""
        self._unwritten = {path.absolute(): data for path, data in (unwritten or {}).items()}
        self._unwritten_names = [os.path.split(path) for path in self._unwritten]
        self._listings: dict[str, dict[str, str]] = {}
        self._above: dict[tuple[str, str], list[Path]] = {}
        self._trees: dict[Path, dict[str, Path]] = {}

    def listing(self, folder: Path) -> dict[str, str]:
        """The folder's entries by their lower-case names; none if it cannot be read."""
        return self._listing(str(folder))

    def _listing(self, folder: str) -> dict[str, str]:
        if folder not in self._listings:
            try:
                names = sorted(os.listdir(folder))  # noqa: PTH208
            except OSError:
                names = []
            names += [name for parent, name in self._unwritten_names if parent == folder]
            self._listings[folder] = {name.lower(): name for name in names}
        return self._listings[folder]

    def find(self, folder: Path, name: str) -> Path | None:
        """The file or folder at the relative path `name`."""
        return self._follow(folder, parts_of(name.lower()))

    def _follow(self, folder: Path, parts: Iterable[str]) -> Path | None:
        for part in parts:
            if (entry := self._listing(str(folder)).get(part)) is None:
                return None
            folder /= entry
        return folder

    def first_file(self, folders: Iterable[Path], names: Iterable[str]) -> Path | None:
        wanted = [parts_of(name.lower()) for name in names]
        for folder in folders:
            for parts in wanted:
                path = self._follow(folder, parts)
                if path and (path in self._unwritten or path.is_file()):
                    return path
        return None

    def read(self, path: Path) -> bytes:
        return self._unwritten[path] if path in self._unwritten else read_bytes(path)

    def above(self, path: Path, name: str) -> Iterator[Path]:
        """The entry of this name in each folder above `path`, the nearest first."""
        key = str(path), name
        if key not in self._above:
            entries = (
                (each, self._listing(each).get(name.lower())) for each in _folders_above(path)
            )
            self._above[key] = [Path(folder, entry) for folder, entry in entries if entry]
        return iter(self._above[key])

    def anywhere_under(self, folder: Path, file_name: str) -> Path | None:
        if folder not in self._trees:
            files: dict[str, Path] = {}
            for _, (parent, folders, names) in zip(
                range(MAX_FOLDERS), os.walk(folder), strict=False
            ):
                folders.sort()
                for name in sorted(names):
                    files.setdefault(name.lower(), Path(parent, name))
            self._trees[folder] = files
        return self._trees[folder].get(file_name.lower())


def parts_of(name: str) -> tuple[str, ...]:
    """As pathlib would split it on Windows, which takes longer than the search itself."""
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))


def _folders_above(path: Path) -> Iterator[str]:
    """As `path.parents`, which takes longer than listing a small folder."""
    inner = str(path.absolute())
    while (folder := os.path.dirname(inner)) != inner:  # noqa: PTH120
        yield (inner := folder)
