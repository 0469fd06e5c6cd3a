"""Checking a model, listing what an export would change, and copying what was said."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty
from bpy.types import Operator

from ....core.report import counted
from ...exporting.sources import check, pending_changes
from ...scope import choose_scope
from .. import messages
from ..active_model import overview
from .base import ReportsErrors
from .export_file import format_items
from .source_files import OnImportedModel

_SOURCE = ("SOURCE", "Its Own Format", "The files that the model came from", 0)


class Check(ReportsErrors, Operator):
    """Find what the game would reject or get wrong in an export. Nothing is written"""

    bl_idname = "oldbones.check"
    bl_label = "Check"
    __annotations__ = {
        "format": EnumProperty(
            name="Format",
            description="The kind of file to check it as",
            items=[_SOURCE, *format_items()],
            options={"SKIP_SAVE"},
        )
    }

    def run(self, context: Any) -> None:
        known = overview().source or Path(bpy.data.filepath or "untitled")
        path = None if self.format == "SOURCE" else known.with_suffix(self.format)
        findings = check(choose_scope(), path)
        summary = f"{(path or known).name}: {messages.tally(findings) or 'no faults found'}"
        messages.write("check", summary, findings)
        self.report({"INFO"}, summary)


class ListChanges(OnImportedModel, ReportsErrors, Operator):
    """List how an export would change the files that the model came from. Nothing is written"""

    bl_idname = "oldbones.list_changes"
    bl_label = "List Changes"

    def run(self, context: Any) -> None:
        messages.write("changes", "", ())
        changes = pending_changes(choose_scope())
        amount = counted(len(changes), "change") if changes else "no change"
        summary = f"{getattr(overview().source, 'name', '')}: {amount}"
        messages.write("changes", summary, changes)
        self.report({"INFO"}, summary)


class _PageOperator:
    bl_options = {"INTERNAL"}
    __annotations__ = {
        "page": EnumProperty(
            items=[(name, name.title(), "") for name in messages.Messages.__annotations__]
        )
    }


class CopyMessages(_PageOperator, Operator):
    """Copy this list to the clipboard"""

    bl_idname = "oldbones.copy_messages"
    bl_label = "Copy"

    def execute(self, context: Any) -> set[str]:
        entries = messages.page(self.page).entries
        context.window_manager.clipboard = "".join(f"{entry.name}\n" for entry in entries)
        self.report({"INFO"}, f"Copied {counted(len(entries), 'line')}")
        return {"FINISHED"}


class ClearMessages(_PageOperator, Operator):
    """Empty this list"""

    bl_idname = "oldbones.clear_messages"
    bl_label = "Clear"

    def execute(self, context: Any) -> set[str]:
        messages.write(self.page, "", ())
        return {"FINISHED"}


CLASSES = (Check, ListChanges, CopyMessages, ClearMessages)
