"""Finding things in a material's nodes, for both directions."""

from collections import defaultdict
from typing import Any

from bpy.types import Material

from .versions import shader_nodes
from .wires import surface_output

ROLE_PREFIX = "oldbones texture "
"""An image node of this name and a role holds the texture of that role."""
WIRED = "oldbones wired"
"""Set on such a node if the shader drew it, so that unplugging it takes the texture away."""
FRAMES_PREFIX = "oldbones frames"
"""Names the nodes that move UVs to play a flip book."""
PARTICLE_SWITCH = "oldbones particles"
"""A Mix Shader whose first shader is the material's own, and whose second draws particles."""
PARTICLE_UVS = "oldbones uvs of particles"
"""Names the nodes that add a particle's UVs to a mesh's, of which there is only ever one."""


def uv_name(index: int) -> str:
    """The names that Blender gives to UV maps itself."""
    return f"UVMap.{index:03}" if index else "UVMap"


def principled(material: Material) -> Any:
    """The one nearest to the active output, or else any."""
    tree = shader_nodes(material)
    shaders = [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"] if tree else []
    if len(shaders) > 1 and (output := surface_output(tree)):
        shaders = [node for node in upstream(output) if node in shaders] or shaders
    return shaders[0] if shaders else None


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


def base_image_node(shader: Any) -> Any:
    """The first image that feeds the colour, passing over those that are there for other roles."""
    feeding = upstream(shader.inputs["Base Color"])
    images = (node for node in feeding if node.type == "TEX_IMAGE" and node.image)
    return next((node for node in images if role_of(node) in ("", "base", "glow")), None)
