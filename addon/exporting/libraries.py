"""Saving a file as an entry of a library, for a game that reads no loose ones."""

from collections.abc import Mapping
from pathlib import Path

from ...core.files.disk import in_archive, read_bytes
from ...core.files.plan import IntoArchive
from ...core.text import code_page
from .documents import Export
from .mod_folder import ModFolder, library_of


def into_archive(path: Path, export: Export) -> IntoArchive | None:
    """None outside a library, and in one of the game's own unless the user named that itself."""
    if (library := library_of(path)) is None:
        return None
    game, role = library
    if path.parent != export.named_library and ModFolder(game).is_the_games(path):
        return None

    def with_files(old: bytes | None, files: Mapping[str, bytes]) -> bytes:
        with code_page.using(export.encoding):
            return role.with_files(_template(path, export) if old is None else old, files)

    return with_files


def _template(path: Path, export: Export) -> bytes:
    """A new library takes the place of the one that the file came from, so it starts as that."""
    source = export.scope.source
    read = [source.path, *(at for at, _ in source.replay().companions.values())] if source else []
    libraries = [each.parent for each in read if in_archive(each)]
    namesakes = [each for each in libraries if each.name.lower() == path.parent.name.lower()]
    return read_bytes((namesakes or libraries)[0]) if libraries else b""
