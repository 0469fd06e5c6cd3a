"""What came from the game is saved loose in the Mod Folder. Its archives are never changed."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.context import Context, Edit
from ...core.errors import FormatError
from ...core.files.disk import in_archive
from ...core.files.lookup import Lookup
from ...core.files.packing import files_to_pack, pack
from ...core.formats import possible_types
from ...core.game.declaration import Game
from ...core.game.roles import LibraryRole
from ...core.installations import layout_of
from ...core.report import Finding, Report
from ..stored.history import key_of
from ..stored.preferences import data_folders, game_folder, mod_folder
from .documents import File

PACK_REMEDY = "Pack it with Pack Mod Folder in the File panel, or with `oldbones pack`."


def library_of(path: Path) -> tuple[Game, LibraryRole[Any]] | None:
    """Of the library of which this file is an entry, or is to become one."""
    for kind in possible_types(path.parent):
        if isinstance(kind.role, LibraryRole) and not path.parent.is_dir():
            return kind.game, kind.role
    return None


class ModFolder:
    """That of one game, which the user may not have chosen."""

    def __init__(self, game: Game, lookup: Lookup | None = None) -> None:
        self.game, self.layout, self.lookup = game, layout_of(game), lookup or Lookup()
        folder = mod_folder(game)
        self.mod = self.layout.at(folder, self.lookup) if folder else None

    def _context(self, path: Path) -> Context:
        return Context(path, data_folders=data_folders(self.game), lookup=self.lookup)

    def holds(self, path: Path) -> bool:
        return self.mod is not None and path.absolute().is_relative_to(self.mod.loose)

    def is_the_games(self, path: Path) -> bool:
        return not self.holds(path) and any(self.layout.around(path, self.lookup))

    def place_of(self, path: Path, *, also_loose: bool = True) -> Path:
        """Where a file is saved. `also_loose` spares the game's loose files as well."""
        if self.mod is None:
            return path
        files = self.layout.files(self._context(path))
        is_spared = in_archive(path) or (also_loose and files.is_installed and not self.holds(path))
        if not is_spared:
            return path
        return self.lookup.place(self.mod.loose, f"{files.folder_name or ''}/{path.name}")

    def origin_of(self, target: Path, edit: Edit) -> Path:
        """The game's file that `target` replaces, so that the save counts as in place."""
        if self.holds(target) and edit.path and not self.holds(edit.path):
            return edit.path if key_of(self.place_of(edit.path)) == key_of(target) else target
        return target

    def redirect(self, files: dict[Path, File], context: Context, main: Path) -> dict[Path, File]:
        """An export's files, as if those from the game had been read from the Mod Folder."""
        if self.mod is None or (in_archive(main) and not self.holds(main)):
            return files

        def place(path: Path) -> Path:
            return self.place_of(path, also_loose=self.holds(main))

        if source := files[context.path].edit.path:
            # The checks are to find the game that the model lies in, as its import did.
            around = self.layout.around(source, self.lookup)
            context.data_folders = [*context.data_folders, *(each.root for each in around)]
        context.additions |= {place(path): each for path, each in context.additions.items()}
        context.originals |= {place(path): digest for path, digest in context.originals.items()}
        edits: dict[Edit, Edit] = {}
        placed = {}
        for path, file in files.items():
            old, target = file.edit, main if path == context.path else place(path)
            if target in (path, main) or file.is_edited or target.exists():
                if old not in edits:
                    moved = {key: (place(at), data) for key, (at, data) in old.companions.items()}
                    edits[old] = replace(old, path=old.path and place(old.path), companions=moved)
                file.edit, placed[target] = edits[old], file
        return placed

    def report_unloaded(
        self, files: dict[Path, File], context: Context, source: Path | None
    ) -> None:
        """Say so where the game would not take what is saved."""
        edited = [path for path, file in files.items() if file.is_edited]
        if not edited and source and source.name.lower() == context.path.name.lower():
            return
        own = [at for at in edited or [context.path] if not in_archive(at) and not library_of(at)]
        if compiled := self._archived_product(context.path, source):
            message = f"an archive has {compiled.name}, which the game may use in place of yours"
            remedy = f"Give {context.path.name} a new name, and use that in your scripts"
            context.report.add(Finding("warning", message, remedy=remedy))
        if hidden := [path.name for path in own if self._in_archives(path, source)]:
            message = f"{self.layout.ignores_loose_files}, so it will not load {', '.join(hidden)}"
            context.report.add(Finding("warning", message, remedy=PACK_REMEDY))
        elif source and not compiled and self.holds(context.path):
            is_from_game = in_archive(source) or self.is_the_games(source)
            if is_from_game and not self._is_mounted():
                context.report.note(f"To play it, {self.layout.installing_a_mod}")

    def _archived_product(self, path: Path, source: Path | None) -> Path | None:
        """What hides the file that the game would compile from this one."""
        ending = self.layout.compiled_as.get(path.suffix.lower())
        return self._in_archives(path.with_suffix(ending), source) if ending else None

    def _in_archives(self, path: Path, source: Path | None) -> Path | None:
        """If it is meant for the game: the archived file of its name that hides it."""
        if not self.layout.ignores_loose_files:
            return None
        if not self.holds(path) and not self.layout.files(self._context(path)).is_installed:
            return None
        mounts = self.layout.files(self._context(source or path)).mounts
        archives = (mount.path for mount in mounts if self.lookup.is_file(mount.path))
        found = (self.lookup.anywhere_under(each, path.name) for each in archives)
        return next(filter(None, found), None)

    def _is_mounted(self) -> bool:
        games = self.layout.all_at(data_folders(self.game), self.lookup)
        mounts = (mount for each in games if not each.is_mod for mount in each.mounts)
        return self.mod is not None and any(mount.path == self.mod.loose for mount in mounts)

    def suggested_archive(self) -> Path:
        """Beside the Mod Folder, since in it the archive could hide the files that it holds."""
        root = self._own_folder()
        return root.parent / f"{root.name or 'mod'}{self.layout.archives[0]}"

    def pack(self, target: Path, *, overwrite: bool = False) -> Report:
        folder, endings = self._own_folder(), self.layout.packed_endings
        if target.suffix.lower() not in self.layout.archives:
            cause = f"an archive of {self.game.label} ends in {self.layout.archives[0]}"
            raise FormatError(cause, path=target)
        files = {
            name: path
            for name, path in files_to_pack(folder, target).items()
            if name.lower().endswith(endings) and path.suffix.lower() not in self.layout.archives
        }
        if not files:
            raise FormatError("this folder has no file that belongs in an archive", path=folder)
        report = pack(files, target, overwrite=overwrite)
        report.note(self.layout.after_packing.format(name=target.name))
        return report

    def _own_folder(self) -> Path:
        if self.mod is None:
            raise FormatError(f"choose {self.game.label}'s Mod Folder in the preferences")
        if not self.mod.is_mod or self.mod.root == game_folder(self.game):
            raise FormatError("the Mod Folder is the game itself. Choose a folder of your own")
        return self.mod.loose
