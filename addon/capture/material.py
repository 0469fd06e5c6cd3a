"""Materials, whether imported or made by the user."""

from typing import Any

import bpy

from ...core.scene import AlphaMode, Material, Texture
from ..build.images import image_stem, is_repainted
from ..shader import image_node, opacity_of, principled, role_of, upstream
from ..stored.declared import declared, read_values
from ..stored.names import file_name, without_suffix
from ..versions import shader_nodes

_INPUTS = {"base": "Base Color", "normal": "Normal", "glow": "Emission Color"}


def capture_material(source: bpy.types.Material, id: int, origin: int) -> Material:
    stored = source.oldbones
    material = Material(
        id=id,
        name=file_name(source),
        colour=tuple(source.diffuse_color[:3]),
        opacity=source.diffuse_color[3],
        alpha_threshold=stored.alpha_threshold,
        two_sided=not source.use_backface_culling,
        properties=read_values(stored, declared("material")),
        origin=origin,
        label=source.name,
    )
    shader = principled(source)
    if shader is not None:
        material.colour = _colour(shader.inputs["Base Color"], imported=bool(stored.id))
        material.emission = _emission(shader)
        material.opacity = opacity_of(shader)
    material.textures = {role: _texture(node) for role, node in _images(source, shader).items()}
    material.alpha_mode = stored.alpha_mode
    if stored.alpha_mode == "AUTO":
        material.alpha_mode = _shaded_alpha(shader, material.opacity)
    return material


def _tint(socket: Any) -> tuple[float, ...] | None:
    """The product of the plain colours that nodes multiply into the input, if there are any."""
    tint = None
    for node in upstream(socket):
        factors = []
        if node.type == "RGB":
            factors = [node.outputs[0]]
        elif node.type in ("MIX", "MIX_RGB") and node.blend_type == "MULTIPLY":
            colours = (each for each in node.inputs if each.type == "RGBA" and each.enabled)
            factors = [each for each in colours if not each.is_linked]
        for factor in factors:
            tint = _product(tint or (1, 1, 1), factor.default_value)
    return tint


def _product(a: Any, b: Any) -> tuple[float, ...]:
    return tuple(a[index] * b[index] for index in range(3))


def _colour(socket: Any, *, imported: bool) -> tuple[float, ...]:
    # The grey that Blender leaves behind a texture is no colour that the user chose.
    own = socket.default_value if imported or not socket.is_linked else (1.0, 1.0, 1.0)
    return _product(own, _tint(socket) or (1, 1, 1))


def _emission(shader: Any) -> tuple[float, ...]:
    socket = shader.inputs["Emission Color"]
    own = tuple(socket.default_value[:3])
    colour = _tint(socket) or own
    if socket.is_linked and own == (1, 1, 1):
        colour = _tint(socket) or (0.0, 0.0, 0.0)
    return _product(colour, [shader.inputs["Emission Strength"].default_value] * 3)


def _images(material: bpy.types.Material, shader: Any) -> dict[str, Any]:
    tree = shader_nodes(material)
    nodes = [node for node in tree.nodes if node.type == "TEX_IMAGE" and node.image] if tree else []
    if shader is None:
        linked = [node for node in nodes if node.outputs[0].is_linked]
        return {"base": linked[0]} if linked else {}
    images: dict[str, Any] = {}
    for role, name in _INPUTS.items() if nodes else ():
        node = image_node(shader.inputs[name], role)
        if node and node not in images.values():
            images[role] = node
    others = {role_of(node): node for node in nodes if node not in images.values()}
    return images | {role: node for role, node in others.items() if role and role not in _INPUTS}


def _texture(node: Any) -> Texture:
    image = node.image
    is_as_imported = image.oldbones.file_name and image_stem(image) == image.oldbones.given_name
    path = bpy.path.abspath(image.filepath_raw, library=image.library)
    uv_set, tiling = 0, 1.0
    for source in upstream(node.inputs["Vector"]):
        if source.type == "UVMAP" and source.uv_map != without_suffix(source.uv_map):
            uv_set = int(source.uv_map.rpartition(".")[2])
        elif source.type == "MAPPING":
            tiling = source.inputs["Scale"].default_value[0]
    return Texture(
        name=image.oldbones.file_name if is_as_imported else "",
        path=path or without_suffix(image.name),
        uv_set=uv_set,
        tiling=tiling,
        repeats=node.extension == "REPEAT",
        repainted=is_repainted(image),
    )


def _shaded_alpha(shader: Any, opacity: float) -> AlphaMode:
    feeding = list(upstream(shader.inputs["Alpha"])) if shader else []
    cuts = ("GREATER_THAN", "LESS_THAN", "ROUND")
    if any(node.type == "MATH" and node.operation in cuts for node in feeding):
        return "CLIP"
    return "BLEND" if feeding or opacity < 1 else "OPAQUE"
