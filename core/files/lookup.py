"""Finding files as Windows games do: in any letter case, with either slash, and in archives."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from ..archives import open_archive
from ..archives.archive import Archive, parts_of
from ..errors import FormatError
from .disk import read_bytes, split_at_archive

__all__ = ["Lookup", "parts_of"]

MAX_FOLDERS = 2000
"""How many folders a search through a whole tree visits."""

T = TypeVar("T")


class Lookup:
    """Lists each folder once. It only follows names that a folder lists, so `..` leads nowhere."""

    def __init__(self, unwritten: Mapping[Path, bytes] | None = None) -> None:
        """`unwritten` are the files of an export, which count as being there already."""
        self._unwritten = {path.absolute(): data for path, data in (unwritten or {}).items()}
        self._unwritten_in: dict[Path, list[str]] = {}
        """The names of the new files, and of the folders that lead to them."""
        for path in self._unwritten:
            for folder, name in zip(path.parents, reversed(path.parts), strict=False):
                self._unwritten_in.setdefault(folder, []).append(name)
        self._archives: dict[Path, Archive | None] = {}
        self._listings: dict[Path, Mapping[str, str]] = {}
        self._on_disk: dict[Path, dict[str, str]] = {}
        self._trees: dict[Path, dict[str, str]] = {}
        self._kept: dict[Hashable, Any] = {}
        self.problems: list[str] = []
        """Why an archive or a line of a game's settings was passed over."""

    def with_unwritten(self, files: Mapping[Path, bytes]) -> "Lookup":
        """Another, which need not list again the folders that this one has."""
        other = Lookup(files)
        other._on_disk = self._on_disk
        return other

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """For what is worked out from the files, and holds as long as their listings do."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def archive(self, path: Path) -> Archive | None:
        """None if it cannot be read."""
        if path not in self._archives:
            try:
                self._archives[path] = open_archive(path)
            except FormatError as error:
                self._archives[path] = None
                self.problems.append(f"Skipped {error}")
        return self._archives[path]

    def listing(self, folder: Path) -> Mapping[str, str]:
        """The folder's entries by their lower-case names; none if it cannot be read."""
        if (listing := self._listings.get(folder)) is None:
            if split := split_at_archive(folder):
                archive = self.archive(split[0])
                listing = archive.listing(split[1]) if archive else {}
            else:
                if (there := self._on_disk.get(folder)) is None:
                    there = self._on_disk[folder] = _by_lower_case(_names_on_disk(folder))
                new = self._unwritten_in.get(folder)
                listing = there | _by_lower_case(new) if new else there
            self._listings[folder] = listing
        return listing

    def is_file(self, path: Path) -> bool:
        if (split := split_at_archive(path)) and split[1]:
            archive = self.archive(split[0])
            return archive is not None and archive.row_of(split[1]) is not None
        return self._is_loose_file(path)

    def read(self, path: Path, limit: int | None = None) -> bytes:
        """The file, or its first `limit` bytes."""
        if path in self._unwritten:
            return self._unwritten[path][:limit]
        return read_bytes(path, limit)

    def find(self, folder: Path, name: str) -> Path | None:
        """The file or folder at the relative path `name`."""
        for part in parts_of(name.lower()):
            if (entry := self.listing(folder).get(part)) is None:
                return None
            folder /= entry
        return folder

    def place(self, folder: Path, name: str) -> Path:
        """Where a new file belongs: spelled as on disk, as far as the path exists."""
        for part in parts_of(name):
            folder /= self.listing(folder).get(part.lower(), part)
        return folder

    def first_file(self, folders: Iterable[Path], names: Iterable[str]) -> Path | None:
        wanted = list(names)
        found = (self.find(folder, name) for folder in folders for name in wanted)
        return next((path for path in found if path and self.is_file(path)), None)

    def ending_with(self, folder: Path, *endings: str) -> list[Path]:
        """The folder's files whose names have one of these lower-case endings."""
        names = self.listing(folder).items()
        paths = (folder / name for key, name in names if key.endswith(endings))
        return [path for path in paths if self.is_file(path)]

    def above(self, path: Path, name: str) -> Iterator[Path]:
        """The entry of this name in each folder above `path`, the nearest first."""
        return filter(None, (self.find(folder, name) for folder in path.absolute().parents))

    def anywhere_under(self, folder: Path, file_name: str) -> Path | None:
        if (split := split_at_archive(folder)) and not split[1]:
            name = (archive := self.archive(folder)) and archive.named(file_name)
            return folder / name if name else None
        if folder not in self._trees:
            files = self._trees[folder] = {}
            for names in islice(self._files_by_folder(folder), MAX_FOLDERS):
                for name in names:
                    files.setdefault(name.rpartition("/")[2].lower(), name)
        name = self._trees[folder].get(file_name.lower())
        return folder / name if name else None

    def names_under(self, folder: Path) -> list[str]:
        """Every file's path from the folder or archive. An archive in it counts as one file."""
        if not (split := split_at_archive(folder)):
            return [name for names in self._files_by_folder(folder) for name in names]
        start = f"{split[1].lower()}/" if split[1] else ""
        names = archive.names if (archive := self.archive(split[0])) else []
        return [name[len(start) :] for name in names if name.lower().startswith(start)]

    def _files_by_folder(self, top: Path) -> Iterator[list[str]]:
        if split_at_archive(top):
            yield self.names_under(top)
            return
        waiting, seen = [""], set()
        while waiting:
            start = waiting.pop()
            folder = top / start
            # A link may lead back to a folder above.
            if (real := os.path.realpath(folder)) in seen:
                continue
            seen.add(real)
            names = [name for name in self.listing(folder).values() if not name.startswith(".")]
            files = {name for name in names if self._is_loose_file(folder / name)}
            yield [start + name for name in names if name in files]
            waiting += [f"{start}{name}/" for name in reversed(names) if name not in files]

    def _is_loose_file(self, path: Path) -> bool:
        return path in self._unwritten or os.path.isfile(path)  # noqa: PTH113 - It never raises.


def _by_lower_case(names: list[str]) -> dict[str, str]:
    return {name.lower(): name for name in names}


def _names_on_disk(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208 - Paths cost ten times as much.
    except (OSError, ValueError):  # The system may be unable to spell a name from a file.
        return []
