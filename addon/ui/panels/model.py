"""The sidebar: the model's file, its faults, what an export would change, and past messages."""

import textwrap
from typing import Any

from bpy.types import Panel, UIList

from .. import file_states, messages
from ..active_model import overview
from ..operators.installed_game import packable_games

_ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "DOT"}
_LETTER_WIDTH = 5.9
_MARGINS = 66
_FILES_SHOWN = 8


class SidebarPanel:
    """A panel in the 3D Viewport's Oldbones tab."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Oldbones"


def draw_paragraph(layout: Any, context: Any, text: str) -> None:
    """A label does not wrap by itself."""
    width = context.region.width / context.preferences.system.ui_scale if context.region else 300
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in textwrap.wrap(text, max(int((width - _MARGINS) / _LETTER_WIDTH), 16)):
        column.label(text=line, translate=False)


class MessageRows(UIList):
    bl_idname = "OLDBONES_UL_messages"

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, active: str
    ) -> None:
        layout.label(text=item.name, icon=_ICONS[item.severity], translate=False)


def _draw_page(layout: Any, context: Any, name: messages.PageName) -> None:
    page = messages.page(name)
    if page.summary:
        draw_paragraph(layout, context, page.summary)
    if not page.entries:
        return
    rows = min(len(page.entries), 5)
    layout.template_list(MessageRows.bl_idname, name, page, "entries", page, "index", rows=rows)
    entry = page.entries[page.index if 0 <= page.index < len(page.entries) else 0]
    box = layout.box()
    if entry.job:
        box.label(text=entry.job, translate=False)
    draw_paragraph(box, context, entry.name)
    row = layout.row(align=True)
    row.operator("oldbones.copy_messages", icon="COPYDOWN").page = name
    row.operator("oldbones.clear_messages", icon="TRASH").page = name


def _draw_file_states(layout: Any, context: Any) -> None:
    states = file_states.current()
    if states.is_stale and not file_states.refreshes_itself():
        layout.operator("oldbones.refresh_files", icon="VIEWZOOM")
        return
    column = layout.column(align=True)
    if states.problem:
        draw_paragraph(column, context, states.problem)
    elif not states.files and states.stamps:
        column.label(text="No edits to save", icon="CHECKMARK")
    elif not states.files:
        column.label(text="Looking for edits...", icon="BLANK1")
    for state in states.files[:_FILES_SHOWN]:
        row = column.row(align=True)
        row.alert = state.is_conflict
        icon = "ERROR" if state.is_conflict else "FILE"
        row.label(text=state.path.name, icon=icon, translate=False)
        if state.changed_on_disk:
            button = row.operator("oldbones.reload", text="", icon="FILE_REFRESH", emboss=False)
            button.filepath = str(state.path)
        column.label(text=state.text, icon="BLANK1")
    if len(states.files) > _FILES_SHOWN:
        column.label(text=f"and {len(states.files) - _FILES_SHOWN:,} more")


class FilePanel(SidebarPanel, Panel):
    bl_idname = "OLDBONES_PT_file"
    bl_label = "File"
    bl_order = 0

    def draw(self, context: Any) -> None:
        layout, model = self.layout, overview()
        if model.source:
            column = layout.column(align=True)
            column.label(text=model.source.name, icon="FILE_3D", translate=False)
            column.label(text=model.format, icon="BLANK1")
            layout.operator("oldbones.export_to_source", icon="FILE_TICK")
            layout.operator("oldbones.reload", icon="FILE_REFRESH")
        else:
            draw_paragraph(layout, context, model.problem or "No imported model is selected.")
        layout.operator("oldbones.open_from_game", text="Open from Game...", icon="VIEWZOOM")
        row = layout.row(align=True)
        row.operator("oldbones.import_file", text="Import...", icon="IMPORT")
        row.operator("oldbones.export_file", text="Export...", icon="EXPORT")
        if packable_games():
            layout.operator("oldbones.pack_mod_folder", text="Pack Mod Folder...", icon="PACKAGE")
        # Last, since it grows by itself: a button must not move from under the pointer.
        if model.source:
            _draw_file_states(layout.box(), context)


class CheckPanel(SidebarPanel, Panel):
    bl_idname = "OLDBONES_PT_check"
    bl_label = "Check"
    bl_order = 40

    def draw(self, context: Any) -> None:
        row = self.layout.row(align=True)
        if overview().source:
            row.operator("oldbones.check", icon="CHECKMARK")
        row.operator_menu_enum("oldbones.check", "format", text="Check As")
        _draw_page(self.layout, context, "check")


class ChangesPanel(SidebarPanel, Panel):
    bl_idname = "OLDBONES_PT_changes"
    bl_label = "Changes"
    bl_order = 45

    @classmethod
    def poll(cls, context: Any) -> bool:
        return overview().source is not None

    def draw(self, context: Any) -> None:
        self.layout.operator("oldbones.list_changes", icon="FILE_REFRESH")
        _draw_page(self.layout, context, "changes")


class MessagesPanel(SidebarPanel, Panel):
    bl_idname = "OLDBONES_PT_messages"
    bl_label = "Messages"
    bl_order = 5
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, context: Any) -> None:
        entries = messages.page("messages").entries
        self.layout.label(text=f"{len(entries)}   ", icon=_ICONS[entries[0].severity])

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(messages.page("messages").entries)

    def draw(self, context: Any) -> None:
        _draw_page(self.layout, context, "messages")


CLASSES = (MessageRows, FilePanel, CheckPanel, ChangesPanel, MessagesPanel)
