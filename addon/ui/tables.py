"""Adding, removing and moving the rows of a declared table."""

from typing import Any

from bpy.props import EnumProperty, StringProperty
from bpy.types import Operator

from ...core.scene.properties import Property
from ..blender.linked import is_local
from ..stored.declared import row_key

_STEPS = {
    "ADD": "Add a row below this one",
    "REMOVE": "Remove this row",
    "UP": "Move this row up",
    "DOWN": "Move this row down",
}


def draw_table_buttons(layout: Any, group: Any, table: Property) -> None:
    column = layout.column(align=True)
    column.context_pointer_set("oldbones_group", group)
    for step, icon in zip(_STEPS, ("ADD", "REMOVE", "TRIA_UP", "TRIA_DOWN"), strict=True):
        if step == "UP":
            column.separator()
        button = column.operator(EditTable.bl_idname, text="", icon=icon)
        button.step, button.table, button.active = step, table.key, row_key(table)


class EditTable(Operator):
    """Add, remove or move a row"""

    bl_idname = "oldbones.edit_table"
    bl_label = "Edit List"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {
        "step": EnumProperty(items=[(step, step.title(), tip) for step, tip in _STEPS.items()]),
        "table": StringProperty(),
        "active": StringProperty(),
    }

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return _STEPS[properties.step]

    @classmethod
    def poll(cls, context: Any) -> bool:
        group = getattr(context, "oldbones_group", None)
        return group is not None and is_local(group.id_data)

    def execute(self, context: Any) -> set[str]:
        group = context.oldbones_group
        rows = getattr(group, self.table)
        index = min(getattr(group, self.active), len(rows) - 1)
        target = index + (-1 if self.step in ("UP", "REMOVE") else 1)
        if self.step == "ADD":
            rows.add()
            rows.move(len(rows) - 1, target)
        elif self.step == "REMOVE" and rows:
            rows.remove(index)
        elif 0 <= target < len(rows):
            rows.move(index, target)
        else:
            return {"CANCELLED"}
        setattr(group, self.active, max(target, 0))
        return {"FINISHED"}


CLASSES = (EditTable,)
