"""File > Export and collection exporters."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import FileHandler, Operator

from ....core.errors import FormatError
from ....core.formats import FILE_TYPES, GAMES, file_type
from ....core.game.declaration import Game
from ...blender.progress import with_progress
from ...exporting.files import export_file
from ...exporting.mod_folder import ModFolder, library_of
from ...scope import choose_scope
from ...stored.history import history_of
from ...stored.preferences import mod_folder
from ...stored.source import Source
from .. import dialogs
from ..active_model import overview
from ..sections import game_of
from .source_files import KEEP_BACKUP, OVERWRITE, ExportToSource, tell_refused, tell_saved

_OPTIONS = [
    "scope",
    "animations",
    "scale",
    "encoding",
    "backup",
    "only_this_file",
    "replace_tables",
    "overwrite",
]


@cache
def format_items(game: str = "") -> list[tuple[str, str, str, int]]:
    """A menu of extensions. Blender needs the strings of a changing menu to stay alive."""
    items = []
    for number, (extension, kinds) in enumerate(FILE_TYPES.items(), 1):
        if own := [kind for kind in kinds if game in ("", kind.game.key)]:
            labels = (f"{'' if game else kind.game.label} {kind.format.label}" for kind in own)
            items.append((extension, f"{' or '.join(labels).strip()} ({extension})", "", number))
    return items


def _formats(properties: Any, context: Any) -> list[tuple[str, str, str, int]]:
    return format_items(properties.game)


def _suggested_path(game: Game | None) -> Path:
    source, endings = overview().source, dialogs.extensions(game)
    if last := _last_export(endings):
        return last
    blend, active = Path(bpy.data.filepath), bpy.context.view_layer.objects.active
    if source and source.suffix.lower() in endings:
        source = _spared(source, game)
        return source if source.parent.is_dir() else blend.parent / source.name
    stem = source.stem if source else blend.stem or bpy.path.clean_name(getattr(active, "name", ""))
    mod = mod_folder(game) if game else None
    folder = mod if mod and mod.is_dir() else blend.parent
    return folder / f"{stem or 'untitled'}{endings[0]}"


def _last_export(endings: list[str]) -> Path | None:
    """Of the active model, or of the user's own objects."""
    with suppress(FormatError, OSError):
        paths = (each.model for each in history_of(choose_scope().record).values())
        own = [path for path in paths if path.suffix.lower() in endings and path.is_file()]
        return max(own, key=lambda path: path.stat().st_mtime_ns, default=None)
    return None


def _spared(source: Path, game: Game | None) -> Path:
    """A file of the game goes to the Mod Folder."""
    with suppress(FormatError, OSError):
        mod = ModFolder(game or file_type(source).game)
        place = mod.place_of(source)
        if library_of(place):
            spare = Path(bpy.data.filepath).parent / place.parent.name
            return spare if mod.is_the_games(place) else place.parent
        if place != source:
            # The file browser cannot start in a folder that is not there.
            place.parent.mkdir(parents=True, exist_ok=True)
            return place
    return source


def _source_path(collection: Any) -> Path | None:
    return Source(collection.oldbones.source).path if collection and game_of(collection) else None


def _with_extension(path: Path, extension: str) -> Path:
    """A dot in a name such as `zombie.walk` starts no extension."""
    stem = path.stem if path.suffix.lower() in FILE_TYPES else path.name
    return path.parent / f"{stem}{extension}"


