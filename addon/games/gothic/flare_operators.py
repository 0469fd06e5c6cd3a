"""Adding a lens flare effect, and looking at one."""

from typing import Any

import bpy
from bpy.types import Operator

from ....core.gothic.flare_properties import CORONA, FLARES, TYPE
from ...blender.linked import is_local, link_new
from ...blender.transaction import Transaction
from ...build.sprites import aim_camera, ensure_camera, new_sprite_object, refresh_sprites
from ...stored.declared import write_values
from ...ui.operators.base import InObjectMode
from ...ui.selection import select_only


def effects(context: Any) -> list[bpy.types.Object]:
    return [obj for obj in context.view_layer.objects if obj.oldbones.shows_sprites]


class AddLensFlare(InObjectMode, Operator):
    """Add an effect for Gothic's lensFlare.zen. Lights in a world refer to it by its name"""

    bl_idname = "oldbones.add_lens_flare"
    bl_label = "Gothic Lens Flare"

    def execute(self, context: Any) -> set[str]:
        with Transaction() as transaction:
            obj = new_sprite_object(_free_name(), transaction)
            obj.location = context.scene.cursor.location
            link_new(obj)
            write_values(obj.oldbones, {FLARES.key: [{TYPE.key: CORONA}]}, {FLARES.key: FLARES})
            obj.oldbones.shows_sprites = True
            refresh_sprites(obj)
            ensure_camera([obj], transaction)
        select_only(obj)
        return {"FINISHED"}


def _free_name() -> str:
    """Blender's own .001 would not reach the file."""
    names = (f"EFFECT_{number}" for number in range(1, len(bpy.data.objects) + 2))
    return next(name for name in names if name not in bpy.data.objects)


class _OnEffect(InObjectMode):
    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.view_layer.objects.active
        return super().poll(context) and obj is not None and obj.oldbones.shows_sprites


class RemoveLensFlare(_OnEffect, Operator):
    """Remove this effect with all its flares"""

    bl_idname = "oldbones.remove_lens_flare"
    bl_label = "Remove Lens Flare"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and is_local(context.view_layer.objects.active)

    def execute(self, context: Any) -> set[str]:
        removed = context.view_layer.objects.active
        context.view_layer.objects.active = next(
            (obj for obj in effects(context) if obj != removed), None
        )
        bpy.data.objects.remove(removed)
        return {"FINISHED"}


class LookAtLensFlare(_OnEffect, Operator):
    """Move the scene's camera in front of this effect and look through it"""

    bl_idname = "oldbones.look_at_lens_flare"
    bl_label = "Look Through Camera"
    __annotations__ = {
        "alone": bpy.props.BoolProperty(
            name="Alone",
            description="Hide the other effects. They are still exported",
            default=True,
        )
    }

    def execute(self, context: Any) -> set[str]:
        shown = [context.view_layer.objects.active] if self.alone else effects(context)
        for obj in effects(context):
            obj.hide_render = obj not in shown
            obj.hide_set(obj not in shown)
        ensure_camera(shown, Transaction())
        context.view_layer.update()
        aim_camera(context.scene.camera, shown)
        view = context.space_data
        if view is not None and view.type == "VIEW_3D":
            view.region_3d.view_perspective = "CAMERA"
            if view.shading.type != "RENDERED":
                view.shading.type = "MATERIAL"
        return {"FINISHED"}


def _add_entry(menu: Any, context: Any) -> None:
    menu.layout.operator(AddLensFlare.bl_idname, icon="LIGHT_SUN")


CLASSES = (AddLensFlare, RemoveLensFlare, LookAtLensFlare)
MENUS = (("VIEW3D_MT_add", _add_entry),)
