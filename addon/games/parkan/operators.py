"""Giving rows to material slots that have none yet."""

from typing import Any

from bpy.types import Operator

from ....core.parkan.properties import ROWS
from ...blender.linked import is_local
from ...exporting.slots import match_rows


class AddTableRows(Operator):
    """Give each new material slot a row of its own, so that its legacy id can be set"""

    bl_idname = "oldbones.add_parkan_rows"
    bl_label = "Set Legacy Id"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and is_local(context.object)

    def execute(self, context: Any) -> set[str]:
        match_rows(context.object, ROWS)
        return {"FINISHED"}


CLASSES = (AddTableRows,)
