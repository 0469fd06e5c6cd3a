"""Finding things in a material's nodes, for both directions."""

from collections.abc import Iterator
from typing import Any

from bpy.types import Material

from .versions import shader_nodes

ROLE_PREFIX = "oldbones texture "
"""An image node of this name and a role holds the texture of that role."""


def uv_name(index: int) -> str:
    """The names that Blender gives to UV maps itself."""
    return f"UVMap.{index:03}" if index else "UVMap"


def principled(material: Material) -> Any:
    tree = shader_nodes(material)
    shaders = [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"] if tree else []
    return max(shaders, key=lambda node: node.outputs[0].is_linked, default=None)


def upstream(socket: Any) -> Iterator[Any]:
    """Every node that feeds the input, the nearest first."""
    if not socket.is_linked:
        return
    links = [link for link in socket.id_data.links if not link.is_muted]
    nodes = [link.from_node for link in links if link.to_socket == socket]
    for node in nodes:
        yield node
        feeding = (link.from_node for link in links if link.to_node == node)
        nodes += [each for each in dict.fromkeys(feeding) if each not in nodes]


def role_of(node: Any) -> str:
    name = node.name
    return (
        name.removeprefix(ROLE_PREFIX) if name.startswith(ROLE_PREFIX) and "." not in name else ""
    )


def image_node(socket: Any, role: str) -> Any:
    """The image that feeds the input, passing over those that are there for other roles."""
    images = (node for node in upstream(socket) if node.type == "TEX_IMAGE" and node.image)
    mixed_in = ("dark", "detail") if role == "base" else ()
    return next((node for node in images if role_of(node) not in mixed_in), None)


def base_image_node(shader: Any) -> Any:
    return image_node(shader.inputs["Base Color"], "base")


def opacity_of(shader: Any) -> float:
    socket = shader.inputs["Alpha"]
    opacity = socket.default_value
    for node in upstream(socket):
        if node.type == "MATH" and node.operation == "MULTIPLY":
            for factor in node.inputs[:2]:
                opacity *= 1 if factor.is_linked else factor.default_value
    return opacity
