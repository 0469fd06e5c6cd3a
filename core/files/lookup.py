"""Finding files as Windows games do: in any letter case, with either kind of slash."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from .disk import Folder, Storage

MAX_FOLDERS = 2000
"""How many folders a search through a whole tree visits."""


class Lookup:
    """Lists each folder once. It only follows names that a folder lists, so `..` leads nowhere."""

    def __init__(
        self, unwritten: Mapping[Path, bytes] | None = None, storage: Storage | None = None
    ) -> None:
        """`unwritten` are the files of an export, which count as being there already."""
        self._storage = storage or Folder(Path())
        self._unwritten = {path.absolute(): data for path, data in (unwritten or {}).items()}
        self._listings: dict[Path, dict[str, str]] = {}
        self._trees: dict[Path, dict[str, Path]] = {}

    def listing(self, folder: Path) -> dict[str, str]:
        """The folder's entries by their lower-case names; none if it cannot be read."""
        if folder not in self._listings:
            names = sorted(self._storage.names(folder))
            names += [path.name for path in self._unwritten if path.parent == folder]
            self._listings[folder] = {name.lower(): name for name in names}
        return self._listings[folder]

    def is_file(self, path: Path) -> bool:
        return path in self._unwritten or self._storage.is_file(path)

    def read(self, path: Path, limit: int | None = None) -> bytes:
        """The file, or its first `limit` bytes."""
        if path in self._unwritten:
            return self._unwritten[path][:limit]
        return self._storage.read(path, limit)

    def find(self, folder: Path, name: str) -> Path | None:
        """The file or folder at the relative path `name`."""
        for part in parts_of(name.lower()):
            if (entry := self.listing(folder).get(part)) is None:
                return None
            folder /= entry
        return folder

    def first_file(self, folders: Iterable[Path], names: Iterable[str]) -> Path | None:
        wanted = list(names)
        found = (self.find(folder, name) for folder in folders for name in wanted)
        return next((path for path in found if path and self.is_file(path)), None)

    def above(self, path: Path, name: str) -> Iterator[Path]:
        """The entry of this name in each folder above `path`, the nearest first."""
        return filter(None, (self.find(folder, name) for folder in path.absolute().parents))

    def anywhere_under(self, folder: Path, file_name: str) -> Path | None:
        if folder not in self._trees:
            files = self._trees[folder] = {}
            for paths in islice(self._files_by_folder(folder), MAX_FOLDERS):
                for path in paths:
                    files.setdefault(path.name.lower(), path)
        return self._trees[folder].get(file_name.lower())

    def _files_by_folder(self, top: Path) -> Iterator[list[Path]]:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            paths = [folder / name for name in self.listing(folder).values()]
            is_file = {path: self.is_file(path) for path in paths}
            yield [path for path in paths if is_file[path]]
            waiting += [path for path in reversed(paths) if not is_file[path]]


def parts_of(name: str) -> tuple[str, ...]:
    """The steps of a name from a file, in which neither a drive nor a leading slash counts."""
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))
