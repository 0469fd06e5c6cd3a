"""Finding things in a material's nodes, for both directions."""

from collections import defaultdict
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


def upstream(socket: Any) -> list[Any]:
    """Every node that feeds the input, the nearest first."""
    if not socket.is_linked:
        return []
    nodes, feeding = [], defaultdict(list)
    for link in socket.id_data.links:
        if not link.is_muted:
            feeding[link.to_node].append(link.from_node)
            if link.to_socket == socket:
                nodes.append(link.from_node)
    for node in nodes:
        nodes += [each for each in dict.fromkeys(feeding[node]) if each not in nodes]
    return nodes


def role_of(node: Any) -> str:
    name = node.name
    return (
        name.removeprefix(ROLE_PREFIX) if name.startswith(ROLE_PREFIX) and "." not in name else ""
    )


def image_node(feeding: list[Any], role: str) -> Any:
    """The first image among the nodes, passing over those that are there for other roles."""
    images = (node for node in feeding if node.type == "TEX_IMAGE" and node.image)
    mixed_in = ("dark", "detail") if role == "base" else ()
    return next((node for node in images if role_of(node) not in mixed_in), None)


def base_image_node(shader: Any) -> Any:
    return image_node(upstream(shader.inputs["Base Color"]), "base")


def opacity_of(shader: Any) -> float:
    socket = shader.inputs["Alpha"]
    opacity = socket.default_value
    for node in upstream(socket):
        if node.type == "MATH" and node.operation == "MULTIPLY":
            for factor in node.inputs[:2]:
                opacity *= 1 if factor.is_linked else factor.default_value
    return opacity
