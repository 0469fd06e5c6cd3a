"""What the user has chosen for each game."""

import os
from pathlib import Path
from typing import Any

import bpy

from ...core.game.declaration import Game
from ...core.text import code_page

ADDON = __name__.removesuffix(".addon.stored.preferences")


extra_folders: list[Path] = []
"""The command line's folders, which are searched first."""


def chosen() -> Any:
    """None in a script that calls `register` itself, which has no entry in the preferences."""
    addon = bpy.context.preferences.addons.get(ADDON)
    return addon.preferences if addon else None


def folder_list(game: str) -> Any:
    return getattr(chosen(), f"{game}_data_folders", ())


def code_page_of(game: Game) -> str | None:
    return getattr(chosen(), f"{game.key}_code_page", "").strip() or code_page.system()


def folder_path(text: str) -> Path | None:
    text = text.strip().strip('"')
    return Path(os.path.expanduser(bpy.path.abspath(text))) if text else None  # noqa: PTH111


def game_folder(game: Game) -> Path | None:
    return folder_path(getattr(chosen(), f"{game.key}_game_folder", ""))


def mod_folder(game: Game) -> Path | None:
    return folder_path(getattr(chosen(), f"{game.key}_mod_folder", ""))


def data_folders(game: Game) -> list[Path]:
    """In the order in which they are searched."""
    further = (folder_path(each.path) for each in folder_list(game.key))
    return [*extra_folders, *filter(None, (mod_folder(game), *further, game_folder(game)))]
