"""Which game a folder holds, and where the games are installed."""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from .files.installation import GameFiles, Mount
from .files.lookup import Lookup
from .files.stores import store_folders
from .formats import GAMES, code_of
from .game.declaration import Game
from .game.installation import FolderLayout


def layout_of(game: Game) -> FolderLayout:
    return import_module(f".{game.key}.installation", __package__).LAYOUT


def game_at(path: Path, lookup: Lookup) -> Game | None:
    """The game that the user means by a folder or a file of settings."""
    games = (game for game in GAMES.values() if layout_of(game).accepts(path, lookup))
    installations = {game.key: layout_of(game).at(path, lookup) for game in games}
    known = [key for key, each in installations.items() if not each.is_mod]
    packed = [key for key, each in installations.items() if len(each.mounts) > 1]
    return next((GAMES[key] for key in known + packed), None)


def models_of(game: Game, folders: Sequence[Path], lookup: Lookup) -> dict[str, Mount]:
    """By each model's name in the game, the folder or archive whose copy the game takes."""
    layout, roles = layout_of(game), code_of(game).roles
    formats = (each for each in game.formats if roles[each.extensions[0]].has_geometry)
    endings = tuple(extension for each in formats for extension in each.extensions)
    files = GameFiles(lookup, layout.all_at(folders, lookup)).everything(layout.by_file_name)
    return {name: mount for name, mount in files if name.lower().endswith(endings)}


def usual_installations(game: Game) -> list[Path]:
    """Those in the places of Steam, GOG and the game itself."""
    layout, lookup = layout_of(game), Lookup()
    folders = [lookup.find(store, name) for store in store_folders() for name in layout.store_names]
    found = (each for each in (*layout.other_places(), *folders) if each)
    installed = [each for each in found if layout.is_installed_in(each, lookup)]
    return list({os.path.realpath(each): each for each in installed}.values())