class ExportFile(Operator):
    """Save for a game. The extension picks the format, and what you did not edit stays as it was"""

    bl_idname = "oldbones.export_file"
    bl_label = "Export Game File"
    bl_options = {"PRESET", "UNDO"}
    __annotations__ = {
        **dialogs.file_properties("export_options", "that of the import, or else the game's"),
        "check_existing": BoolProperty(default=True, options=dialogs.TRANSIENT),
        "collection": StringProperty(options=dialogs.TRANSIENT),
        "format": EnumProperty(
            name="Format",
            description="The kind of file to write. It sets the extension",
            items=_formats,
            options={"SKIP_SAVE"},
        ),
        # What the menu showed last, which tells whether the menu or the name was changed.
        "shown_format": StringProperty(options=dialogs.TRANSIENT),
        "scope": EnumProperty(
            name="Objects",
            description="What to export. Your own unrendered objects are left out",
            items=[
                ("AUTO", "Active Model", "The imported model of the active object, else the scene"),
                ("SELECTED", "Selected", "The selected objects"),
                ("SCENE", "Whole Scene", "Every object"),
                ("VISIBLE", "Visible Objects", "Those that the viewport shows"),
            ],
        ),
        "animations": BoolProperty(
            name="Animations",
            description="Write the model's animation. Without, it stands at rest",
            default=True,
            options={"SKIP_SAVE"},
        ),
        "backup": BoolProperty(**KEEP_BACKUP),
        "only_this_file": BoolProperty(
            name="Only This File",
            description="Leave the model's other files alone, even if they hold an edit",
            options={"SKIP_SAVE"},
        ),
        "replace_tables": BoolProperty(
            name="Replace Whole Tables",
            description="Replace an existing list or library, rather than add to it",
            options={"SKIP_SAVE"},
        ),
        "overwrite": OVERWRITE,
    }

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        game = GAMES.get(properties.game)
        return dialogs.describe(game, "Save") if game else ""

    def invoke(self, context: Any, event: Any) -> set[str]:
        dialogs.forget_last_call(self, ["scale", "encoding"])
        if not self.properties.is_property_set("backup"):
            self.backup = True
        given = self.properties
        self.filepath = given.filepath or str(_suggested_path(GAMES.get(given.game)))
        self.format = self.shown_format = _formats(self, context)[0][0]
        self.check(context)
        return dialogs.browse(self, context)

    def check(self, context: Any) -> bool:
        """Keep the format menu and the file's extension in step."""
        path = Path(self.filepath)
        if not self.shown_format or self.filepath.endswith(("/", "\\")) or not path.name:
            return False
        typed, before = path.suffix.lower(), (self.filepath, self.format)
        if self.format != self.shown_format or typed not in FILE_TYPES:
            self.filepath = str(_with_extension(path, self.format))
        else:
            games = [kind.game.key for kind in FILE_TYPES[typed]]
            if self.properties.game and self.properties.game not in games:
                self.game = games[0] if len(games) == 1 else ""
            self.format = typed
        self.shown_format = self.format
        return before != (self.filepath, self.format)

    def draw(self, context: Any) -> None:
        # A collection's exporter has neither a format menu nor a choice of objects.
        if self.shown_format:
            self.layout.prop(self, "format", text="")
        own = _OPTIONS if self.shown_format else _OPTIONS[1:]
        # Until an exporter is given a path, its collection's own file tells the game.
        path = Path(self.filepath) if self.filepath else _source_path(context.collection)
        dialogs.draw_options(self, own, "export_options", [path] if path else [])

    def execute(self, context: Any) -> set[str]:
        self.check(context)
        options = dialogs.given_options(self, "export_options", _OPTIONS)
        options["game"] = self.properties.game
        path = Path(bpy.path.abspath(self.filepath))
        collection = bpy.data.collections.get(self.collection)
        try:
            if self.collection and collection is None:
                raise FormatError(f'there is no collection "{self.collection}"')
            (report,) = [export_file(each, collection, **options) for each in with_progress([path])]
        except FormatError as error:
            return tell_refused(self, context, f"Could not export {path.name}", error)
        return tell_saved(self, report)


def _exporter(game: Game) -> type:
    """Blender names an exporter's file with its handler's first extension, so each game has one."""
    members = {
        # Stored in .blend files.
        "bl_idname": f"OLDBONES_FH_{game.key}",
        "bl_label": game.label,
        "bl_export_operator": ExportFile.bl_idname,
        "bl_file_extensions": ";".join(dialogs.extensions(game)),
    }
    return type(members["bl_idname"], (FileHandler,), members)


def _entries(menu: Any, context: Any) -> None:
    dialogs.draw_entries(menu, ExportFile)
    if source := overview().source:
        menu.layout.operator(ExportToSource.bl_idname, text=f"Back to {source.name}")


_EXPORTERS = [_exporter(game) for game in GAMES.values() if dialogs.extensions(game)]
CLASSES = (ExportFile, *_EXPORTERS)
MENUS = (("TOPBAR_MT_file_export", _entries),)
