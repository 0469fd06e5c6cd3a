"""The lens flare effects of the scene, and the flares of the active one."""

from typing import Any

import bpy
from bpy.types import Panel

from ....core.gothic import GAME
from ....core.gothic.flare_properties import FLARES
from ...build.sprite_nodes import TREE_NAME, WALLS
from ...ui.panels.model import SidebarPanel
from ...ui.sections import draw_properties, game_of, split_labels
from .flare_operators import AddLensFlare, LookAtLensFlare, RemoveLensFlare, effects


class LensFlarePanel(SidebarPanel, Panel):
    bl_idname = "OLDBONES_PT_gothic_flares"
    bl_label = "Lens Flare"
    bl_order = 5

    @classmethod
    def poll(cls, context: Any) -> bool:
        game = game_of(context.object) if context.object else None
        return game in (GAME, None) and bool(effects(context))

    def draw(self, context: Any) -> None:
        layout, obj = self.layout, context.object
        row = layout.row(align=True)
        row.operator(AddLensFlare.bl_idname, text="Add Effect", icon="ADD")
        if obj is None or not obj.oldbones.shows_sprites:
            layout.label(text="Select an effect in the Outliner")
            return
        row.operator(RemoveLensFlare.bl_idname, text="Remove", icon="REMOVE")
        split_labels(layout).prop(obj, "name")
        draw_properties(layout.column(), obj.oldbones, [FLARES])
        layout.separator()
        layout.label(text="Preview, not saved in the file")
        row = layout.row(align=True)
        row.operator(LookAtLensFlare.bl_idname, text="Look at It", icon="VIEW_CAMERA").alone = True
        row.operator(LookAtLensFlare.bl_idname, text="Look at All").alone = False
        layout.prop(obj, "color", text="Light")
        tree = bpy.data.node_groups.get(TREE_NAME)
        if tree and WALLS in tree.nodes:
            layout.prop(tree.nodes[WALLS].inputs["Collection"], "default_value", text="Walls")


CLASSES = (LensFlarePanel,)
