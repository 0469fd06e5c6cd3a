"""What the Oldbones panel of a material does."""

import re
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Image, Material, Object, Operator, OperatorFileListElement

from ....core.errors import FormatError
from ....core.scene.images import power_of_two
from ....core.scene.material import DECALS
from ...animation.material_values import is_unlit, socket_to_key, switch_on_own_light
from ...blender.linked import is_local
from ...blender.objects import selected_objects
from ...blender.shader import principled
from ...build import flipbook
from ...build.material_baking import BakeSettings, bake_for_game, needs_baking, restore
from ...build.material_slots import add_texture, remove_texture
from ...stored.materials import BAKED_FROM
from .base import ReportsErrors

TEXTURE_ROLES = {
    "base": "The picture itself",
    "dark": "Multiplies it, like a shadow or a light map",
    "detail": "A fine, tiled pattern. Its middle grey changes nothing",
    "glow": "Shines whatever the light",
    "environment": "Is mirrored in the surface",
    "gloss": "Says where the environment is mirrored",
    "bump": "Ripples what is mirrored",
    "normal": "Tilts the surface for lighting",
    **dict.fromkeys(DECALS, "Lies on top where its alpha says"),
}


def active_material(context: Any) -> Material | None:
    return getattr(context, "material", None) or (context.object and context.object.active_material)


def _loaded(path: Path) -> Image:
    try:
        return bpy.data.images.load(str(path), check_existing=True)
    except RuntimeError as error:
        raise FormatError("Blender cannot open this image", path=path) from error


class _OnMaterial(ReportsErrors):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        material = active_material(context)
        return material is not None and is_local(material) and principled(material) is not None


class AddTexture(_OnMaterial, Operator):
    """Wire in one of the game's textures, with a blank image to paint on or to replace"""

    bl_idname = "oldbones.add_texture"
    bl_label = "Add Texture"
    __annotations__ = {
        "role": EnumProperty(
            name="Slot",
            description="What the game does with the texture",
            items=[(role, role.title(), text) for role, text in TEXTURE_ROLES.items()],
        ),
        "filepath": StringProperty(subtype="FILE_PATH", options={"HIDDEN", "SKIP_SAVE"}),
    }

    def run(self: Any, context: Any) -> None:
        image = _loaded(Path(self.filepath)) if self.filepath else None
        add_texture(active_material(context), self.role, image)


class RemoveTexture(_OnMaterial, Operator):
    """Take this texture out of the material"""

    bl_idname = "oldbones.remove_texture"
    bl_label = "Remove Texture"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"role": StringProperty()}

    def run(self: Any, context: Any) -> None:
        remove_texture(active_material(context), self.role)


class AddValue(_OnMaterial, Operator):
    """Add the node on which this value is set and keyed"""

    bl_idname = "oldbones.add_material_value"
    bl_label = "Add Value"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"channel": StringProperty(), "role": StringProperty()}

    def run(self: Any, context: Any) -> None:
        material = active_material(context)
        if self.channel == "emission" and is_unlit(material):
            switch_on_own_light(material)
        socket_to_key(material, self.channel, self.role)


class ChooseFrames(_OnMaterial, Operator):
    """Play these images in turn as the base texture, in the order of their names"""

    bl_idname = "oldbones.choose_frames"
    bl_label = "Choose Frames"
    __annotations__ = {
        "directory": StringProperty(subtype="DIR_PATH", options={"HIDDEN"}),
        "files": CollectionProperty(type=OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"}),
        "filter_image": BoolProperty(default=True, options={"HIDDEN"}),
        "filter_folder": BoolProperty(default=True, options={"HIDDEN"}),
    }

    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self: Any, context: Any) -> None:
        def by_number(name: str) -> str:
            return re.sub("[0-9]+", lambda digits: digits[0].zfill(9), name.lower())

        names = sorted((each.name for each in self.files), key=by_number)
        if len(names) < 2:
            raise FormatError("a flip book has two frames or more. Select them all")
        frames = [_loaded(Path(self.directory, name)) for name in names]
        material = active_material(context)
        node = flipbook.texture_node(material) or add_texture(material, "base", frames[0])
        flipbook.stop(node)
        node.image = frames[0]
        flipbook.set_frames(material, frames)


class RemoveFrames(_OnMaterial, Operator):
    """Make the base texture a still again"""

    bl_idname = "oldbones.remove_frames"
    bl_label = "Remove Frames"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: Any) -> None:
        flipbook.set_frames(active_material(context), [])


def _meshes(context: Any) -> list[Object]:
    objects = dict.fromkeys([context.object, *selected_objects()])
    return [obj for obj in objects if obj and obj.type == "MESH"]


class BakeForGame(ReportsErrors, Operator):
    """Turn the selected meshes' procedural, layered and PBR materials into plain textures"""

    bl_idname = "oldbones.bake_for_game"
    bl_label = "Bake for Game"
    bl_options = {"UNDO"}
    __annotations__ = {
        "size": IntProperty(
            name="Size",
            description="Pixels a side, rounded to a power of two",
            default=1024,
            min=16,
            max=8192,
        ),
        "occlusion": BoolProperty(name="Ambient Occlusion", description="Darken the crevices"),
        "glow_map": BoolProperty(
            name="Glow Map",
            description="Keep what glows in a texture of its own, for a game that has glow maps",
        ),
        "normal_map": BoolProperty(
            name="Normal Map", description="Bake one too, for a game that has normal maps"
        ),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a mesh that has a material, in Object Mode")
        return context.mode == "OBJECT" and any(obj.active_material for obj in _meshes(context))

    def invoke(self, context: Any, event: Any) -> set[str]:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Bake")

    def run(self: Any, context: Any) -> None:
        objects = _meshes(context)
        used = dict.fromkeys(slot.material for obj in objects for slot in obj.material_slots)
        materials = [each for each in used if each and needs_baking(each)]
        materials = materials or [next(filter(None, (obj.active_material for obj in objects)))]
        settings = BakeSettings(
            power_of_two(self.size), self.occlusion, self.glow_map, self.normal_map
        )
        for material in materials:
            bake_for_game(objects, material, settings)
        self.report({"INFO"}, f"Baked {', '.join(each.name for each in materials)}")


class RestoreMaterial(ReportsErrors, Operator):
    """Put back the material that this one was baked from"""

    bl_idname = "oldbones.restore_material"
    bl_label = "Restore Original"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        material = active_material(context)
        return material is not None and bool(material.get(BAKED_FROM))

    def run(self, context: Any) -> None:
        restore(context.scene.objects, active_material(context))


CLASSES = (
    AddTexture,
    RemoveTexture,
    AddValue,
    ChooseFrames,
    RemoveFrames,
    BakeForGame,
    RestoreMaterial,
)
