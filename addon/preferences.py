"""Where each game keeps its data."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import AddonPreferences

from ..core.formats import GAMES
from ..core.game import Game

ADDON = __name__.removesuffix(".addon.preferences")
SEPARATOR = ";"


def _key(game: Game) -> str:
    return f"{game.key}_folders"


class Preferences(AddonPreferences):
    bl_idname = ADDON

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        self.layout.label(text="Data folders, where textures and other files are looked for:")
        for game in GAMES.values():
            self.layout.prop(self, _key(game))


Preferences.__annotations__ = {
    _key(game): StringProperty(
        name=game.label,
        description=f"The folder that holds {game.label}'s textures and models. "
        f'Put "{SEPARATOR}" between several; the first wins',
        subtype="DIR_PATH",
    )
    for game in GAMES.values()
}


def data_folders(game: Game) -> list[Path]:
    # A script that calls `register` itself has no entry in the preferences.
    addon = bpy.context.preferences.addons.get(ADDON)
    text = getattr(addon.preferences, _key(game), "") if addon else ""
    folders = (each.strip().strip('"') for each in text.split(SEPARATOR))
    return [Path(bpy.path.abspath(folder)).expanduser() for folder in folders if folder]
