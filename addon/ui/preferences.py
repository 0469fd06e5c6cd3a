"""The add-on's page in Blender's preferences."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from time import monotonic
from typing import Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import AddonPreferences, Operator, PropertyGroup

from ...core.errors import FormatError
from ...core.files.lookup import Lookup
from ...core.formats import GAMES
from ...core.game.declaration import Game
from ...core.installations import layout_of, usual_installations
from ..stored.names import storable
from ..stored.preferences import ADDON, chosen, folder_list, folder_path, game_folder, mod_folder
from ..stored.source import Source
from .code_pages import code_page_property

GAME_ITEMS = [(key, game.label, "") for key, game in GAMES.items()]

_MISSING = "This folder does not exist"
_SURVEY_SECONDS = 10
_STEPS = {
    "ADD": "Add a folder in which this game's textures and other files are looked for",
    "UP": "Search this folder earlier",
    "REMOVE": "Stop searching this folder",
}


def _mark_unsaved(_: Any, context: Any) -> None:
    """Blender saves preferences on leaving only if it saw a change, and it sees none in a list."""
    context.preferences.is_dirty = True


class DataFolder(PropertyGroup):
    __annotations__ = {
        "path": StringProperty(
            name="Folder",
            description="Searched after the Mod Folder and before the Game Folder",
            subtype="DIR_PATH",
            update=_mark_unsaved,
        )
    }


class EditDataFolders(Operator):
    """Add, remove or move a data folder"""

    bl_idname = "oldbones.edit_data_folders"
    bl_label = "Edit Data Folders"
    bl_options = {"INTERNAL"}
    __annotations__ = {
        "game": EnumProperty(items=GAME_ITEMS),
        "step": EnumProperty(items=[(step, step.title(), tip) for step, tip in _STEPS.items()]),
        "index": IntProperty(min=0),
    }

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return _STEPS[properties.step]

    @classmethod
    def poll(cls, context: Any) -> bool:
        return ADDON in context.preferences.addons

    def execute(self, context: Any) -> set[str]:
        folders = folder_list(self.game)
        if self.step == "ADD":
            folders.add()
        elif self.step == "REMOVE":
            folders.remove(self.index)
        else:
            folders.move(self.index, max(self.index - 1, 0))
        _mark_unsaved(self, context)
        return {"FINISHED"}


class UseInstallation(Operator):
    """Make this installation the Game Folder"""

    bl_idname = "oldbones.use_installation"
    bl_label = "Use Installation"
    bl_options = {"INTERNAL"}
    __annotations__ = {"game": EnumProperty(items=GAME_ITEMS), "path": StringProperty()}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return chosen() is not None

    def execute(self, context: Any) -> set[str]:
        setattr(chosen(), f"{self.game}_game_folder", self.path)
        return {"FINISHED"}


def _preferences_of(game: Game) -> dict[str, Any]:
    return {
        f"{game.key}_game_folder": StringProperty(
            name="Game Folder",
            description=f"Where {game.label} is installed. Its archives are read, never changed",
            subtype="DIR_PATH",
            update=_mark_unsaved,
        ),
        f"{game.key}_mod_folder": StringProperty(
            name="Mod Folder",
            description="Your own mod. It is searched first, and the game's models are saved to it",
            subtype="DIR_PATH",
            update=_mark_unsaved,
        ),
        f"{game.key}_data_folders": CollectionProperty(type=DataFolder),
        **code_page_property(f"{game.key}_code_page", "that of Windows, or else Western"),
    }


class Preferences(AddonPreferences):
    bl_idname = ADDON
    __annotations__ = {
        key: each for game in GAMES.values() for key, each in _preferences_of(game).items()
    }

    def draw(self, context: Any) -> None:
        for game in GAMES.values():
            box = self.layout.box()
            header = box.row()
            header.label(text=game.label)
            _button(header, game, "ADD", text="Search Another Folder", icon="ADD")
            draw_folders(box, game)
            box.prop(chosen(), f"{game.key}_code_page")
            for index, folder in enumerate(folder_list(game.key)):
                row = box.row(align=True)
                row.prop(folder, "path", text="Also Search", placeholder="Another mod's folder")
                _button(row, game, "UP", text="", icon="TRIA_UP").index = index
                _button(row, game, "REMOVE", text="", icon="X").index = index
                if (path := folder_path(folder.path)) and not os.path.exists(path):  # noqa: PTH110
                    box.label(text=_MISSING, icon="ERROR")


def draw_folders(layout: Any, game: Game) -> None:
    """The Game Folder, with the installations that it could be, and the Mod Folder."""
    if chosen() is None:
        return
    layout.prop(chosen(), f"{game.key}_game_folder")
    opened, time = frozenset(_opened_files()), monotonic() // _SURVEY_SECONDS
    fault, offers = _survey(game.key, game_folder(game), opened, time)
    if fault:
        layout.label(text=fault, icon="ERROR")
    for path in offers:
        text = f"Use {storable(str(path))}"
        button = layout.operator(UseInstallation.bl_idname, text=text, translate=False)
        button.game, button.path = game.key, storable(str(path))
    layout.prop(chosen(), f"{game.key}_mod_folder")
    if fault := _mod_fault(game.key, mod_folder(game), game_folder(game), time):
        layout.label(text=fault, icon="ERROR")


def _opened_files() -> Iterator[Path]:
    for collection in bpy.data.collections:
        if collection.oldbones.source:
            with suppress(FormatError):
                yield Source(collection.oldbones.source).path


@lru_cache(len(GAMES))
def _survey(
    key: str, folder: Path | None, opened: frozenset[Path], time: float
) -> tuple[str, list[Path]]:
    """What is wrong with the Game Folder, and what to offer. A redraw must not search the disk."""
    game, lookup = GAMES[key], Lookup()
    layout, fault = layout_of(game), ""
    try:
        if folder and not os.path.exists(folder):  # noqa: PTH110
            fault = _MISSING
        elif folder and (not layout.accepts(folder, lookup) or layout.at(folder, lookup).is_mod):
            fault = f"{game.label} is not installed here. The folder is searched like a mod's"
        elif folder:
            return "", []
        # A folder inside the game is an easy mistake.
        paths = [*filter(None, [folder]), *sorted(opened)]
        around = (each for path in paths for each in layout.around(path, lookup))
        own = [each.root for each in around if not each.is_mod]
    except FormatError as error:
        return storable(str(error)), []
    return fault, list(dict.fromkeys([*own, *usual_installations(game)]))


@lru_cache(len(GAMES))
def _mod_fault(key: str, folder: Path | None, installed: Path | None, time: float) -> str:
    """A folder that the game itself lists, as OpenMW does its mods, may lie anywhere."""
    layout, lookup = layout_of(GAMES[key]), Lookup()
    with suppress(FormatError):
        for mod in layout.all_at([folder] if folder else [], lookup):
            if not mod.is_mod:
                return "This is the game itself: saving replaces its loose files"
            games = [*layout.all_at([installed] if installed else [], lookup)]
            games += layout.around(mod.root, lookup)
            if any(each.name_of(mod.root) for each in games if not each.is_mod):
                return "Inside the game, saved models may not find their other files. Move it out"
    return ""


def _button(layout: Any, game: Game, step: str, **look: str) -> Any:
    button = layout.operator(EditDataFolders.bl_idname, **look)
    button.game, button.step = game.key, step
    return button


CLASSES = (DataFolder, EditDataFolders, UseInstallation, Preferences)
