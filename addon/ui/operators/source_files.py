"""Saving a model to the files that it came from, and reading those again."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Operator

from ....core.errors import ConflictError, FormatError
from ....core.report import Report
from ...exporting.sources import export_to_source
from ...importing.reloading import reload
from ...scope import choose_scope
from .. import dialogs, file_states
from ..active_model import overview
from .installed_game import offer_to_pack

KEEP_BACKUP = {
    "name": "Keep a .bak",
    "description": "Keep a copy of a file the first time that it is overwritten",
}
OVERWRITE = BoolProperty(
    name="Overwrite",
    description="Also replace files that have changed on disk or are not this model's, "
    "and keep a backup of each",
    options={"SKIP_SAVE"},
)


def tell_saved(operator: Operator, report: Report) -> set[str]:
    names = ", ".join(path.name for path in report.written)
    dialogs.tell(operator, f"Exported {names}" if names else "Nothing changed", report.findings)
    file_states.touch()
    if operator.options.is_invoke and bpy.context.window:
        offer_to_pack(report)
    return {"FINISHED"}


def tell_refused(operator: Operator, context: Any, job: str, error: FormatError) -> set[str]:
    """After a conflict, a user at the screen is asked what to do."""
    file_states.touch()
    if not isinstance(error, ConflictError) or not operator.options.is_invoke or not context.window:
        return dialogs.refuse(operator, job, [str(error)])
    name, given = type(operator).bl_idname, operator.as_keywords()

    def draw(menu: Any, context: Any) -> None:
        layout = menu.layout
        layout.operator_context = "EXEC_DEFAULT"
        for path, cause in error.files.items():
            layout.label(text=f"{path.name}: {cause}", translate=False)
        layout.separator()
        # The first entry opens under the pointer, and takes a second click or Enter.
        layout.operator(CancelExport.bl_idname, icon="X")
        if error.can_reload:
            text = "Reload from Disk, and Lose Your Edits"
            button = layout.operator(Reload.bl_idname, text=text, icon="FILE_REFRESH")
            button.filepath = str(next(iter(error.files))) if len(error.files) == 1 else ""
        button = layout.operator(name, text="Overwrite, and Keep a Backup", icon="FILE_TICK")
        for key, value in (given | {"overwrite": True}).items():
            if value != "":
                setattr(button, key, value)

    dialogs.record_refusal(job, [str(error)])
    # The menu closes when the pointer leaves it.
    operator.report({"WARNING"}, f"{job}. See Sidebar > Oldbones > Messages")
    context.window_manager.popup_menu(draw, title="Nothing Was Written", icon="ERROR")
    return {"CANCELLED"}


class CancelExport(Operator):
    """Keep your edits in Blender, and leave the files as they are"""

    bl_idname = "oldbones.cancel_export"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    def execute(self, context: Any) -> set[str]:
        return {"CANCELLED"}


class OnImportedModel:
    @classmethod
    def poll(cls: Any, context: Any) -> bool:
        cls.poll_message_set("Select a part of an imported model")
        return overview().source is not None


class ExportToSource(OnImportedModel, Operator):
    """Save every edit of the model in the files that it came from"""

    bl_idname = "oldbones.export_to_source"
    bl_label = "Export to Source"
    # The .blend remembers what was written, so it now has something to save.
    bl_options = {"UNDO"}

    __annotations__ = {
        "backup": BoolProperty(default=True, options={"SKIP_SAVE"}, **KEEP_BACKUP),
        "overwrite": OVERWRITE,
    }

    def execute(self, context: Any) -> set[str]:
        try:
            report = export_to_source(choose_scope(), backup=self.backup, overwrite=self.overwrite)
        except FormatError as error:
            return tell_refused(self, context, "Could not export", error)
        return tell_saved(self, report)


class Reload(OnImportedModel, Operator):
    """Read the files again. Edits that were not exported are lost; Undo brings them back"""

    bl_idname = "oldbones.reload"
    bl_label = "Reload from Disk"
    bl_options = {"UNDO"}

    # An animation's file, to reload that alone.
    __annotations__ = {"filepath": StringProperty(options=dialogs.TRANSIENT)}

    def invoke(self, context: Any, event: Any) -> set[str]:
        message = "Edits that were not exported are lost."
        return context.window_manager.invoke_confirm(
            self, event, message=message, confirm_text="Reload"
        )

    def execute(self, context: Any) -> set[str]:
        try:
            report = reload(choose_scope(), Path(self.filepath) if self.filepath else None)
        except FormatError as error:
            return dialogs.refuse(self, "Could not reload", [str(error)])
        dialogs.tell(self, "Reloaded from disk", report.findings)
        file_states.touch()
        return {"FINISHED"}


class RefreshFiles(OnImportedModel, Operator):
    """Find out which files are edited, and which have changed on disk"""

    bl_idname = "oldbones.refresh_files"
    bl_label = "Look for Edits"
    bl_options = {"INTERNAL"}

    def execute(self, context: Any) -> set[str]:
        file_states.refresh()
        return {"FINISHED"}


CLASSES = (CancelExport, ExportToSource, Reload, RefreshFiles)
