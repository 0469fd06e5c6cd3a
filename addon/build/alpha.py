"""Shows a material's alpha mode in its shader."""

from typing import Any

from bpy.types import Material

from ..blender.shader import base_image_node, opacity_of, principled

_OPACITY = "oldbones opacity"
_CUT = "oldbones cut"


def wire_alpha(material: Material) -> None:
    mode = material.oldbones.alpha_mode
    shader = principled(material)
    if shader is None or mode == "AUTO":
        return
    tree, socket = material.node_tree, shader.inputs["Alpha"]
    opacity = opacity_of(shader)
    for name in (_OPACITY, _CUT):
        if name in tree.nodes:
            tree.nodes.remove(tree.nodes[name])
    for link in socket.links:
        tree.links.remove(link)
    image = base_image_node(shader)
    material.surface_render_method = "BLENDED" if mode in ("BLEND", "ADD") else "DITHERED"
    if mode == "OPAQUE" or image is None:
        socket.default_value = opacity
        return
    socket.default_value = 1
    alpha = image.outputs["Alpha"]
    if opacity != 1:
        alpha = _math(tree, _OPACITY, "MULTIPLY", alpha, opacity, -400)
    if mode == "CLIP":
        alpha = _math(tree, _CUT, "GREATER_THAN", alpha, material.oldbones.alpha_threshold, -200)
    tree.links.new(alpha, socket)


def _math(tree: Any, name: str, operation: str, source: Any, value: float, x: int) -> Any:
    node = tree.nodes.new("ShaderNodeMath")
    node.name, node.operation, node.location = name, operation, (x, 60)
    node.inputs[1].default_value = value
    tree.links.new(source, node.inputs[0])
    return node.outputs[0]
