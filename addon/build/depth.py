"""Shows in EEVEE how a material uses the game's Z buffer."""

from typing import Any

from bpy.types import Material

from ...core.formats import DEPTH_SWITCHES
from ..blender.versions import shader_nodes
from ..blender.wires import surface_output
from .sprite_nodes import NodeWriter

_IN_FRONT = "oldbones in front"
_NEAREST, _FARTHEST, _SQUEEZE = 0.2, 1000, 0.02
"""Depths between the first two are squeezed to this share of their range."""


def _switches(material: Material) -> list[bool]:
    by_game = ([getattr(material.oldbones, on.key) for on in it] for it in DEPTH_SWITCHES.values())
    return [all(each) for each in zip(*by_game, strict=True)]


def choose_render_method(material: Material) -> None:
    """Only a blended material can leave the Z buffer alone."""
    blends = material.oldbones.alpha_mode in ("BLEND", "ADD") or not _switches(material)[1]
    material.surface_render_method = "BLENDED" if blends else "DITHERED"


def show_depth(material: Material) -> None:
    tests, writes = _switches(material)
    choose_render_method(material)
    material.use_transparency_overlap = not writes
    tree = shader_nodes(material)
    if not tree or tests != (_IN_FRONT in tree.nodes):
        return
    if tests:
        for node in [each for each in tree.nodes if each.name.startswith(_IN_FRONT)]:
            tree.nodes.remove(node)
        material.displacement_method = "BUMP"
    elif (output := surface_output(tree)) and not output.node.inputs["Displacement"].is_linked:
        _bring_to_front(tree, output.node.inputs["Displacement"])
        material.displacement_method = "DISPLACEMENT"


def _bring_to_front(tree: Any, displacement: Any) -> None:
    """EEVEE always tests depth, so each vertex slides towards the eye, which hides the move."""
    known, nodes = set(tree.nodes), NodeWriter(tree)
    depth = nodes.add("ShaderNodeCameraData").outputs["View Z Depth"]
    # Shadows and Cycles would show the move. So would the shading, which is never on an edge.
    is_seen = nodes.add("ShaderNodeLightPath").outputs["Is Camera Ray"]
    is_vertex = nodes.output("ShaderNodeWireframe", 1e-9)
    most = (_FARTHEST - _NEAREST) * (1 - _SQUEEZE)
    way = nodes.output("ShaderNodeMapRange", depth, _NEAREST, _FARTHEST, 0, most)
    to_eye = nodes.add("ShaderNodeNewGeometry").outputs["Incoming"]
    move = nodes.vector("SCALE", to_eye, nodes.product(way, is_seen, is_vertex))
    nodes.feed(displacement, move)
    for node in set(tree.nodes) - known:
        node.name = _IN_FRONT
    nodes.finish(top=-3000)
