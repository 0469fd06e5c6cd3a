"""The sockets of a material's nodes on which its values are keyed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Material

from ...core.scene.animation import MaterialChannel
from ..blender.shader import ROLE_PREFIX, principled, role_of, upstream
from ..blender.versions import fcurves, played_action, shader_nodes

WIDTHS = {"colour": 3, "emission": 3, "opacity": 1, "uv_offset": 2, "uv_scale": 2}
FLIP_V = np.diag([1.0, -1.0])
"""Between a Mapping node's location and an offset with v running downwards."""

_MOVING = "oldbones moving "
_UV_INPUTS: dict[MaterialChannel, str] = {"uv_offset": "Location", "uv_scale": "Scale"}
_INPUTS: dict[MaterialChannel, str] = {
    "colour": "Base Color",
    "emission": "Emission Color",
    "opacity": "Alpha",
}
_LABELS = {"colour": "Material Colour", "emission": "Own Light"}
_OPACITY = "oldbones opacity"


def path_of(socket: Any) -> str:
    return socket.path_from_id("default_value")


def driven_paths(tree: Any) -> set[str]:
    """Without the drivers that play a sequence of textures, which an export knows by its name."""
    drivers = tree.animation_data.drivers if tree.animation_data else ()
    paths = (each.data_path for each in drivers if not each.mute)
    return {path for path in paths if not path.startswith('nodes["oldbones frames')}


def keyed_paths(tree: Any) -> set[str]:
    """Those that keys or drivers move."""
    action = played_action(tree.animation_data)
    curves = fcurves(action, tree) if action else []
    return {curve.data_path for curve in curves if not curve.mute} | driven_paths(tree)


def is_keyed(mapping: Any) -> bool:
    """Whether a Mapping node's place is a matter of curves, rather than part of the UVs."""
    paths = keyed_paths(mapping.id_data)
    return mapping.name.startswith(_MOVING) or bool(
        paths and any(path_of(mapping.inputs[name]) in paths for name in _UV_INPUTS.values())
    )


def value_sockets(material: Material) -> Iterator[tuple[MaterialChannel, str, Any]]:
    """Each value that the nodes have a socket for, with the role of its texture or nothing."""
    shader = principled(material)
    if shader is None:
        return
    for channel, name in _INPUTS.items():
        if socket := _factor(shader.inputs[name]):
            yield channel, "", socket
    for role, image in _images(material, shader).items():
        mappings = (node for node in upstream(image.inputs["Vector"]) if node.type == "MAPPING")
        if mapping := next(filter(is_keyed, mappings), None):
            yield from ((each, role, mapping.inputs[name]) for each, name in _UV_INPUTS.items())


def _factor(socket: Any) -> Any:
    """The input itself, or the plain value that is multiplied into what feeds it."""
    if not socket.is_linked:
        return socket
    for node in upstream(socket):
        if "MULTIPLY" in (getattr(node, "blend_type", ""), getattr(node, "operation", "")):
            for each in node.inputs:
                if each.enabled and each.type == socket.type and not each.is_linked:
                    return each
    return None


def _images(material: Material, shader: Any) -> dict[str, Any]:
    wired = {
        role: node
        for role, name in (("glow", "Emission Color"), ("base", "Base Color"))
        for node in reversed(upstream(shader.inputs[name]))
        if node.type == "TEX_IMAGE" and not node.name.startswith(ROLE_PREFIX)
    }
    nodes = shader_nodes(material).nodes
    return wired | {role: node for node in nodes if (role := role_of(node))}


def socket_to_key(material: Material, channel: MaterialChannel, role: str) -> Any:
    """With a node added where it takes one. None for the UVs of a texture that it does not have."""
    for each, its_role, socket in value_sockets(material):
        if (each, its_role) == (channel, role):
            return socket
    shader = principled(material)
    if channel in _INPUTS:
        return _add_factor(shader.inputs[_INPUTS[channel]], channel)
    image = _images(material, shader).get(role)
    return image and _add_mapping(image.inputs["Vector"], role).inputs[_UV_INPUTS[channel]]


def _add_factor(socket: Any, channel: str) -> Any:
    tree = socket.id_data
    if channel == "opacity":
        node = tree.nodes.new("ShaderNodeMath")
        node.name, node.operation = _OPACITY, "MULTIPLY"
    else:
        node = tree.nodes.new("ShaderNodeMix")
        node.label, node.data_type, node.blend_type = _LABELS[channel], "RGBA", "MULTIPLY"
        node.inputs[0].default_value = 1
    first, factor = (each for each in node.inputs if each.enabled and each.type == socket.type)
    factor.default_value = 1 if channel == "opacity" else (1, 1, 1, 1)
    _insert(node, first, socket.links[0].from_socket, socket)
    return factor


def _add_mapping(socket: Any, role: str) -> Any:
    nodes = socket.id_data.nodes
    mapping = nodes.new("ShaderNodeMapping")
    mapping.name = _MOVING + role
    if socket.is_linked:
        uvs = socket.links[0].from_socket
    else:
        uvs = nodes.new("ShaderNodeUVMap").outputs[0]
        uvs.node.location = (socket.node.location.x - 400, socket.node.location.y)
    _insert(mapping, mapping.inputs["Vector"], uvs, socket)
    return mapping


def _insert(node: Any, entry: Any, source: Any, socket: Any) -> None:
    node.location = (socket.node.location.x - 200, socket.node.location.y - 120)
    node.id_data.links.new(source, entry)
    node.id_data.links.new(next(each for each in node.outputs if each.enabled), socket)


def emission_strength(material: Material) -> float:
    return principled(material).inputs["Emission Strength"].default_value


def is_unlit(material: Material) -> bool:
    """As Blender's new materials are: their emission is white, at a strength of nothing."""
    shader = principled(material)
    strength = shader and shader.inputs["Emission Strength"]
    return bool(strength) and not strength.is_linked and not strength.default_value


def switch_on_own_light(material: Material) -> None:
    """It starts black, so the material looks as it did."""
    socket_to_key(material, "emission", "").default_value = (0, 0, 0, 1)
    principled(material).inputs["Emission Strength"].default_value = 1
