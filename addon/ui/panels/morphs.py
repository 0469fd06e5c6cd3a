"""The sidebar: the morph tools."""

from typing import Any

from bpy.types import Panel

from ..active_model import overview
from .model import SidebarPanel


class MorphsPanel(SidebarPanel, Panel):
    bl_idname = "OLDBONES_PT_morphs"
    bl_label = "Morphs"
    bl_order = 30

    @classmethod
    def poll(cls, context: Any) -> bool:
        return overview().has_morphs

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        column.operator("oldbones.copy_morphs", text="Copy Morphs...", icon="SHAPEKEY_DATA")
        column.operator("oldbones.set_up_head", text="Set Up Talk and Blink...", icon="MONKEY")


CLASSES = (MorphsPanel,)
