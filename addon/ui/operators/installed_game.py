"""Opening a model of the installed game by its name, and packing the Mod Folder for the game."""

from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Operator

from ....core.archives import WRITERS
from ....core.errors import FormatError
from ....core.files.installation import Mount
from ....core.files.lookup import Lookup, parts_of
from ....core.formats import GAMES, possible_types
from ....core.game.declaration import Game
from ....core.installations import layout_of, models_of
from ....core.report import Report, counted
from ....core.text import code_page
from ...blender.versions import RELATIVE_PATH
from ...exporting.mod_folder import PACK_REMEDY, ModFolder
from ...importing.files import import_file
from ...stored.names import storable
from ...stored.preferences import code_page_of, data_folders, mod_folder
from .. import dialogs
from ..active_model import overview
from ..preferences import GAME_ITEMS, draw_folders
from ..viewport import showing_new_objects

MAX_MATCHES = 1000
_WIDTH = 640
_FROM = "   \N{EM DASH}   "


def _models(game: str) -> dict[str, Mount]:
    return _models_in(game, tuple(data_folders(GAMES[game])), code_page_of(GAMES[game]))


@lru_cache(1)
def _models_in(game: str, folders: tuple[Path, ...], page: str | None) -> dict[str, Mount]:
    """Kept while the dialog is open, since each typed letter asks."""
    with code_page.using(page):
        return models_of(GAMES[game], folders, Lookup())


def matches(game: str, typed: str) -> list[tuple[str, str]]:
    """The models whose names have each typed word, with the archive or folder that each is in."""
    words = typed.lower().replace("\\", "/").split()
    found = (each for each in _models(game).items() if all(w in each[0].lower() for w in words))
    return [
        (storable(name), storable(mount.path.name)) for name, mount in islice(found, MAX_MATCHES)
    ]


def _name_in(row: str) -> str:
    return row.partition(_FROM)[0]


def _search(properties: Any, context: Any, typed: str) -> list[str]:
    """Blender shows no second column, so the source is a part of each row."""
    try:
        return [_FROM.join(each) for each in matches(properties.game, _name_in(typed))]
    except FormatError:
        return []  # The dialog shows why.


def _path_of(game: str, typed: str) -> Path:
    """A whole name, a file's name, or words that only one model has."""
    models, label = _models(game), GAMES[game].label
    if not models:
        raise FormatError(f"no model of {label} was found. Choose its Game Folder")
    if not (key := "/".join(parts_of(typed.strip().lower()))):
        raise FormatError("choose a model from the list")
    names = (
        [name for name in models if name.lower() == key]
        or [name for name in models if name.lower().endswith(f"/{key}")]
        or [name for name, _ in matches(game, typed) if name in models]
    )
    if len(names) != 1:
        some = "several models" if names else "no model"
        raise FormatError(f'{label} has {some} called "{typed}". Choose one from the list')
    return models[names[0]].path / models[names[0]].inner(names[0])


class OpenFromGame(Operator):
    """Search the models of an installed game by name, and open one with its textures"""

    bl_idname = "oldbones.open_from_game"
    bl_label = "Open from Game"
    bl_options = {"UNDO"}
    __annotations__ = {
        "game": EnumProperty(name="Game", description="Whose models to search", items=GAME_ITEMS),
        "model": StringProperty(
            name="Model",
            description="Type a part of its name. The list shows which archive or folder has it",
            search=_search,
            search_options={"SUGGESTION"},
            options={"SKIP_SAVE"},
        ),
    }

    def invoke(self, context: Any, event: Any) -> set[str]:
        _models_in.cache_clear()
        given = self.properties
        if not given.is_property_set("game") and not data_folders(GAMES[given.game]):
            given.game = next((key for key in GAMES if data_folders(GAMES[key])), given.game)
        return context.window_manager.invoke_props_dialog(self, width=_WIDTH, confirm_text="Open")

    def draw(self, context: Any) -> None:
        layout = self.layout
        layout.row().prop(self, "game", expand=True)
        draw_folders(layout, GAMES[self.game])
        layout.separator()
        try:
            models = _models(self.game)
        except FormatError as error:
            layout.label(text=storable(str(error)), icon="ERROR", translate=False)
            return
        if not models:
            layout.label(text="Choose the Game Folder, to search its models", icon="INFO")
            return
        hint = f"Search {counted(len(models), 'model')}"
        layout.prop(self, "model", icon="VIEWZOOM", placeholder=hint)
        if mount := models.get(_name_in(self.model)):
            layout.label(text=f"From {storable(str(mount.path))}", translate=False)

    def execute(self, context: Any) -> set[str]:
        if not self.options.is_invoke:
            _models_in.cache_clear()
        try:
            path = _path_of(self.game, _name_in(self.model))
            with showing_new_objects(self):
                findings = import_file(path).report.findings
        except FormatError as error:
            return dialogs.refuse(self, f"Could not open {_name_in(self.model)}", [str(error)])
        dialogs.tell(self, f"Imported {path.name}", findings)
        return {"FINISHED"}


