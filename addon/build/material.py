"""Principled materials."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...core.scene import Material, Texture
from ...core.scene.arrays import finite
from ..blender.shader import ROLE_PREFIX, principled, uv_name
from ..blender.versions import new_node_material
from ..stored.declared import declared, write_values
from ..stored.names import shown_name
from .flipbook import play_if_sequence
from .images import Images

COLOUR_ATTRIBUTE = "Color"
_MIX_A, _MIX_B, _MIX_RESULT = 6, 7, 2
"""A Mix node has sockets of every type under the same names. These are its colour sockets."""
_TINT, _OWN_LIGHT = "Material Colour", "Own Light"
_WHITE = (1, 1, 1)


class MaterialBuilder:
    """Blender updates a whole node tree for each change, so a look-alike is copied instead."""

    def __init__(self, images: Images) -> None:
        self.images = images
        self._by_look: dict[object, tuple[bpy.types.Material, Material]] = {}

    def build(self, material: Material) -> bpy.types.Material:
        look = _look(material)
        if look in self._by_look:
            made = self._copy(*self._by_look[look], material)
        else:
            made = build_material(material, self.images)
        if not play_if_sequence(made, material, self.images):
            self._by_look.setdefault(look, (made, material))
        return made

    def _copy(self, built: bpy.types.Material, like: Material, material: Material) -> Any:
        made = self.images.transaction.made(built.copy())
        made.name = shown_name(material.name, "Material")
        for role, texture in material.textures.items():
            if texture.name != like.textures[role].name:
                made.node_tree.nodes[ROLE_PREFIX + role].image = _image(role, texture, self.images)
        if (material.colour, material.emission) != (like.colour, like.emission):
            _paint(made, material)
        stored = made.oldbones
        for key in like.properties:
            stored.property_unset(key)
        write_values(stored, material.properties, declared("material"))
        return made


def _look(material: Material) -> object:
    """All that decides a material's nodes, but for the images and colours in them."""
    textures = [(role, t.uv_set, t.tiling, t.repeats) for role, t in material.textures.items()]
    alpha = material.opacity, material.alpha_mode, material.alpha_threshold
    flags = material.two_sided, material.vertex_colours
    mixes = (_is_tinted(material), _glows(material)) if textures or material.vertex_colours else ()
    return *mixes, *alpha, *flags, *textures


def _is_tinted(material: Material) -> bool:
    return _sane(material.colour) != _WHITE


def _glows(material: Material) -> bool:
    return any(_sane(material.emission))


def _sane(numbers: Sequence[float]) -> tuple[float, ...]:
    return tuple(finite(np.array(numbers, np.float64)).tolist())


def _paint(made: bpy.types.Material, material: Material) -> None:
    inputs = principled(made).inputs
    sockets = {_TINT: inputs["Base Color"], _OWN_LIGHT: inputs["Emission Color"]}
    sockets |= {n.label: n.inputs[_MIX_B] for n in made.node_tree.nodes if n.label in sockets}
    made.diffuse_color = _sane([*material.colour, material.opacity])
    for label, colour in ((_TINT, material.colour), (_OWN_LIGHT, material.emission)):
        sockets[label].default_value = (*_sane(colour), 1)


def build_material(material: Material, images: Images) -> bpy.types.Material:
    made = images.transaction.made(new_node_material(shown_name(material.name, "Material")))
    (opacity,) = _sane([material.opacity])
    made.use_backface_culling = not material.two_sided
    shader = principled(made)
    shader.inputs["Roughness"].default_value = 0.9
    shader.inputs["Specular IOR Level"].default_value = 0.1
    if opacity != 1:
        shader.inputs["Alpha"].default_value = opacity
    tree = made.node_tree
    nodes = {
        role: _image_node(tree, role, texture, images, row)
        for row, (role, texture) in enumerate(material.textures.items())
    }
    _wire_colour(tree, shader, nodes, material)
    _wire_light(tree, shader, nodes, material)
    _paint(made, material)
    if "base" in nodes:
        tree.nodes.active = nodes["base"]
    stored = made.oldbones
    if material.alpha_threshold != stored.alpha_threshold:
        stored.alpha_threshold = material.alpha_threshold
    # A plain material follows its shader, so that lowering Alpha there is all that it takes.
    if material.alpha_mode != "OPAQUE" or opacity != 1:
        stored.alpha_mode = material.alpha_mode
    write_values(stored, material.properties, declared("material"))
    return made


