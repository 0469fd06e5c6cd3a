"""The add-on's page in Blender's preferences."""

from typing import Any

from bpy.props import CollectionProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import AddonPreferences, Operator, PropertyGroup

from ...core.formats import GAMES
from ...core.game.declaration import Game
from ..stored.preferences import ADDON, folder_list, folder_path
from .code_pages import code_page_property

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
            description="The game's own data folder, or that of a mod",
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
        "game": EnumProperty(items=[(key, game.label, "") for key, game in GAMES.items()]),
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


class Preferences(AddonPreferences):
    bl_idname = ADDON
    __annotations__ = {
        **{f"{key}_data_folders": CollectionProperty(type=DataFolder) for key in GAMES},
        **{
            f"{key}_code_page": code_page_property("that of Windows, or else Western")
            for key in GAMES
        },
    }

    def draw(self, context: Any) -> None:
        self.layout.label(text="Data folders, searched from the top down:")
        for game in GAMES.values():
            box = self.layout.box()
            header = box.row()
            header.label(text=game.label)
            header.prop(context.preferences.addons[ADDON].preferences, f"{game.key}_code_page")
            _button(header, game, "ADD", text="Add Folder", icon="ADD")
            for index, folder in enumerate(folder_list(game.key)):
                row = box.row(align=True)
                row.prop(folder, "path", text="", placeholder="Choose a folder")
                _button(row, game, "UP", text="", icon="TRIA_UP").index = index
                _button(row, game, "REMOVE", text="", icon="X").index = index
                if (path := folder_path(folder)) and not path.is_dir():
                    box.label(text="This folder does not exist", icon="ERROR")


def _button(layout: Any, game: Game, step: str, **look: str) -> Any:
    button = layout.operator(EditDataFolders.bl_idname, **look)
    button.game, button.step = game.key, step
    return button


CLASSES = (DataFolder, EditDataFolders, Preferences)
