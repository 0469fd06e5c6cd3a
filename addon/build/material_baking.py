"""Bake for Game: a material that a game cannot draw becomes a plain one with a texture."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, get_args

import bpy
import numpy as np
from bpy.types import Image, Material, Object

from ...core.errors import FormatError
from ...core.scene import Floats
from ...core.scene.colours import to_srgb
from ..blender.linked import require_local
from ..blender.shader import principled
from ..blender.versions import new_node_material, shader_nodes
from ..blender.wires import surface_output
from ..capture.mesh import read
from ..capture.shader import ShaderReader
from ..capture.temporary_scene import Stage
from ..stored.materials import BAKED_FROM, is_two_sided
from .material_layers import Layers
from .material_passes import Quality, emitting
from .material_unwrapping import map_to_bake_on, working_on

_SAMPLES, _OCCLUSION_SAMPLES = 4, 32


@dataclass(frozen=True)
class BakeSettings:
    size: int = 1024
    occlusion: bool = False
    glow_map: bool = False
    """Otherwise what glows is added to the colour, which every game can show."""
    normal_map: bool = False


def needs_baking(material: Material) -> bool:
    """Whether some game cannot draw it."""
    reader = ShaderReader(material)
    return bool(reader.unsupported or reader.surface.images.keys() - {"base"})


def bake_for_game(objects: Iterable[Object], material: Material, settings: BakeSettings) -> None:
    """Each mesh gets a texture of its own, since a pattern may depend on where it lies."""
    original = material.get(BAKED_FROM) or material
    if not (tree := shader_nodes(original)) or not surface_output(tree):
        raise FormatError(f'"{original.name}" has no shader to bake')
    baked: dict[Any, Material] = {}
    users = {
        obj: [each for each in obj.material_slots if each.material == material] for obj in objects
    }
    for obj, slots in users.items():
        if slots and obj.data not in baked:
            require_local(obj, obj.data)
            indices = [slot.slot_index for slot in slots]
            faces = np.isin(read(obj.data.polygons, "material_index", 1, np.intc), indices)
            if not faces.any():
                continue
            uv_map = map_to_bake_on(obj, faces, settings.size)
            pictures = _pictures(obj, indices, original, uv_map, settings)
            baked[obj.data] = _plain_material(original, pictures, uv_map)
        for slot in slots:
            slot.material = baked[obj.data]


def restore(objects: Iterable[Object], baked: Material) -> None:
    for slot in (slot for obj in objects for slot in obj.material_slots):
        if slot.material == baked:
            slot.material = baked[BAKED_FROM]


def _pictures(
    obj: Object, slots: list[int], material: Material, uv_map: str, settings: BakeSettings
) -> dict[str, Floats]:
    """The pixels of each texture, by role."""
    with Stage() as stage:
        oven = _Oven(stage, obj, slots, uv_map, settings.size)
        colour, alpha, glow = (oven.quality(material, each) for each in get_args(Quality))
        alpha = alpha[:, :1].clip(0, 1)
        colour, glow = (each / np.where(alpha > 0, alpha, 1) for each in (colour, glow))
        if settings.occlusion:
            colour *= oven.bake(stage.made(material.copy()), "AO", (1, 1, 1), _OCCLUSION_SAMPLES)
        pictures = {}
        if settings.normal_map:
            pictures["normal"] = oven.bake(stage.made(material.copy()), "NORMAL", (0.5, 0.5, 1))
    if settings.glow_map and glow.any():
        pictures["glow"] = to_srgb(glow)
    else:
        colour += glow
    opaque = {
        role: np.pad(each, ((0, 0), (0, 1)), constant_values=1) for role, each in pictures.items()
    }
    return {"base": np.hstack([to_srgb(colour), alpha]), **opaque}


class _Oven:
    """Bakes some slots of a copy of the object."""

    def __init__(self, stage: Stage, obj: Object, slots: list[int], uv_map: str, size: int) -> None:
        self.stage, self.slots, self.uv_map, self.size = stage, slots, uv_map, size
        self.object = stage.copy(obj)
        self.object.hide_render = self.object.hide_select = False
        stage.scene.render.engine = "CYCLES"
        stage.scene.frame_current = bpy.context.scene.frame_current
        # Cycles wants somewhere to put the faces of the other slots.
        other = stage.made(new_node_material("Not baked"))
        self._target(other, 1)
        for slot in self.object.material_slots:
            slot.material = other

    def _target(self, material: Material, size: int) -> Image:
        image = bpy.data.images.new("Baking", size, size, float_buffer=True, is_data=True)
        self.stage.made(image)
        nodes = material.node_tree.nodes
        node = nodes.new("ShaderNodeTexImage")
        node.image, node.select, nodes.active = image, True, node
        return image

    def quality(self, material: Material, quality: Quality) -> Floats:
        around = (1, 1, 1) if quality == "alpha" else (0, 0, 0)
        return self.bake(emitting(material, quality, self.stage), "EMIT", around)

    def bake(
        self, material: Material, kind: str, around: tuple[float, ...], samples: int = _SAMPLES
    ) -> Floats:
        """Red, green and blue. Pixels that belong to no face have the colour `around`."""
        image = self._target(material, self.size)
        image.generated_color = (*around, 1)
        for index in self.slots:
            self.object.material_slots[index].material = material
        self.stage.scene.cycles.samples = samples
        try:
            with working_on(self.object, self.stage):
                bpy.ops.object.bake(
                    type=kind,
                    uv_layer=self.uv_map,
                    margin=max(self.size // 32, 2),
                    margin_type="EXTEND",
                    use_clear=False,
                )
        except RuntimeError as error:
            raise FormatError(f"Cycles could not bake it: {str(error).strip()}") from error
        pixels = np.empty((self.size**2, 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        return pixels[:, :3]


def _plain_material(original: Material, pictures: dict[str, Floats], uv_map: str) -> Material:
    """A copy keeps what the game's panel says, and stays the same material of an imported file."""
    material = original.copy()
    material.name, material[BAKED_FROM] = f"{original.name} Baked", original
    original.use_fake_user, material.use_fake_user = True, False
    tree = material.node_tree
    tree.animation_data_clear()
    tree.nodes.clear()
    shader, output = (
        tree.nodes.new(f"ShaderNode{kind}") for kind in ("BsdfPrincipled", "OutputMaterial")
    )
    output.location, shader.inputs["Roughness"].default_value = (300, 0), 0.9
    tree.links.new(shader.outputs[0], output.inputs[0])
    layers = Layers(principled(material))
    uvs = layers.new("ShaderNodeUVMap", (-1500, 300))
    uvs.uv_map, nodes = uv_map, {}
    for role, pixels in pictures.items():
        name = original.name if role == "base" else f"{original.name} {role}"
        nodes[role] = layers.image_node(role, _image(name, pixels, is_data=role == "normal"))
        layers.link(uvs.outputs[0], nodes[role].inputs[0])
        layers.show(role, nodes)
    tree.nodes.active, stored = nodes["base"], material.oldbones
    stored.two_sided, alpha = is_two_sided(original), pictures["base"][:, 3]
    if stored.alpha_mode == "AUTO" and alpha.min() < 0.99:
        is_sharp = ((alpha > 0.1) & (alpha < 0.9)).mean() < 0.2 * (alpha < 0.1).mean()
        stored.alpha_mode = "CLIP" if is_sharp else "BLEND"
    else:
        stored.alpha_mode = stored.alpha_mode  # Wires it.
    return material


def _image(name: str, pixels: Floats, *, is_data: bool) -> Image:
    side = round(len(pixels) ** 0.5)
    image = bpy.data.images.new(f"{name} baked", side, side, alpha=True, is_data=is_data)
    image.pixels.foreach_set(pixels.clip(0, 1).astype(np.float32).ravel())
    image.pack()
    return image
