"""Shows in a material's shader where the game sees through it."""

from typing import Any

from bpy.types import Material

from ..blender.shader import PARTICLE_SWITCH, base_image_node, principled
from ..blender.versions import fcurves
from ..blender.wires import Wires, source_of
from ..capture.shader_colours import ColourReader
from .particle_nodes import wire_particles

_OPACITY, _CUT, _TESTED = "oldbones opacity", "oldbones cut", "oldbones tested"
_EDGES, _WIREFRAME = "oldbones edges", "oldbones wireframe"


def wire_alpha(material: Material) -> None:
    stored, shader = material.oldbones, principled(material)
    if shader is None:
        return
    socket, tree = shader.inputs["Alpha"], material.node_tree
    if _WIREFRAME in tree.nodes:
        for link in tree.nodes[_WIREFRAME].inputs[0].links:
            tree.links.new(link.from_socket, socket)
        _remove(tree, _WIREFRAME, _EDGES)
    if stored.alpha_mode != "AUTO":
        blends = stored.alpha_mode in ("BLEND", "ADD")
        material.surface_render_method = "BLENDED" if blends else "DITHERED"
        _wire_mode(tree, shader, stored)
    if stored.wireframe:
        edges = tree.nodes.new("ShaderNodeWireframe")
        edges.name, edges.location = _EDGES, (-400, -120)
        edges.use_pixel_size, edges.inputs[0].default_value = True, 1
        below = socket.links[0].from_socket if socket.is_linked else _opacity(tree, socket, None)
        tree.links.new(_math(tree, _WIREFRAME, "MULTIPLY", below, edges.outputs[0], -160), socket)
    if PARTICLE_SWITCH in tree.nodes:
        wire_particles(material)


def _wire_mode(tree: Any, shader: Any, stored: Any) -> None:
    socket = shader.inputs["Alpha"]
    if socket.is_linked:
        socket.default_value = ColourReader().alpha(source_of(socket, Wires(tree))).opacity
        tree.links.remove(socket.links[0])
    _remove(tree, _CUT, _TESTED)
    image = None if stored.alpha_mode == "OPAQUE" else base_image_node(shader)
    alpha = image.outputs["Alpha"] if image else None
    if _OPACITY in tree.nodes or (alpha and (socket.default_value != 1 or _curves_of(socket))):
        alpha = _opacity(tree, socket, alpha)
    if image and (stored.alpha_mode == "CLIP" or stored.alpha_test):
        cut = _math(tree, _CUT, "GREATER_THAN", alpha, stored.alpha_threshold, -500)
        is_soft = stored.alpha_mode != "CLIP"
        alpha = _math(tree, _TESTED, "MULTIPLY", alpha, cut, -330) if is_soft else cut
    if alpha:
        socket.default_value = 1
        tree.links.new(alpha, socket)


def _opacity(tree: Any, socket: Any, alpha: Any) -> Any:
    """The node that takes over the value and the keys of the Alpha input. Once made, it stays."""
    if _OPACITY not in tree.nodes:
        _math(tree, _OPACITY, "MULTIPLY", 1.0, 1.0, -670)
    node = tree.nodes[_OPACITY]
    node.inputs[0].default_value, node.inputs[1].default_value = 1, socket.default_value
    for curve in _curves_of(socket):
        curve.data_path = node.inputs[1].path_from_id("default_value")
    for link in node.inputs[0].links:
        tree.links.remove(link)
    if alpha:
        tree.links.new(alpha, node.inputs[0])
    return node.outputs[0]


def _curves_of(socket: Any) -> list[Any]:
    tree, path = socket.id_data, socket.path_from_id("default_value")
    if not (animation := tree.animation_data):
        return []
    keyed = fcurves(animation.action, tree) if animation.action else []
    return [curve for curve in (*keyed, *animation.drivers) if curve.data_path == path]


def _remove(tree: Any, *names: str) -> None:
    for name in names:
        if name in tree.nodes:
            tree.nodes.remove(tree.nodes[name])


def _math(tree: Any, name: str, operation: str, first: Any, second: Any, x: int) -> Any:
    """`first` and `second` are each an output or a number."""
    node = tree.nodes.new("ShaderNodeMath")
    node.name, node.operation, node.location = name, operation, (x, 60)
    for socket, source in zip(node.inputs, (first, second), strict=False):
        if isinstance(source, float):
            socket.default_value = source
        else:
            tree.links.new(source, socket)
    return node.outputs[0]
