"""The Oldbones panel of a material."""

from typing import Any

from bpy.types import Material, Panel

from ...animation.material_values import is_unlit, value_sockets
from ...build import flipbook
from ...build.material_slots import texture_nodes
from ...capture.shader import ShaderReader
from ...stored.images import STILL
from ...stored.materials import BAKED_FROM
from ..operators import materials as operators
from ..sections import PropertiesPanel, draw_sections, game_of, split_labels

_VALUES = {"colour": "Colour", "emission": "Own Light", "opacity": "Opacity"}
_UV_VALUES = {"uv_offset": "Offset", "uv_scale": "Scale"}


class MaterialPanel(PropertiesPanel, Panel):
    bl_idname = "OLDBONES_PT_material"
    bl_context = "material"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.material is not None and not context.material.is_grease_pencil

    def draw(self, context: Any) -> None:
        layout, material = self.layout, context.material
        _draw_baking(layout, material)
        _draw_settings(split_labels(layout.column()), material.oldbones)
        parts = {
            "Textures": _draw_textures,
            "Values to Key": _draw_values,
            "Flip Book": _draw_frames,
        }
        for label, draw in parts.items():
            header, body = layout.panel(f"oldbones {label}", default_closed=label != "Textures")
            header.label(text=label)
            if body is not None:
                draw(body, material)
        draw_sections(layout, material.oldbones, "material", game_of(material))


def _draw_baking(layout: Any, material: Material) -> None:
    for cause in ShaderReader(material).unsupported:
        layout.label(text=f"No game can draw this: {cause}", icon="ERROR")
    row = layout.row()
    row.operator(operators.BakeForGame.bl_idname, icon="RENDER_STILL")
    if material.get(BAKED_FROM):
        row.operator(operators.RestoreMaterial.bl_idname)


def _draw_settings(layout: Any, stored: Any) -> None:
    layout.prop(stored, "alpha_mode")
    blends = stored.alpha_mode in ("BLEND", "ADD")
    if blends:
        layout.prop(stored, "alpha_test")
    if stored.alpha_mode == "CLIP" or (blends and stored.alpha_test):
        layout.prop(stored, "alpha_threshold", slider=True)
    layout.prop(stored, "two_sided")
    layout.prop(stored, "wireframe")


def _draw_textures(layout: Any, material: Material) -> None:
    for role, node in texture_nodes(material).items():
        split = layout.split(factor=0.25)
        split.label(text=role.title())
        row = split.row()
        if STILL in node.image:
            row.label(text=node.image[STILL].name, icon="RENDER_ANIMATION")
        else:
            row.template_ID(node, "image", open="image.open")
        row.operator(operators.RemoveTexture.bl_idname, text="", icon="TRASH").role = role
    layout.operator_menu_enum(operators.AddTexture.bl_idname, "role", icon="ADD")


def _draw_values(layout: Any, material: Material) -> None:
    layout.use_property_split = layout.use_property_decorate = True
    sockets = {(channel, role): socket for channel, role, socket in value_sockets(material)}
    if is_unlit(material):
        sockets.pop(("emission", ""), None)

    def draw(channel: Any, role: str, label: str) -> None:
        if socket := sockets.get((channel, role)):
            layout.prop(socket, "default_value", text=label)
        elif channel != "uv_scale":
            text = f"Move the {role.title()} Texture" if role else label
            button = layout.operator(operators.AddValue.bl_idname, text=text, icon="ADD")
            button.channel, button.role = channel, role

    for channel, label in _VALUES.items():
        draw(channel, "", label)
    for role in texture_nodes(material):
        for channel, label in _UV_VALUES.items() if role != "environment" else ():
            draw(channel, role, f"{role.title()} {label}")


def _draw_frames(layout: Any, material: Material) -> None:
    row = layout.row()
    row.operator(operators.ChooseFrames.bl_idname, icon="FILEBROWSER")
    if flipbook.held_frames(material):
        row.operator(operators.RemoveFrames.bl_idname)
        split_labels(layout.column()).prop(material.oldbones, "frame_rate")
        column = layout.column(align=True)
        for frame in material.oldbones.frames:
            column.template_ID(frame, "image", open="image.open")


CLASSES = (MaterialPanel,)
