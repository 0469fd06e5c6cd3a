"""File > Import, and dropping files on Blender."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty
from bpy.types import FileHandler, Operator, OperatorFileListElement

from ....core.errors import FormatError
from ....core.formats import GAMES, possible_types
from ....core.report import Finding, counted
from ...blender.progress import with_progress
from ...blender.versions import RELATIVE_PATH
from ...importing.files import import_file
from ...stored.images import just_imported
from .. import dialogs
from ..viewport import showing_new_objects

_OPTIONS = ["scale", "encoding", "weld", "animations"]


class ImportFile(Operator):
    """Open models, animations and other files of classic games"""

    bl_idname = "oldbones.import_file"
    bl_label = "Import Game File"
    bl_options = {"REGISTER", "UNDO", "PRESET"}
    __annotations__ = {
        **dialogs.file_properties("import_options", "the usual one for the game"),
        "directory": StringProperty(subtype="DIR_PATH", options=dialogs.TRANSIENT | RELATIVE_PATH),
        "files": CollectionProperty(type=OperatorFileListElement, options=dialogs.TRANSIENT),
        "weld": BoolProperty(
            name="Weld Seams",
            description="Join vertices that the file splits at seams, so that edits do not tear",
            default=True,
        ),
        "animations": BoolProperty(
            name="Animations",
            description="Also load the animation files that belong to a model",
            default=True,
        ),
    }

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        game = GAMES.get(properties.game)
        return dialogs.describe(game, "Open") if game else ""

    def invoke(self, context: Any, event: Any) -> set[str]:
        # The last file may have been another game's.
        dialogs.forget_last_call(self, ["scale", "encoding"])
        if not self.filepath and not self.files:
            return dialogs.browse(self, context)
        title = f"Import {_named(self._paths())}"
        return context.window_manager.invoke_props_dialog(self, title=title, confirm_text="Import")

    def draw(self, context: Any) -> None:
        dialogs.draw_options(self, _OPTIONS, "import_options", self._paths())

    def _paths(self) -> list[Path]:
        path = Path(bpy.path.abspath(self.filepath))
        folder = Path(bpy.path.abspath(self.directory)) if self.directory else path.parent
        return [folder / file.name for file in self.files if file.name] or [path]

    def execute(self, context: Any) -> set[str]:
        options = dialogs.given_options(self, "import_options", _OPTIONS)
        paths = sorted(self._paths(), key=_needs_a_model)
        opened, findings, refusals = [], [], []
        earlier = set(bpy.data.images)
        with showing_new_objects(self):
            for path in with_progress(paths):
                try:
                    findings += import_file(path, **options).report.findings
                    opened.append(path)
                except FormatError as error:
                    refusals.append(str(error))
        if not opened:
            return dialogs.refuse(self, f"Could not import {_named(paths)}", refusals)
        just_imported.update(each.session_uid for each in set(bpy.data.images) - earlier)
        findings[:0] = [Finding("error", reason) for reason in refusals]
        dialogs.tell(self, f"Imported {_named(opened)}", findings)
        return {"FINISHED"}


def _named(paths: list[Path]) -> str:
    return paths[0].name if len(paths) == 1 else counted(len(paths), "file")


def _needs_a_model(path: Path) -> bool:
    return any(kind.role.needs_model for kind in possible_types(path))


class DroppedFiles(FileHandler):
    """One handler for all games, so that Blender does not ask which to use for a mixed drop."""

    bl_idname = "OLDBONES_FH_files"
    bl_label = "Oldbones"
    bl_import_operator = ImportFile.bl_idname
    bl_file_extensions = ";".join(dialogs.extensions())

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER")


def _entries(menu: Any, context: Any) -> None:
    dialogs.draw_entries(menu, ImportFile)


CLASSES = (ImportFile, DroppedFiles)
MENUS = (("TOPBAR_MT_file_import", _entries),)
