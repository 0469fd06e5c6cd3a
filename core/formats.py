"""The games and formats that exist, and the way from a file to their code."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path, PurePath
from typing import Any

from . import gothic, gta3, morrowind, painkiller, parkan
from .errors import FormatError, about_file
from .files.disk import ARCHIVE_ENDINGS, AnyPath, read_bytes
from .files.saving import write_all
from .game.declaration import Format, Game
from .game.roles import GameCode, Role
from .scene.material import DepthSection
from .scene.particles import EmitterSection
from .text import code_page

GAMES = {each.GAME.key: each.GAME for each in (morrowind, painkiller, gta3, gothic, parkan)}
EMITTER_SECTIONS = [
    (game, section)
    for game in GAMES.values()
    for section in game.sections
    if isinstance(section, EmitterSection)
]
"""The games that have particles, with their settings."""
DEPTH_SWITCHES = {
    key: section.properties
    for key, game in GAMES.items()
    for section in game.sections
    if isinstance(section, DepthSection)
}
"""By game: the test and the write."""

HEAD_BYTES = 4096
"""How much of a file tells its format."""


@cache
def _code(key: str) -> GameCode:
    return import_module(f".{key}.formats", __package__).CODE


def code_of(game: Game) -> GameCode:
    return _code(game.key)


@dataclass(frozen=True)
class FileType:
    """A format together with its game."""

    game: Game
    format: Format

    @property
    def role(self) -> Role[Any]:
        return code_of(self.game).roles[self.format.extensions[0]]

    def shares_codec(self, other: "FileType") -> bool:
        return self.role.codec is other.role.codec

    def parse(self, data: bytes, path: Path) -> Any:
        with about_file(path):
            return self.role.codec.parse(data)


FILE_TYPES: dict[str, list[FileType]] = {}
"""By extension, which games may share."""
for _game in GAMES.values():
    for _format in _game.formats:
        for _extension in _format.extensions:
            FILE_TYPES.setdefault(_extension, []).append(FileType(_game, _format))


def possible_types(path: PurePath) -> list[FileType]:
    """What the name alone allows."""
    return FILE_TYPES.get(path.suffix.lower(), [])


def file_type(path: Path, data: bytes | None = None) -> FileType:
    """Of an existing file: by its extension, and by its first bytes where games share that."""
    kinds = possible_types(path)
    if len(kinds) == 1 and not kinds[0].format.recognises:
        return kinds[0]
    if kinds and data is None:
        data = read_bytes(path, HEAD_BYTES)
    for kind in kinds:
        if kind.format.recognises and kind.format.recognises((data or b"")[:HEAD_BYTES]):
            return kind
    raise _unknown(path)


def is_foreign(path: Path) -> bool:
    """Whether a file only shares its extension with a format, as most DAT files do."""
    kinds = possible_types(path)
    if not any(kind.format.recognises for kind in kinds):
        return False
    try:
        head = read_bytes(path, HEAD_BYTES)
    except FormatError:
        return False  # Opening it will say what is wrong.
    return not any(kind.format.recognises and kind.format.recognises(head) for kind in kinds)


def target_type(path: Path, game: Game | None = None) -> FileType:
    """Of a file that is to be written. `game` decides where games share the extension."""
    kinds = possible_types(path)
    if not kinds:
        raise _unknown(path)
    own = [kind for kind in kinds if kind.game is game] or kinds
    if len(own) > 1:
        games = " and ".join(kind.game.label for kind in own)
        keys = " or ".join(kind.game.key for kind in own)
        raise FormatError(f"{games} both have such files. Name the game: {keys}", path=path)
    return own[0]


def type_of_document(document: Any, path: Path) -> FileType:
    for kind in possible_types(path):
        if isinstance(document, kind.role.codec.Document):
            return kind
    label = target_type(path).format.label
    raise FormatError(f"this document is not a {label}. Convert it instead", path=path)


def _unopened(path: Path) -> list[str]:
    """The games' other files that have this extension."""
    extension = path.suffix.lower()
    games = (game for game in GAMES.values() if extension in game.refused)
    return [f"{game.refused[extension]} of {game.label}" for game in games]


def _unknown(path: Path) -> FormatError:
    other = " or ".join(_unopened(path))
    if kinds := possible_types(path):
        labels = " or ".join(f"{kind.game.label}'s {kind.format.label}" for kind in kinds)
        guess = f". It may be {other}, which Oldbones does not open" if other else ""
        return FormatError(f"this does not start like {labels}{guess}", path=path, offset=0)
    if path.suffix.lower() in ARCHIVE_ENDINGS:
        remedy = f"Use Open from Game, or name a file in it, as in {path.name}/NAME"
        return FormatError(f"this is an archive. {remedy}", path=path)
    if other:
        return FormatError(f"this is {other}, which Oldbones does not open", path=path)
    known = ", ".join(sorted(FILE_TYPES))
    return FormatError(f'unknown extension "{path.suffix}". Oldbones opens {known}', path=path)


def parse(data: bytes, path: Path) -> Any:
    return file_type(path, data).parse(data, path)


def serialise(document: Any, path: Path) -> bytes:
    with about_file(path):
        return type_of_document(document, path).role.codec.serialise(document)


def read(path: AnyPath, *, encoding: str | None = None) -> Any:
    """The file as a Document of its format. `encoding` is the code page of its names."""
    path = Path(path)
    with code_page.using(encoding or code_page.chosen() or code_page.system()):
        return file_type(path).parse(read_bytes(path), path)


def write(document: Any, path: AnyPath, *, encoding: str | None = None) -> None:
    """Write a Document. If that fails, an old file of the same name stays whole."""
    path = Path(path)
    with code_page.using(encoding or code_page.chosen() or code_page.system()):
        write_all({path: serialise(document, path)})