def packable_games() -> list[Game]:
    with_mod = (game for game in GAMES.values() if mod_folder(game))
    return [game for game in with_mod if layout_of(game).archives[0] in WRITERS]


def _likely_games() -> list[Game]:
    """The active model's, or else all that have a Mod Folder."""
    games, source = packable_games(), overview().source
    own = [kind.game for kind in possible_types(source)] if source else []
    return [game for game in own if game in games] or games or list(GAMES.values())[:1]


_packed: dict[Path, Path] = {}
"""By a Mod Folder's suggested archive, the one that it was last packed into."""


def _usual_archive(mod: ModFolder) -> Path:
    return _packed.get(suggested := mod.suggested_archive(), suggested)


def _draw_games(menu: Any, context: Any) -> None:
    menu.layout.operator_context = "INVOKE_DEFAULT"
    for game in _likely_games():
        menu.layout.operator(PackModFolder.bl_idname, text=game.label).game = game.key


class PackModFolder(Operator):
    """Make an archive of the Mod Folder, for a game that would not load its loose files"""

    bl_idname = "oldbones.pack_mod_folder"
    bl_label = "Pack Mod Folder"
    __annotations__ = {
        "filepath": StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE", *RELATIVE_PATH}),
        "filter_glob": StringProperty(options=dialogs.TRANSIENT),
        "check_existing": BoolProperty(default=True, options=dialogs.TRANSIENT),
        "game": StringProperty(options=dialogs.TRANSIENT),
        "overwrite": BoolProperty(
            name="Overwrite",
            description="Also replace an archive other than the one that was offered",
            options={"SKIP_SAVE"},
        ),
    }

    def _mod(self) -> ModFolder:
        return ModFolder(GAMES.get(self.properties.game) or _likely_games()[0])

    def invoke(self, context: Any, event: Any) -> set[str]:
        if not self.properties.game and len(_likely_games()) > 1:
            context.window_manager.popup_menu(_draw_games, title="Pack the Mod Folder Of")
            return {"CANCELLED"}
        try:
            mod = self._mod()
            path = _usual_archive(mod)
        except FormatError as error:
            return dialogs.refuse(self, "Could not pack", [str(error)])
        self.game, self.filepath, self.filter_glob = mod.game.key, str(path), f"*{path.suffix}"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        try:
            mod = self._mod()
            path = Path(bpy.path.abspath(self.filepath) or mod.suggested_archive())
            # A mod is packed again after each edit, and the dialog shows that the file is there.
            is_again = self.options.is_invoke and path == _usual_archive(mod)
            # A Mod Folder such as models/gta3 would suggest one of the game's own archives.
            is_again = is_again and (path in _packed.values() or not mod.is_the_games(path))
            with code_page.using(code_page_of(mod.game)):
                report = mod.pack(path, overwrite=self.overwrite or is_again)
        except code_page.MissingLetterError as error:
            hint = "For packing, choose the game's Code Page in the preferences"
            return dialogs.refuse(self, "Could not pack", [str(error), hint])
        except FormatError as error:
            return dialogs.refuse(self, "Could not pack", [str(error)])
        _packed[mod.suggested_archive()] = path
        dialogs.tell(self, f"Packed {path.name}. {report.findings[-1]}", report.findings[:-1])
        return {"FINISHED"}


def offer_to_pack(report: Report) -> None:
    """After a save that the game would not load."""
    reasons = [each.message for each in report.findings if each.remedy == PACK_REMEDY]

    def draw(menu: Any, context: Any) -> None:
        menu.layout.label(text=storable(reasons[0]), translate=False)
        menu.layout.operator_context = "INVOKE_DEFAULT"
        menu.layout.operator(PackModFolder.bl_idname, text="Pack Mod Folder...", icon="PACKAGE")

    if reasons and report.written and packable_games():
        bpy.context.window_manager.popup_menu(draw, title="Saved as a Loose File", icon="INFO")


def _entry(menu: Any, context: Any) -> None:
    menu.layout.operator(OpenFromGame.bl_idname, text="Open from Game (Oldbones)...")


CLASSES = (OpenFromGame, PackModFolder)
MENUS = (("TOPBAR_MT_file_import", _entry),)
