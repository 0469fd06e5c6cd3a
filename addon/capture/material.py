"""Materials, whether imported or made by the user."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import bpy

from ...core.scene import AlphaMode, Material, Texture
from ..blender.shader import image_node, opacity_of, principled, role_of, upstream
from ..blender.versions import shader_nodes
from ..stored.declared import declared, read_values
from ..stored.images import is_repainted, name_in_file
from ..stored.names import file_name, without_suffix

_INPUTS = {"base": "Base Color", "normal": "Normal", "glow": "Emission Color"}
_WHITE = (1.0, 1.0, 1.0)


class _Input(NamedTuple):
    socket: Any
    feeding: list[Any]


def capture_material(source: bpy.types.Material, id: int, origin: int) -> Material:
    stored, shown = source.oldbones, source.diffuse_color[:]
    material = Material(
        id=id,
        name=file_name(source),
        colour=shown[:3],
        opacity=shown[3],
        alpha_threshold=stored.alpha_threshold,
        two_sided=not source.use_backface_culling,
        properties=read_values(stored, declared("material")),
        origin=origin,
        label=source.name,
    )
    shader, tree = principled(source), shader_nodes(source)
    images = [n for n in tree.nodes if n.type == "TEX_IMAGE" and n.image] if tree else []
    if shader is None:
        linked = [node for node in images if node.outputs[0].is_linked]
        by_role = {"base": linked[0]} if linked else {}
    else:
        sockets = shader.inputs
        inputs = {role: _Input(s := sockets[name], upstream(s)) for role, name in _INPUTS.items()}
        material.colour = _colour(inputs["base"], imported=bool(stored.id))
        material.emission = _emission(inputs["glow"], sockets["Emission Strength"].default_value)
        material.opacity = opacity_of(shader)
        by_role = _by_role(images, inputs) if images else {}
    material.textures = {role: _texture(node) for role, node in by_role.items()}
    mode = stored.alpha_mode
    material.alpha_mode = _shaded_alpha(shader, material.opacity) if mode == "AUTO" else mode
    return material


def _tint(nodes: list[Any]) -> tuple[float, ...] | None:
    """The product of the plain colours that the nodes multiply in, if there are any."""
    tint = None
    for node in nodes:
        kind, factors = node.type, []
        if kind == "RGB":
            factors = [node.outputs[0]]
        elif kind in ("MIX", "MIX_RGB") and node.blend_type == "MULTIPLY":
            colours = (each for each in node.inputs if each.enabled and each.type == "RGBA")
            factors = [each for each in colours if not each.is_linked]
        for factor in factors:
            tint = _product(tint or _WHITE, factor.default_value[:])
    return tint


def _product(a: Sequence[float], b: Sequence[float]) -> tuple[float, ...]:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


def _colour(base: _Input, *, imported: bool) -> tuple[float, ...]:
    # The grey that Blender leaves behind a texture is no colour that the user chose.
    own = base.socket.default_value[:] if imported or not base.socket.is_linked else _WHITE
    return _product(own, _tint(base.feeding) or _WHITE)


def _emission(glow: _Input, strength: float) -> tuple[float, ...]:
    own = glow.socket.default_value[:3]
    if glow.socket.is_linked and own == _WHITE:
        own = (0.0, 0.0, 0.0)
    return _product(_tint(glow.feeding) or own, [strength] * 3)


def _by_role(images: list[Any], inputs: Mapping[str, _Input]) -> dict[str, Any]:
    wired: dict[str, Any] = {}
    for role, each in inputs.items():
        node = image_node(each.feeding, role)
        if node and node not in wired.values():
            wired[role] = node
    others = {role_of(node): node for node in images if node not in wired.values()}
    return wired | {role: node for role, node in others.items() if role and role not in _INPUTS}


def _texture(node: Any) -> Texture:
    image = node.image
    path = bpy.path.abspath(image.filepath_raw, library=image.library)
    uv_set, tiling = 0, 1.0
    for source in upstream(node.inputs["Vector"]):
        if source.type == "UVMAP" and source.uv_map != without_suffix(source.uv_map):
            uv_set = int(source.uv_map.rpartition(".")[2])
        elif source.type == "MAPPING":
            tiling = source.inputs["Scale"].default_value[0]
    return Texture(
        name=name_in_file(image),
        path=path or without_suffix(image.name),
        uv_set=uv_set,
        tiling=tiling,
        repeats=node.extension == "REPEAT",
        repainted=is_repainted(image),
    )


def _shaded_alpha(shader: Any, opacity: float) -> AlphaMode:
    feeding = upstream(shader.inputs["Alpha"]) if shader else []
    cuts = ("GREATER_THAN", "LESS_THAN", "ROUND")
    if any(node.type == "MATH" and node.operation in cuts for node in feeding):
        return "CLIP"
    return "BLEND" if feeding or opacity < 1 else "OPAQUE"
