"""How a game keeps its files. Each game's `installation.py` describes that as `LAYOUT`."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..context import Context
from ..files.disk import split_at_archive
from ..files.installation import GameFiles, Installation, Mount
from ..files.lookup import Lookup
from ..text import code_page


@dataclass(frozen=True, eq=False)
class FolderLayout:
    marks: tuple[str, ...]
    """A folder that has one of these files is the game's."""
    read: Callable[[Path, Lookup], Installation]
    """The game or the mod in a folder, or the one that a file of settings describes."""
    archives: tuple[str, ...]
    """Their extensions. A mod is packed as the first."""
    store_names: tuple[str, ...]
    """What Steam and GOG call its folder."""
    settings: tuple[str, ...] = ()
    """The extensions of the files that can stand for an installation."""
    data_folder: str = ""
    """A subfolder that users may choose in the game's place."""
    top_folders: tuple[str, ...] = ()
    """The folder that holds one of these is a mod."""
    mount: Callable[[Path], Mount] = Mount
    """Where an archive's files appear."""
    by_file_name: bool = False
    """Whether the game knows a file by its name alone, in whichever folder."""
    other_places: Callable[[], list[Path]] = list
    """Where else an installation may be."""
    ignores_loose_files: str = ""
    """Why a loose file does not replace one in an archive. Empty where it does."""
    compiled_as: Mapping[str, str] = field(default_factory=dict)
    """By a source's extension: that of the file of the same name which the game makes of it."""
    installing_a_mod: str = "copy the Mod Folder's files into the game's folder"
    packed_endings: tuple[str, ...] = ("",)
    """Of the files that belong in an archive."""
    after_packing: str = ""
    """What makes the game load a new archive, whose file name stands for {name}."""

    def is_installed_in(self, folder: Path, lookup: Lookup) -> bool:
        # Every import asks this of each folder above its file.
        entries = lookup.listing(folder)
        marks = [mark for mark in self.marks if mark.partition("/")[0].lower() in entries]
        return bool(marks and lookup.first_file([folder], marks))

    def accepts(self, path: Path, lookup: Lookup) -> bool:
        """Any folder may be a mod, but a file must be an archive or settings of this game."""
        return not lookup.is_file(path) or path.suffix.lower() in self.archives + self.settings

    def at(self, path: Path, lookup: Lookup) -> Installation:
        """What the user means by a folder, a file of settings or an archive."""
        return lookup.once((self, path), lambda: self._at(_whole(path), lookup))

    def all_at(self, paths: Sequence[Path], lookup: Lookup) -> list[Installation]:
        return [self.at(path, lookup) for path in paths if self.accepts(path, lookup)]

    def _at(self, path: Path, lookup: Lookup) -> Installation:
        if lookup.is_file(path) and path.suffix.lower() in self.archives:
            return Installation(path, [self.mount(path)], path.parent, is_mod=True)
        if path.name.lower() == self.data_folder and self.is_installed_in(path.parent, lookup):
            path = path.parent
        return self.read(path, lookup)

    def around(self, path: Path, lookup: Lookup) -> Iterator[Installation]:
        """The installations that a file lies in, the nearest first."""
        for folder in _whole(path).parents:
            if self.is_installed_in(folder, lookup) and not lookup.is_file(folder):
                yield self.at(folder, lookup)

    def files(self, context: Context) -> GameFiles:
        """Where the other files of the context's own are looked for."""
        key = self, context.path.parts[:-1], tuple(context.data_folders)
        return context.lookup.once(
            key, lambda: self._files(_whole(context.path), context.data_folders, context.lookup)
        )

    def _files(self, path: Path, data_folders: Sequence[Path], lookup: Lookup) -> GameFiles:
        """A mod that the file lies in comes first. Within the game, the game's order holds."""
        found = self.all_at(data_folders, lookup)
        archive = split[0] if (split := split_at_archive(path.parent)) else None

        def holds(installation: Installation) -> bool:
            if archive:
                return any(mount.path == archive for mount in installation.mounts)
            return installation.name_of(path) is not None

        if not any(holds(each) for each in found if not each.is_mod):
            found = [*self.around(path, lookup), *found]
            if archive:
                found.sort(key=lambda each: not each.is_mod)
        home = next((each for each in found if not each.is_mod and holds(each)), None)
        if home is None:
            own = self._own_mods(path, archive, lookup) or list(filter(holds, found))[:1]
            found, home = [*own, *found], next(filter(holds, own), None)
        unique = list({each.root: each for each in found}.values())
        name = home.name_of(path.parent) if home else None
        is_installed = home is not None and not home.is_mod
        chosen = list(map(_whole, data_folders))
        return GameFiles(lookup, unique, path.parent, name, is_installed, chosen)

    def _own_mods(self, path: Path, archive: Path | None, lookup: Lookup) -> list[Installation]:
        if archive:
            return [self.at(archive, lookup), self.at(archive.parent, lookup)]
        tops = (folder for folder in path.parents if folder.name.lower() in self.top_folders)
        return [self.at(top.parent, lookup)] if (top := next(tops, None)) else []


def _whole(path: Path) -> Path:
    """Without `..`, and without following links, which mod managers put into the game."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def lines_of(path: Path | None, lookup: Lookup, encoding: str = "") -> list[str]:
    """Of a file of settings, each trimmed. Notepad may have saved it as Unicode."""
    data = lookup.read(path) if path else b""
    marks = {b"\xef\xbb\xbf": "utf-8-sig", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
    encoding = next((name for mark, name in marks.items() if data.startswith(mark)), encoding)
    text = data.decode(encoding or code_page.chosen() or code_page.WINDOWS_1252, "replace")
    return [line.strip() for line in re.split("[\r\n]", text)]


def ini_section(path: Path | None, name: str, lookup: Lookup) -> list[str]:
    """The lines below a heading such as `[Archives]`, without comments."""
    lines, is_inside = [], False
    for line in lines_of(path, lookup):
        if line.startswith("["):
            is_inside = line[1:].partition("]")[0].strip().lower() == name
        elif is_inside and (text := line.partition(";")[0].strip()):
            lines.append(text)
    return lines


def ini_values(path: Path | None, section: str, lookup: Lookup) -> dict[str, str]:
    """By lower-case key. As in Windows, the first of two with one key counts."""
    pairs = (line.partition("=") for line in reversed(ini_section(path, section, lookup)))
    return {" ".join(key.lower().split()): value.strip().strip('"') for key, _, value in pairs}
