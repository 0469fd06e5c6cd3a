"""The games and formats that exist, and the way from a file name to their code."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import PurePath
from types import ModuleType

from . import gothic, gta3, morrowind, painkiller, parkan
from .errors import FormatError
from .game import Format, Game

GAMES = {each.GAME.key: each.GAME for each in (morrowind, painkiller, gta3, gothic, parkan)}


@cache
def _module(game: str, name: str) -> ModuleType:
    return import_module(f".{game}.{name}", __package__)


def game_module(game: Game, name: str) -> ModuleType:
    return _module(game.key, name)


@dataclass(frozen=True)
class FileType:
    """A format together with its game."""

    game: Game
    format: Format

    @cached_property
    def codec(self) -> ModuleType:
        """A module with `Document`, `parse`, `serialise` and `summarise`."""
        return game_module(self.game, f"codecs.{self.format.codec}")

    @cached_property
    def adapter(self) -> ModuleType:
        """A module with `to_scene` and `apply`."""
        if self.format.adapter is None:
            raise FormatError(f"a {self.format.label} has nothing to show in Blender")
        return game_module(self.game, f"adapter.{self.format.adapter}")

    def shares_codec(self, other: "FileType") -> bool:
        return self.game is other.game and self.format.codec == other.format.codec


FILE_TYPES = {
    extension: FileType(game, kind)
    for game in GAMES.values()
    for kind in game.formats
    for extension in kind.extensions
}


def file_type(path: PurePath) -> FileType:
    extension = path.suffix.lower()
    if extension in FILE_TYPES:
        return FILE_TYPES[extension]
    for game in GAMES.values():
        if extension in game.refused:
            what = f"{game.refused[extension]} of {game.label}"
            raise FormatError(f"this is {what}, which Oldbones does not open", path=path)
    known = ", ".join(sorted(FILE_TYPES))
    raise FormatError(f'unknown extension "{path.suffix}". Oldbones opens {known}', path=path)
