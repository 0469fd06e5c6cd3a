"""Wires a game's textures into a Principled shader, one layer after another."""

from collections.abc import Mapping
from typing import Any

from bpy.types import Image

from ...core.scene.material import DECALS
from ..blender.shader import ROLE_PREFIX, WIRED

SHOWN_ROLES = (
    *("base", "blend", "dark", "detail", *DECALS),
    *("glow", "environment", "gloss", "normal", "bump"),
)
"""In the order in which they are mixed. A mask goes with the blend."""
DATA_ROLES = ("normal", "bump", "detail", "mask")
"""Read as plain numbers, so that the grey of a detail map changes nothing."""
MIX_A, MIX_B, MIX_RESULT = 6, 7, 2
"""A Mix node has sockets of every type under the same names. These are its colour sockets."""
TINT, OWN_LIGHT = "Material Colour", "Own Light"
_WHITE, _BLACK = (1, 1, 1, 1), (0, 0, 0, 1)


class Layers:
    def __init__(self, shader: Any) -> None:
        self.shader = shader
        self.tree = shader.id_data
        self.link = self.tree.links.new
        self.colour = shader.inputs["Base Color"]
        self.light = shader.inputs["Emission Color"]

    def new(self, kind: str, location: tuple[float, float]) -> Any:
        node = self.tree.nodes.new(kind)
        node.location = location
        return node

    def image_node(self, role: str, image: Image) -> Any:
        row = sum(node.type == "TEX_IMAGE" for node in self.tree.nodes)
        node = self.new("ShaderNodeTexImage", (-1300, 300 - 300 * row))
        node.name, node.label, node.image = ROLE_PREFIX + role, role.title(), image
        return node

    def show(self, role: str, nodes: Mapping[str, Any]) -> None:
        """`nodes` are the material's image nodes, by role."""
        node = nodes[role]
        picture, alpha = node.outputs
        if role in ("base", "dark"):
            self.multiply(picture)
        elif role == "glow":
            self._add_light(picture)
        elif role == "environment":
            self._reflect(node, nodes.get("gloss"))
        elif role == "gloss":
            self.link(picture, self.shader.inputs["Specular IOR Level"])
        elif role in ("normal", "bump"):
            self._add_relief(picture, is_height=role == "bump")
        elif "base" not in nodes or (role == "blend" and "mask" not in nodes):
            return  # With nothing to lie on, it is only held.
        elif role == "detail":
            self._mix(self.colour, "OVERLAY", picture)
        else:
            mix = self._mix(self.colour, "MIX", picture)
            self.link(nodes["mask"].outputs[0] if role == "blend" else alpha, mix.inputs[0])
        if role != "base":
            node[WIRED] = True

    def multiply(self, layer: Any) -> None:
        if self.colour.is_linked:
            self._mix(self.colour, "MULTIPLY", layer)
        else:
            self.link(layer, self.colour)

    def tint(self) -> Any:
        """Gives a material with layers a Mix node for its colour."""
        self.colour.default_value = _WHITE
        mix = self._mix(self.colour, "MULTIPLY", None)
        mix.label = TINT
        return mix

    def own_light(self, base: Any) -> Any:
        """In these games a material's own light falls on its texture rather than covering it."""
        mix = self._mix_node("MULTIPLY", (-700, -500))
        mix.label, mix.inputs[MIX_A].default_value = OWN_LIGHT, _WHITE
        if base:
            self.link(base.outputs[0], mix.inputs[MIX_A])
        self._add_light(mix.outputs[MIX_RESULT])
        return mix

    def _add_light(self, layer: Any) -> None:
        strength = self.shader.inputs["Emission Strength"]
        if self.light.is_linked:
            self._mix(self.light, "ADD", layer)
        else:
            self.light.default_value = _BLACK
            self.link(layer, self.light)
        strength.default_value = strength.default_value or 1

    def _reflect(self, node: Any, gloss: Any) -> None:
        """A sphere map: the picture is looked up by the normal, as the camera sees it."""
        x, y = node.location
        normal = self.new("ShaderNodeNewGeometry", (x - 600, y))
        seen = self.new("ShaderNodeVectorTransform", (x - 400, y))
        seen.vector_type, seen.convert_from, seen.convert_to = "NORMAL", "WORLD", "CAMERA"
        mapping = self.new("ShaderNodeMapping", (x - 200, y))
        for name in ("Location", "Scale"):
            mapping.inputs[name].default_value = 0.5, 0.5, 0
        self.link(normal.outputs["Normal"], seen.inputs[0])
        self.link(seen.outputs[0], mapping.inputs[0])
        self.link(mapping.outputs[0], node.inputs[0])
        layer = node.outputs[0]
        if gloss:
            mix = self._mix_node("MULTIPLY", (x + 300, y))
            self.link(layer, mix.inputs[MIX_A])
            self.link(gloss.outputs[0], mix.inputs[MIX_B])
            layer = mix.outputs[MIX_RESULT]
        self._add_light(layer)

    def _add_relief(self, picture: Any, *, is_height: bool) -> None:
        node = self.new("ShaderNodeBump" if is_height else "ShaderNodeNormalMap", (-300, -750))
        socket = self.shader.inputs["Normal"]
        if is_height:
            node.inputs["Distance"].default_value = 0.005
            if socket.is_linked:
                self.link(socket.links[0].from_socket, node.inputs["Normal"])
        self.link(picture, node.inputs["Height" if is_height else "Color"])
        self.link(node.outputs[0], socket)

    def _mix_node(self, blend: str, location: tuple[float, float]) -> Any:
        mix = self.new("ShaderNodeMix", location)
        mix.data_type, mix.blend_type, mix.inputs[0].default_value = "RGBA", blend, 1
        return mix

    def _mix(self, socket: Any, blend: str, layer: Any) -> Any:
        """Put a Mix node between a linked input and what feeds it."""
        below = socket.links[0].from_socket
        x = max(below.node.location.x + 170, -950)
        mix = self._mix_node(blend, (x, 320 if socket == self.colour else -250))
        self.link(below, mix.inputs[MIX_A])
        if layer is None:
            mix.inputs[MIX_B].default_value = _WHITE
        else:
            self.link(layer, mix.inputs[MIX_B])
        self.link(mix.outputs[MIX_RESULT], socket)
        return mix
