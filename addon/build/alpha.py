"""Shows in a material's shader where the game sees through it."""

from typing import Any

from bpy.types import Material

from ..blender.shader import PARTICLE_SWITCH, base_image_node, principled
from ..blender.versions import fcurves
from ..blender.wires import Wires, source_of
from ..capture.shader_colours import ColourReader
from .depth import choose_render_method
from .particle_nodes import wire_particles

_OPACITY, _CUT, _TESTED = "oldbones opacity", "oldbones cut", "oldbones tested"
_EDGES, _WIREFRAME = "oldbones edges", "oldbones wireframe"
_ADDED, _BEHIND = "oldbones added", "oldbones behind"


def wire_alpha(material: Material) -> None:
    stored, shader = material.oldbones, principled(material)
    if shader is None:
        return
    socket, tree = shader.inputs["Alpha"], material.node_tree
    stop_adding(material)
    if _WIREFRAME in tree.nodes:
        for link in tree.nodes[_WIREFRAME].inputs[0].links:
            tree.links.new(link.from_socket, socket)
        _remove(tree, _WIREFRAME, _EDGES)
    if stored.alpha_mode != "AUTO":
        choose_render_method(material)
        _wire_mode(tree, shader, stored)
    if stored.wireframe:
        edges = tree.nodes.new("ShaderNodeWireframe")
        edges.name, edges.location = _EDGES, (-400, -120)
        edges.use_pixel_size, edges.inputs[0].default_value = True, 1
        below = socket.links[0].from_socket if socket.is_linked else _opacity(tree, socket, None)
        tree.links.new(_math(tree, _WIREFRAME, "MULTIPLY", below, edges.outputs[0], -160), socket)
    if stored.alpha_mode == "ADD":
        _add_to_background(tree, shader)
    if PARTICLE_SWITCH in tree.nodes:
        wire_particles(material)


def _add_to_background(tree: Any, shader: Any) -> None:
    """What the shader's alpha takes from the background, a Transparent BSDF gives back."""
    for link in shader.outputs[0].links:
        if link.to_node.type == "OUTPUT_MATERIAL" or link.to_node.name == PARTICLE_SWITCH:
            added, behind = map(
                tree.nodes.new, ("ShaderNodeAddShader", "ShaderNodeBsdfTransparent")
            )
            added.name, added.location = _ADDED, (300, 450)
            behind.name, behind.location = _BEHIND, (100, 450)
            tree.links.new(added.outputs[0], link.to_socket)
            tree.links.new(shader.outputs[0], added.inputs[0])
            tree.links.new(behind.outputs[0], added.inputs[1])
            tree.links.new(shader.inputs["Alpha"].links[0].from_socket, behind.inputs[0])
            return


def follow_alpha(material: Material) -> None:
    """For after the user has plugged something else into the shader's Alpha."""
    tree = material.node_tree
    if tree and _BEHIND in tree.nodes and (shader := principled(material)):
        behind = tree.nodes[_BEHIND].inputs[0]
        for link in shader.inputs["Alpha"].links:
            if all(own.from_socket != link.from_socket for own in behind.links):
                tree.links.new(link.from_socket, behind)


def stop_adding(material: Material) -> None:
    """Some of Blender's exporters read only a shader that is plugged straight into the output."""
    tree = material.node_tree
    if tree and _ADDED in tree.nodes:
        added = tree.nodes[_ADDED]
        for source in [link.from_socket for link in added.inputs[0].links]:
            for socket in [link.to_socket for link in added.outputs[0].links]:
                tree.links.new(source, socket)
        _remove(tree, _ADDED, _BEHIND)


def _wire_mode(tree: Any, shader: Any, stored: Any) -> None:
    socket = shader.inputs["Alpha"]
    if socket.is_linked:
        socket.default_value = ColourReader().alpha(source_of(socket, Wires(tree))).opacity
        tree.links.remove(socket.links[0])
    _remove(tree, _CUT, _TESTED)
    image = None if stored.alpha_mode == "OPAQUE" else base_image_node(shader)
    alpha = image.outputs["Alpha"] if image else None
    is_scaled = alpha and (socket.default_value != 1 or _curves_of(socket))
    if _OPACITY in tree.nodes or is_scaled or stored.alpha_mode == "ADD":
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
