"""Adds a game's textures to any Principled material, and takes them away."""

from typing import Any

import bpy
from bpy.types import Image, Material

from ...core.errors import FormatError
from ...core.scene.material import DECALS
from ..blender.linked import require_local
from ..blender.shader import principled, upstream
from ..capture.material import images_by_role
from ..capture.shader import ShaderReader
from .alpha import wire_alpha
from .material_layers import DATA_ROLES, MIX_A, MIX_B, Layers

_WITHOUT_EFFECT = {
    **dict.fromkeys(("detail", "bump"), (0.5, 0.5, 0.5, 1)),
    **dict.fromkeys(("glow", "environment"), (0, 0, 0, 1)),
    **dict.fromkeys(DECALS, (0, 0, 0, 0)),
    "normal": (0.5, 0.5, 1, 1),
}
_BLANK_SIDE = 512


def texture_nodes(material: Material) -> dict[str, Any]:
    return {role: plug.node for role, plug in images_by_role(ShaderReader(material)).items()}


def add_texture(material: Material, role: str, image: Image | None = None) -> Any:
    """Returns its node. Without an image it gets a blank one to paint on."""
    require_local(material)
    shader, nodes = principled(material), texture_nodes(material)
    if shader is None:
        raise FormatError(f'"{material.name}" needs a Principled BSDF to take a texture')
    if role in nodes:
        raise FormatError(f'"{material.name}" has a {role} texture already')
    if role in ("detail", *DECALS) and "base" not in nodes:
        raise FormatError(f"a {role} texture lies on a base texture. Add that first")
    if image is None:
        name, is_data = f"{material.name} {role}", role in DATA_ROLES
        image = bpy.data.images.new(name, _BLANK_SIDE, _BLANK_SIDE, alpha=True, is_data=is_data)
        image.generated_color = _WITHOUT_EFFECT.get(role, (1, 1, 1, 1))
    elif role in DATA_ROLES and not image.users:
        image.colorspace_settings.is_data = True
    layers = Layers(shader)
    colour = None if layers.colour.is_linked else layers.colour.default_value[:]
    glows = shader.inputs["Emission Strength"].default_value and not layers.light.is_linked
    light = layers.light.default_value[:] if glows else (0, 0, 0, 1)
    nodes[role] = layers.image_node(role, image)
    layers.show(role, nodes)
    # A link hides the plain colour that was there, so that moves into a node.
    if colour and role == "dark":
        layers.tint().inputs[MIX_B].default_value = colour
    if any(light[:3]) and layers.light.is_linked:
        layers.own_light(nodes.get("base")).inputs[MIX_B].default_value = light
    wire_alpha(material)
    return nodes[role]


def remove_texture(material: Material, role: str) -> None:
    """With the nodes that only served it."""
    require_local(material)
    node = texture_nodes(material)[role]
    tree, feeding = node.id_data, upstream(node.inputs[0])
    _take_out(node)
    for each in feeding:
        if not any(output.is_linked for output in each.outputs):
            tree.nodes.remove(each)
    wire_alpha(material)


def _take_out(node: Any) -> None:
    """What it was mixed with goes on in its place."""
    tree = node.id_data
    takers = {link.to_node for output in node.outputs for link in output.links}
    tree.nodes.remove(node)
    for taker in takers:
        if taker.type in ("BUMP", "NORMAL_MAP"):
            _take_out(taker)
        elif taker.type == "MIX" and taker.data_type == "RGBA":
            rest = [link.from_socket for at in (MIX_A, MIX_B) for link in taker.inputs[at].links]
            if rest:
                for socket in [link.to_socket for each in taker.outputs for link in each.links]:
                    tree.links.new(rest[0], socket)
            if rest or not taker.label:
                _take_out(taker)
            else:
                taker.inputs[MIX_A].default_value = 1, 1, 1, 1
