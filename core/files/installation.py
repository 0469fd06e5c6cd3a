"""An installed game as an ordered list of folders and archives, and finding a file in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .disk import ARCHIVE_ENDINGS
from .lookup import Lookup, parts_of


@dataclass(frozen=True)
class Mount:
    """A folder or an archive that holds a part of the game's files."""

    path: Path
    at: str = ""
    """The game's folder that it stands for, such as `Textures`. Empty for the top."""

    def name_of(self, path: Path) -> str | None:
        """What the game calls the file or folder at `path`, if it lies here."""
        try:
            return "/".join(parts_of(f"{self.at}/{path.relative_to(self.path)}"))
        except ValueError:
            return None

    def inner(self, name: str) -> str:
        """The path from here, given what the game calls a file that lies here."""
        return name.partition("/")[2] if self.at else name

    def find(self, name: str, lookup: Lookup) -> Path | None:
        if self.at:
            top, *rest = parts_of(name) or ("",)
            if top.lower() != self.at.lower():
                return None
            name = "/".join(rest)
        return lookup.find(self.path, name)


@dataclass(frozen=True)
class Installation:
    """A game, or a mod, which is laid out like one."""

    root: Path
    mounts: Sequence[Mount]
    """Where two have a file of one name, the game takes the first's."""
    loose: Path
    """The folder from which the names of its loose files count."""
    is_mod: bool = False
    """Whether it lacks the files by which the game itself is known."""

    def name_of(self, path: Path) -> str | None:
        """An archive may lie in a mounted folder, so the innermost mount counts."""
        inner_first = sorted(self.mounts, key=lambda mount: -len(mount.path.parts))
        names = (mount.name_of(path) for mount in inner_first)
        return next((name for name in names if name is not None), None)


@dataclass(frozen=True, eq=False)
class GameFiles:
    """The mods and installations in which one file's textures and other files are looked for."""

    lookup: Lookup
    installations: Sequence[Installation]
    """In the order in which they are searched."""
    folder: Path | None = None
    """The one that holds that file."""
    folder_name: str | None = None
    """What the game calls that folder, if it lies in an installation or a mod."""
    is_installed: bool = False
    """Whether it lies in the game itself, so that being near to it counts for nothing."""
    chosen: Sequence[Path] = ()
    """The folders that the user named. One may hold textures alone."""

    @cached_property
    def mounts(self) -> list[Mount]:
        return list(dict.fromkeys(mount for each in self.installations for mount in each.mounts))

    @property
    def has_game(self) -> bool:
        return not all(each.is_mod for each in self.installations)

    def all(self, name: str) -> Iterator[Path]:
        """Each file or folder that has this path in the game, the winning one first."""
        return filter(None, (mount.find(name, self.lookup) for mount in self.mounts))

    def find(self, *names: str) -> Path | None:
        """The file that the game takes for the first of these paths that it has."""
        paths = (path for name in names for path in self.all(name))
        return next(filter(self.lookup.is_file, paths), None)

    def folders(self, name: str) -> list[Path]:
        """Where to look for what belongs in this folder of the game, such as `textures`."""
        return self.lookup.once((self, name), lambda: self._folders(name))

    def _folders(self, name: str) -> list[Path]:
        in_game = (
            mount.find(name, self.lookup) or (mount.path if mount.path in self.chosen else None)
            for mount in self.mounts
        )
        above = self.lookup.above(self.folder / name, name) if self.folder else ()
        return self.in_order(above, filter(None, in_game))

    def in_order(self, near: Iterable[Path], in_game: Iterable[Path]) -> list[Path]:
        """A mod's own files come before the game's."""
        return list(dict.fromkeys([*in_game, *near] if self.is_installed else [*near, *in_game]))

    def own_folders(self) -> list[Path]:
        """To the game, all of these are the folder that holds the file."""
        same = [] if self.folder_name is None else list(self.all(self.folder_name))
        return self.in_order(filter(None, [self.folder]), same)

    def beside(self, *names: str) -> Path | None:
        """The first of these files that the game sees in the file's folder."""
        found = (self.lookup.first_file(self.own_folders(), [name]) for name in names)
        return next(filter(None, found), None)

    def neighbours(self, start: str, ending: str) -> dict[str, Path]:
        """The files that the game sees in the file's folder, by their lower-case names."""
        found: dict[str, Path] = {}
        start = start.lower()
        for folder in self.own_folders():
            for key, name in self.lookup.listing(folder).items():
                if key.startswith(start) and key.endswith(ending):
                    found.setdefault(key, folder / name)
        return dict(sorted(found.items()))

    def everything(self, by_file_name: bool = False) -> list[tuple[str, Mount]]:
        """The name of each file that the game sees, with the mount whose copy it takes."""
        winners: dict[str, Mount] = {}
        found = []
        archives = {mount.path for mount in self.mounts}
        for mount in self.mounts:
            start = f"{mount.at}/" if mount.at else ""
            for name in self.lookup.names_under(mount.path):
                if name.lower().endswith(ARCHIVE_ENDINGS) and mount.path / name in archives:
                    continue
                key = name.rpartition("/")[2] if by_file_name else start + name
                if winners.setdefault(key.lower(), mount) is mount:
                    found.append((start + name, mount))
        return sorted(found, key=lambda each: each[0].lower())
