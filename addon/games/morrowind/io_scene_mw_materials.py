"""The materials of io_scene_mw: a group `MW Shader`, fed by the images in a group `MW Inputs`.

Its colours are the file's own numbers, not linear light.
"""

from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

import bpy
import numpy as np

from ....core.morrowind.material_properties import AMBIENT, GLOSSINESS, SPECULAR
from ....core.scene import AlphaMode, Curve, Material, MaterialTarget, Texture
from ....core.scene.animation import MaterialChannel
from ....core.scene.colours import linear_colour, to_linear
from ....core.scene.fitting import converted_curve, fit_linear
from ....core.scene.material import DECALS
from ...animation.material_values import FLIP_V, WIDTHS, path_of
from ...blender.shader import upstream
from ...blender.versions import fcurves, played_action, shader_nodes, unregistered_group
from ...capture.animation import rate_of
from ...capture.curves import Channels
from ...capture.material import texture_of
from ...stored.declared import declared, read_values
from ...stored.names import file_name

SHADER, _TEXTURES = "MW Shader", "MW Inputs"
_IMAGE_NODES = {role: f"{role.title()} Texture" for role in ("base", "dark", "detail", "glow")} | {
    role: f"Decal {number} Texture" for number, role in enumerate(DECALS)
}
_KEYED: dict[MaterialChannel, str] = {
    "colour": "Diffuse Color",
    "emission": "Emissive Color",
    "opacity": "Diffuse Alpha",
}
_BLENDS, _TARGET_FACTOR, _TESTS = 0x1, 0x1E0, 0x200


def shader_of(material: bpy.types.Material | None) -> Any:
    """None for a material that is not the add-on's, or that an output of the user's overrides."""
    tree = shader_nodes(material) if material else None
    shader = tree.nodes.get(SHADER) if tree else None
    output = tree.get_output_node("EEVEE") if tree and shader else None
    return None if output and shader not in upstream(output.inputs[0]) else shader


def _images(material: bpy.types.Material) -> dict[str, Any]:
    """The image nodes that have an image, by role."""
    group = getattr(material.node_tree.nodes.get(_TEXTURES), "node_tree", None)
    nodes = {role: group.nodes.get(name) for role, name in _IMAGE_NODES.items()} if group else {}
    return {role: node for role, node in nodes.items() if node and node.image}


def _feeding(image: Any, kind: str) -> Any:
    return next((node for node in upstream(image.inputs[0]) if node.type == kind), None)


def _texture(node: Any) -> Texture:
    texture, uvs = texture_of(node.image), _feeding(node, "UVMAP")
    if not node.image.size[0]:
        # The add-on keeps the game's name for an image that it did not find.
        parts = PureWindowsPath(node.image.filepath_raw or node.image.name).parts
        tops = [at for at, part in enumerate(parts[:-1]) if part.lower() == "textures"]
        texture = Texture("\\".join(parts[tops[-1] :] if tops else ("textures", parts[-1])))
    return replace(texture, uv_map=uvs.uv_map if uvs else "", repeats=node.extension == "REPEAT")


def uses_vertex_colours(material: bpy.types.Material) -> bool:
    return bool(shader_of(material).inputs[_KEYED["colour"]].is_linked)


def read_material(source: bpy.types.Material, id: int) -> Material:
    inputs, stored = shader_of(source).inputs, unregistered_group(source, "mw") or {}
    flags, mode = stored.get("alpha_flags", 0), _alpha_mode(source, inputs, stored)
    lighting = {
        AMBIENT.key: inputs["Ambient Color"].default_value[:3],
        SPECULAR.key: inputs["Specular Color"].default_value[:3],
        GLOSSINESS.key: stored.get("shine", 0.0),
    }
    return Material(
        id,
        file_name(source),
        colour=linear_colour(inputs[_KEYED["colour"]].default_value[:3]),
        emission=linear_colour(inputs[_KEYED["emission"]].default_value[:3]),
        opacity=inputs[_KEYED["opacity"]].default_value,
        alpha_mode=mode,
        alpha_threshold=source.alpha_threshold,
        alpha_test=mode in ("BLEND", "ADD") and bool(flags & _TESTS),
        two_sided=not source.use_backface_culling,
        wireframe=source.oldbones.wireframe,
        textures={role: _texture(node) for role, node in _images(source).items()},
        properties=lighting | read_values(source.oldbones, declared("material")),
        label=source.name,
    )


def _alpha_mode(source: bpy.types.Material, inputs: Any, stored: Any) -> AlphaMode:
    if source.oldbones.alpha_mode != "AUTO":
        return source.oldbones.alpha_mode
    if not inputs["Alpha Factor"].default_value:
        return "OPAQUE"
    if source.surface_render_method != "BLENDED":
        return "CLIP"
    flags = stored.get("alpha_flags", 0)
    return "ADD" if flags & _BLENDS and not flags & _TARGET_FACTOR else "BLEND"


def _keys(socket: Any, channel: MaterialChannel) -> Curve | None:
    tree, width = socket.id_data, WIDTHS[channel]
    action, path = played_action(tree.animation_data), path_of(socket)
    curves = {
        each.array_index: each
        for each in (fcurves(action, tree) if action else ())
        if each.data_path == path and each.array_index < width and not (each.mute or each.is_empty)
    }
    static = np.atleast_1d(socket.default_value)[:width].tolist()
    return Channels(curves, static, action, rate_of(action)).vector() if curves else None


def read_tracks(source: bpy.types.Material, id: int) -> dict[MaterialTarget, Curve]:
    tracks = {}
    for channel, name in _KEYED.items():
        if curve := _keys(shader_of(source).inputs[name], channel):
            shown = curve if channel == "opacity" else converted_curve(curve, to_linear)
            tracks[MaterialTarget(id, channel, "")] = shown
    for role, image in _images(source).items():
        if mapping := _feeding(image, "MAPPING"):
            tracks |= {MaterialTarget(id, at, role): each for at, each in _uv_keys(mapping).items()}
    return tracks


def _uv_keys(mapping: Any) -> dict[MaterialChannel, Curve]:
    """The add-on scales about the middle of the image, and Blender's own node about its corner."""
    offset = _keys(mapping.inputs["Location"], "uv_offset")
    scale = _keys(mapping.inputs["Scale"], "uv_scale")
    if scale is None:
        return {"uv_offset": offset.mapped(FLIP_V)} if offset else {}
    moved = offset or Curve(scale.times[:1], np.zeros((1, 2)))
    from_corner = fit_linear(
        lambda times: moved.sample(times) + (1 - scale.sample(times)) / 2,
        np.union1d(moved.times, scale.times),
    )
    return {"uv_offset": from_corner.mapped(FLIP_V), "uv_scale": scale}
