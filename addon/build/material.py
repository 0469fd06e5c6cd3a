"""Principled materials."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...core.formats import DEPTH_SWITCHES
from ...core.scene import Material, Texture
from ...core.scene.arrays import LARGEST, finite
from ...core.scene.uvs import FLIP_V, matrix_of
from ..blender.shader import ROLE_PREFIX, principled, uv_name
from ..blender.versions import new_node_material
from ..stored.colours import COLOUR_ATTRIBUTE
from ..stored.declared import declared, write_values
from ..stored.names import shown_name
from .flipbook import play_if_sequence
from .images import Images
from .material_layers import DATA_ROLES, MIX_B, OWN_LIGHT, SHOWN_ROLES, TINT, Layers
from .particle_nodes import wire_particles

_WHITE = (1, 1, 1)


class MaterialBuilder:
    """Blender updates a whole node tree for each change, so a look-alike is copied instead."""

    def __init__(self, images: Images) -> None:
        self.images = images
        self._by_look: dict[object, tuple[bpy.types.Material, Material]] = {}

    def build(self, material: Material, *, for_particles: bool = False) -> bpy.types.Material:
        look = _look(material)
        if for_particles:  # Their shader holds a copy of each colour that no texture is mixed with.
            look = look, "base" in material.textures or (material.colour, material.emission)
        if look in self._by_look:
            made = self._copy(*self._by_look[look], material)
        else:
            made = build_material(material, self.images)
            if for_particles:
                wire_particles(made)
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
    textures = [
        (role, each.uv_set, each.tiling, each.mapping, each.repeats)
        for role, each in material.textures.items()
    ]
    alpha = material.opacity, material.alpha_mode, material.alpha_threshold, material.alpha_test
    flags = material.two_sided, material.vertex_colours, material.wireframe
    mixes = (_is_tinted(material), _glows(material)) if textures or material.vertex_colours else ()
    depth = [each.of(material.properties) for pair in DEPTH_SWITCHES.values() for each in pair]
    return *mixes, *alpha, *flags, *depth, *textures


def _is_tinted(material: Material) -> bool:
    return _sane(material.colour) != _WHITE


def _glows(material: Material) -> bool:
    return any(_sane(material.emission))


def _sane(numbers: Sequence[float]) -> tuple[float, ...]:
    return tuple([float(each) if abs(each) <= LARGEST else 0.0 for each in numbers])


def _paint(made: bpy.types.Material, material: Material) -> None:
    inputs = principled(made).inputs
    sockets = {TINT: inputs["Base Color"], OWN_LIGHT: inputs["Emission Color"]}
    sockets |= {n.label: n.inputs[MIX_B] for n in made.node_tree.nodes if n.label in sockets}
    made.diffuse_color = _sane([*material.colour, material.opacity])
    for label, colour in ((TINT, material.colour), (OWN_LIGHT, material.emission)):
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
    shader.inputs["Emission Strength"].default_value = 1
    layers = Layers(shader)
    nodes = {
        role: _image_node(layers, role, texture, images)
        for role, texture in material.textures.items()
    }
    _wire(layers, nodes, material)
    _paint(made, material)
    if "base" in nodes:
        made.node_tree.nodes.active = nodes["base"]
    stored = made.oldbones
    if material.alpha_threshold != stored.alpha_threshold:
        stored.alpha_threshold = material.alpha_threshold
    for setting in ("alpha_test", "wireframe", "two_sided"):
        if getattr(material, setting):
            setattr(stored, setting, True)
    # A plain material follows its shader, so that lowering Alpha there is all that it takes.
    if material.alpha_mode != "OPAQUE" or opacity != 1:
        stored.alpha_mode = material.alpha_mode
    if images.game.key in DEPTH_SWITCHES:
        made.use_transparency_overlap = False  # It writes depth, unless its values say otherwise.
    write_values(stored, material.properties, declared("material"))
    return made


def _image(role: str, texture: Texture, images: Images) -> bpy.types.Image:
    return images.get(texture.name, is_colour=role not in DATA_ROLES)


def _image_node(layers: Layers, role: str, texture: Texture, images: Images) -> Any:
    node = layers.image_node(role, _image(role, texture, images))
    if not texture.repeats:
        node.extension = "EXTEND"
    is_mapped = texture.tiling != 1 or texture.mapping is not None
    if texture.uv_set or is_mapped:
        uv = layers.new("ShaderNodeUVMap", (node.location.x - 400, node.location.y))
        uv.uv_map, vector = uv_name(texture.uv_set), uv.outputs[0]
        if is_mapped:
            mapping = layers.new("ShaderNodeMapping", (node.location.x - 200, node.location.y))
            _set_mapping(mapping, texture)
            layers.link(vector, mapping.inputs["Vector"])
            vector = mapping.outputs[0]
        layers.link(vector, node.inputs["Vector"])
    return node


def _set_mapping(node: Any, texture: Texture) -> None:
    (a, b, x), (c, d, y), _ = FLIP_V @ finite(matrix_of(texture.mapping)) @ FLIP_V
    turn = np.arctan2(c, a) if b or c else 0.0
    cos, sin = np.cos(turn), np.sin(turn)
    scale = np.array([a * cos + c * sin, d * cos - b * sin, 1]) * texture.tiling
    node.inputs["Location"].default_value = x, y, 0
    node.inputs["Rotation"].default_value = 0, 0, turn
    node.inputs["Scale"].default_value = _sane(scale)


def _wire(layers: Layers, nodes: dict[str, Any], material: Material) -> None:
    # Vertex colours and the tint come last, since a game's lighting falls on decals too.
    for role in SHOWN_ROLES:
        if role in nodes:
            layers.show(role, nodes)
    if material.vertex_colours:
        attribute = layers.new("ShaderNodeVertexColor", (-1300, 450))
        attribute.layer_name = COLOUR_ATTRIBUTE
        layers.multiply(attribute.outputs[0])
    if _is_tinted(material) and layers.colour.is_linked:
        layers.tint()
    if layers.light.is_linked or ("base" in nodes and _glows(material)):
        layers.own_light(nodes.get("base"))