def _image(role: str, texture: Texture, images: Images) -> bpy.types.Image:
    return images.get(texture.name, is_colour=role != "normal")


def _image_node(tree: Any, role: str, texture: Texture, images: Images, row: int) -> Any:
    node = tree.nodes.new("ShaderNodeTexImage")
    node.name, node.label, node.location = ROLE_PREFIX + role, role.title(), (-900, 300 - 300 * row)
    node.image = _image(role, texture, images)
    if not texture.repeats:
        node.extension = "EXTEND"
    if texture.uv_set or texture.tiling != 1:
        uv = tree.nodes.new("ShaderNodeUVMap")
        uv.uv_map, uv.location = uv_name(texture.uv_set), (-1300, node.location.y)
        vector = uv.outputs[0]
        if texture.tiling != 1:
            mapping = tree.nodes.new("ShaderNodeMapping")
            mapping.location = (-1100, node.location.y)
            mapping.inputs["Scale"].default_value = _sane([texture.tiling] * 3)
            tree.links.new(vector, mapping.inputs["Vector"])
            vector = mapping.outputs[0]
        tree.links.new(vector, node.inputs["Vector"])
    return node


def _wire_colour(tree: Any, shader: Any, images: dict[str, Any], material: Material) -> None:
    socket = shader.inputs["Base Color"]
    layers = [("MULTIPLY", images[role].outputs[0]) for role in ("base", "dark") if role in images]
    if "detail" in images and layers:
        layers.append(("OVERLAY", images["detail"].outputs[0]))
    if material.vertex_colours:
        attribute = tree.nodes.new("ShaderNodeVertexColor")
        attribute.layer_name, attribute.location = COLOUR_ATTRIBUTE, (-900, 450)
        layers.append(("MULTIPLY", attribute.outputs[0]))
    if not layers:
        return
    if _is_tinted(material):
        socket.default_value = (1, 1, 1, 1)
        layers.insert(1, ("MULTIPLY", None))
    result = layers[0][1]
    for step, (blend, layer) in enumerate(layers[1:]):
        mix = tree.nodes.new("ShaderNodeMix")
        mix.data_type, mix.blend_type, mix.location = "RGBA", blend, (-600 + 160 * step, 320)
        mix.inputs[0].default_value = 1
        tree.links.new(result, mix.inputs[_MIX_A])
        if layer is None:
            mix.label = _TINT
        else:
            tree.links.new(layer, mix.inputs[_MIX_B])
        result = mix.outputs[_MIX_RESULT]
    tree.links.new(result, socket)


def _wire_light(tree: Any, shader: Any, images: dict[str, Any], material: Material) -> None:
    shader.inputs["Emission Strength"].default_value = 1
    if "glow" in images:
        tree.links.new(images["glow"].outputs[0], shader.inputs["Emission Color"])
    elif "base" in images and _glows(material):
        # In these games a material's own light falls on its texture rather than covering it.
        mix = tree.nodes.new("ShaderNodeMix")
        mix.data_type, mix.blend_type, mix.location = "RGBA", "MULTIPLY", (-300, -200)
        mix.label, mix.inputs[0].default_value = _OWN_LIGHT, 1
        shader.inputs["Emission Color"].default_value = (0, 0, 0, 1)
        tree.links.new(images["base"].outputs[0], mix.inputs[_MIX_A])
        tree.links.new(mix.outputs[_MIX_RESULT], shader.inputs["Emission Color"])
    if "normal" in images:
        normal = tree.nodes.new("ShaderNodeNormalMap")
        normal.location = (-300, -450)
        tree.links.new(images["normal"].outputs[0], normal.inputs["Color"])
        tree.links.new(normal.outputs[0], shader.inputs["Normal"])
