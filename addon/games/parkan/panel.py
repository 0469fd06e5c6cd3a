"""The active mesh's material slots as a WEAR table."""

from typing import Any

from bpy.types import Panel, UIList

from ....core.parkan import GAME
from ....core.parkan.properties import ENTRY_NAME, LEGACY_ID, LIGHTMAPS, ROWS
from ...exporting.slots import row_places
from ...stored.source import Source
from ...ui.sections import PropertiesPanel, draw_properties, game_of, split_labels
from .operators import AddTableRows


class SlotRows(UIList):
    bl_idname = "OLDBONES_UL_parkan_rows"

    def draw_item(
        self,
        context: Any,
        layout: Any,
        obj: Any,
        slot: Any,
        icon: int,
        owner: Any,
        active: str,
        index: int,
    ) -> None:
        split = layout.split(factor=0.65)
        split.label(text=f"{index}  {slot.name}", icon_value=icon)
        place = row_places(obj, ROWS)[index]
        if place is None:
            split.operator(AddTableRows.bl_idname, text=str(LEGACY_ID.default))
        else:
            split.prop(getattr(obj.oldbones, ROWS.key)[place], LEGACY_ID.key, text="")

    def draw_filter(self, context: Any, layout: Any) -> None:
        """The order of the rows counts."""


class TablePanel(PropertiesPanel, Panel):
    bl_idname = "OLDBONES_PT_parkan_table"
    bl_label = "Parkan Material Table"
    bl_context = "material"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        has_slots = obj is not None and obj.type == "MESH" and bool(obj.material_slots)
        if not has_slots or obj.oldbones.shows_sprites:
            return False
        return bool(obj.oldbones.slots_source) or game_of(obj) in (GAME, None)

    def draw(self, context: Any) -> None:
        layout, obj = self.layout, context.object
        heading = layout.split(factor=0.65)
        heading.label(text="Row and Material")
        heading.label(text=LEGACY_ID.label)
        layout.template_list(
            SlotRows.bl_idname, "", obj, "material_slots", obj, "active_material_index"
        )
        draw_properties(split_labels(layout.column()), obj.oldbones, [LIGHTMAPS, ENTRY_NAME])
        export = layout.operator("oldbones.export_file", text="Export Table", icon="EXPORT")
        export.game = "parkan"
        if record := obj.oldbones.slots_source:
            export.filepath = str(Source(record).path)


CLASSES = (SlotRows, TablePanel)
