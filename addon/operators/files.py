"""File > Import, File > Export, and dropping files on Blender."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import FileHandler, Operator, OperatorFileListElement

from ...core.errors import FormatError
from ...core.formats import FILE_TYPES, GAMES
from ...core.game import Game
from ...core.report import Report
from ..exporting import export_file
from ..importing import import_file
from ..options import Direction, all_options
from ..scope import choose_scope
from ..stored.declared import annotations

_TRANSIENT = {"HIDDEN", "SKIP_SAVE"}


def extensions(game: Game | None = None) -> list[str]:
    """Of the files that open in Blender."""
    return [
        extension
        for extension, kind in FILE_TYPES.items()
        if kind.format.adapter and game in (None, kind.game)
    ]


def tell(operator: Operator, report: Report) -> None:
    for finding in report.findings:
        operator.report({"INFO" if finding.severity == "note" else "WARNING"}, str(finding))


def _file_properties(direction: Direction) -> dict[str, Any]:
    return {
        "filepath": StringProperty(name="File Path", subtype="FILE_PATH", options={"SKIP_SAVE"}),
        "filter_glob": StringProperty(options=_TRANSIENT),
        "game": StringProperty(options=_TRANSIENT),
        "scale": FloatProperty(
            name="Scale",
            description="Blender units for each unit of the file. 0 takes the usual one",
            min=0,
            precision=4,
        ),
        **annotations(all_options(direction).values(), []),
    }


def _options(operator: Operator, direction: Direction) -> dict[str, Any]:
    return {key: getattr(operator, key) for key in all_options(direction)}


def _browse(operator: Operator, context: Any) -> set[str]:
    operator.filter_glob = ";".join(f"*{each}" for each in extensions(GAMES.get(operator.game)))
    context.window_manager.fileselect_add(operator)
    return {"RUNNING_MODAL"}


def _draw(operator: Operator, names: list[str], direction: Direction) -> None:
    layout = operator.layout
    layout.use_property_split, layout.use_property_decorate = True, False
    kind = FILE_TYPES.get(Path(operator.filepath).suffix.lower())
    game = GAMES.get(operator.game) or (kind and kind.game)
    for name in [*names, *(each.key for each in getattr(game, direction, ()))]:
        layout.prop(operator, name)


class ImportFile(Operator):
    """Open models, animations and other files of classic games"""

    bl_idname = "oldbones.import_file"
    bl_label = "Import"
    bl_options = {"REGISTER", "UNDO", "PRESET"}

    def invoke(self, context: Any, event: Any) -> set[str]:
        if self.properties.is_property_set("filepath") or self.files:
            return context.window_manager.invoke_props_dialog(self, confirm_text="Import")
        return _browse(self, context)

    def draw(self, context: Any) -> None:
        _draw(self, ["scale", "weld", "animations"], "import_options")

    def execute(self, context: Any) -> set[str]:
        folder = Path(bpy.path.abspath(self.directory or str(Path(self.filepath).parent)))
        paths = [folder / file.name for file in self.files if file.name]
        paths = paths or [Path(bpy.path.abspath(self.filepath))]
        options = _options(self, "import_options")
        errors = []
        # Models first, so that animations find them.
        for path in sorted(paths, key=_is_animation):
            try:
                imported = import_file(
                    path, scale=self.scale, weld=self.weld, animations=self.animations, **options
                )
                tell(self, imported.report)
            except FormatError as error:
                errors.append(str(error))
        some_opened = len(errors) < len(paths)
        for message in errors:
            self.report({"WARNING" if some_opened else "ERROR"}, message)
        return {"FINISHED" if some_opened else "CANCELLED"}


def _is_animation(path: Path) -> bool:
    kind = FILE_TYPES.get(path.suffix.lower())
    return kind is not None and kind.format.role == "animation"


ImportFile.__annotations__ = {
    **_file_properties("import_options"),
    "directory": StringProperty(subtype="DIR_PATH", options=_TRANSIENT),
    "files": CollectionProperty(type=OperatorFileListElement, options=_TRANSIENT),
    "weld": BoolProperty(
        name="Weld Seams",
        description="Join vertices that the file splits at seams, so that editing does not tear",
        default=True,
    ),
    "animations": BoolProperty(
        name="Animations",
        description="Also load the animation files that belong to a model",
        default=True,
    ),
}


class ExportFile(Operator):
    """Save for a game. The extension picks the format, and what you did not edit stays as it was"""

    bl_idname = "oldbones.export_file"
    bl_label = "Export"
    bl_options = {"PRESET"}

    def invoke(self, context: Any, event: Any) -> set[str]:
        if not self.properties.is_property_set("backup"):
            self.backup = True
        if not self.properties.is_property_set("filepath"):
            self.filepath = str(_suggested_path(GAMES.get(self.game)))
        return _browse(self, context)

    def draw(self, context: Any) -> None:
        _draw(self, ["scope", "scale", "backup"], "export_options")

    def execute(self, context: Any) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath))
        try:
            report = export_file(
                path,
                bpy.data.collections.get(self.collection),
                scope=self.scope,
                scale=self.scale,
                backup=self.backup,
                **_options(self, "export_options"),
            )
        except FormatError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        tell(self, report)
        return {"FINISHED"}


def _suggested_path(game: Game | None) -> Path:
    source = choose_scope().source
    if source and game in (None, source.kind.game):
        return source.path
    stem = source.path.stem if source else Path(bpy.data.filepath).stem or "untitled"
    return Path(bpy.data.filepath).parent / f"{stem}{extensions(game)[0]}"


ExportFile.__annotations__ = {
    **_file_properties("export_options"),
    "check_existing": BoolProperty(default=True, options={"HIDDEN"}),
    "collection": StringProperty(options=_TRANSIENT),
    "scope": EnumProperty(
        name="Objects",
        description="What to export. Hidden objects and all descendants are always included",
        items=[
            ("AUTO", "Active Model", "The imported model of the active object, else the scene"),
            ("SELECTED", "Selected", "The selected objects"),
            ("SCENE", "Whole Scene", "Every object"),
        ],
    ),
    "backup": BoolProperty(
        name="Keep a .bak",
        description="Keep a copy of a file the first time that it is overwritten",
    ),
}


class GameFiles(FileHandler):
    bl_idname = "OLDBONES_FH_files"
    bl_label = "Oldbones"
    bl_import_operator = ImportFile.bl_idname
    bl_export_operator = ExportFile.bl_idname
    bl_file_extensions = ";".join(extensions())

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER")


def _draw_entries(menu: Any, operator: type[Operator]) -> None:
    for game in GAMES.values():
        if known := extensions(game):
            listed = ", ".join(known if len(known) <= 4 else [*known[:3], "..."])
            menu.layout.operator(
                operator.bl_idname, text=f"{game.label} ({listed})"
            ).game = game.key


def _import_entries(menu: Any, context: Any) -> None:
    _draw_entries(menu, ImportFile)


def _export_entries(menu: Any, context: Any) -> None:
    _draw_entries(menu, ExportFile)


CLASSES = (ImportFile, ExportFile, GameFiles)
MENUS = (("TOPBAR_MT_file_import", _import_entries), ("TOPBAR_MT_file_export", _export_entries))
