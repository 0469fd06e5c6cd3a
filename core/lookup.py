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
        self._listings: dict[Path, dict[str, str]] = {}
        self._above: dict[tuple[Path, str], list[Path]] = {}
        self._trees: dict[Path, dict[str, Path]] = {}

    def listing(self, folder: Path) -> dict[str, str]:
        """The folder's entries by their lower-case names; none if it cannot be read."""
        if folder not in self._listings:
            try:
                names = sorted(os.listdir(folder))  # noqa: PTH208
            except OSError:
                names = []
            names += [path.name for path in self._unwritten if path.parent == folder]
            self._listings[folder] = {name.lower(): name for name in names}
        return self._listings[folder]

    def find(self, folder: Path, name: str) -> Path | None:
        """The file or folder at the relative path `name`."""
        for part in name.replace("\\", "/").lower().split("/"):
            if part not in ("", "."):
                entry = self.listing(folder).get(part)
                if entry is None:
                    return None
                folder /= entry
        return folder

    def first_file(self, folders: Iterable[Path], names: Iterable[str]) -> Path | None:
        names = list(names)
        found = (self.find(folder, name) for folder in folders for name in names)
        files = (path for path in found if path and (path in self._unwritten or path.is_file()))
        return next(files, None)

    def read(self, path: Path) -> bytes:
        return self._unwritten[path] if path in self._unwritten else read_bytes(path)

    def above(self, path: Path, name: str) -> Iterator[Path]:
        """Whatever is at `name` in each folder above `path`, the nearest first."""
        key = path.parent, name
        if key not in self._above:
            found = (self.find(folder, name) for folder in path.absolute().parents)
            self._above[key] = list(filter(None, found))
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
