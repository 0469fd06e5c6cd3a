"""What the user has chosen for each game."""

from pathlib import Path
from typing import Any

import bpy

from ...core.game.declaration import Game
from ...core.text import code_page

ADDON = __name__.removesuffix(".addon.stored.preferences")


extra_folders: list[Path] = []
"""The command line's folders, which are searched first."""


def folder_list(game: str) -> Any:
    # A script that calls `register` itself has no entry in the preferences.
    addon = bpy.context.preferences.addons.get(ADDON)
    return getattr(addon.preferences, f"{game}_data_folders") if addon else ()


def code_page_of(game: Game) -> str | None:
    addon = bpy.context.preferences.addons.get(ADDON)
    typed = getattr(addon.preferences, f"{game.key}_code_page").strip() if addon else ""
    return typed or code_page.system()


def folder_path(folder: Any) -> Path | None:
    text = folder.path.strip().strip('"')
    return Path(bpy.path.abspath(text)).expanduser() if text else None


def data_folders(game: Game) -> list[Path]:
    return [*extra_folders, *filter(None, map(folder_path, folder_list(game.key)))]
