"""Copies of a material that give off one of its qualities as light, for Cycles to bake.

Cycles' own colour passes would show metal and glass as black, and it has none for alpha.
"""

from typing import Any, Literal

from bpy.types import Material

from ..blender.wires import surface_output
from ..capture.temporary_scene import Stage

Quality = Literal["colour", "alpha", "glow"]

_JOINING = ("MIX_SHADER", "ADD_SHADER", "REROUTE", "GROUP", "GROUP_INPUT")
_UNSEEN = ("BSDF_TRANSPARENT", "HOLDOUT")
_WHITE, _BLACK = (1, 1, 1, 1), (0, 0, 0, 1)


def emitting(material: Material, quality: Quality, stage: Stage) -> Material:
    """Colour and glow come multiplied by alpha."""
    copy = stage.made(material.copy())
    tree = copy.node_tree
    output = surface_output(tree)
    for node in [each for each in tree.nodes if each.type == "OUTPUT_MATERIAL"]:
        if node != output.node:
            tree.nodes.remove(node)
    output.node.target = "ALL"
    if output.is_linked and output.links[0].from_socket.type != "SHADER":
        light = tree.nodes.new("ShaderNodeEmission")
        tree.links.new(output.links[0].from_socket, light.inputs[0])
        tree.links.new(light.outputs[0], output)
    _replace_shaders(tree, quality, stage)
    return copy


def _replace_shaders(tree: Any, quality: Quality, stage: Stage) -> None:
    for node in list(tree.nodes):
        if node.mute or not any(each.type == "SHADER" for each in node.outputs):
            continue
        if node.type == "GROUP" and node.node_tree:
            group = node.node_tree = stage.made(node.node_tree.copy())
            _replace_shaders(group, quality, stage)
        elif node.type not in _JOINING:
            light = tree.nodes.new("ShaderNodeEmission")
            colour, *factors = _sources(node, quality)
            _feed(tree, colour, light.inputs["Color"])
            strength = tree.nodes.new("ShaderNodeMath")
            strength.operation = "MULTIPLY"
            for factor, socket in zip([*factors, 1, 1], strength.inputs[:2], strict=False):
                _feed(tree, factor, socket)
            tree.links.new(strength.outputs[0], light.inputs["Strength"])
            for link in [each for each in node.outputs[0].links if not each.is_muted]:
                tree.links.new(light.outputs[0], link.to_socket)


def _sources(node: Any, quality: Quality) -> list[Any]:
    """A colour and what multiplies it: each an input of the node, or a value."""
    inputs = node.inputs
    if node.type == "BSDF_PRINCIPLED":
        own = {
            "colour": [inputs["Base Color"]],
            "alpha": [_WHITE],
            "glow": [inputs["Emission Color"], inputs["Emission Strength"]],
        }
        return [*own[quality], inputs["Alpha"]]
    if node.type in _UNSEEN:
        return [_BLACK]
    if quality == "alpha":
        return [_WHITE]
    if node.type in ("EMISSION", "BACKGROUND"):
        return [inputs[0], inputs[1]] if quality == "glow" else [_BLACK]
    colours = [each for each in inputs if each.type == "RGBA" and each.enabled]
    return colours[:1] if colours and quality == "colour" else [_BLACK]


def _feed(tree: Any, source: Any, socket: Any) -> None:
    links = [each for each in getattr(source, "links", ()) if not each.is_muted]
    if links:
        tree.links.new(links[0].from_socket, socket)
    else:
        socket.default_value = getattr(source, "default_value", source)
