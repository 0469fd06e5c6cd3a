"""Reduces materials to what other programs understand. The scene is thrown away afterwards."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Material

from ...addon.blender.linked import is_local
from ...addon.blender.shader import base_image_node, principled, role_of
from ...addon.blender.versions import shader_nodes
from ...addon.build.material_slots import remove_texture, texture_nodes
from ...core.errors import FormatError

_IN_GLTF = ("base", "glow", "normal")


def image_nodes(materials: Iterable[Material]) -> Iterator[Any]:
    for material in materials:
        tree = shader_nodes(material)
        yield from [node for node in tree.nodes if node.type == "TEX_IMAGE"] if tree else ()


def drop_missing_textures(shade: float = 1) -> None:
    """Blender would show them in magenta, and its exporters would write broken references."""
    _drop_layers(lambda role, node: role != "base" and not node.image.size[0])
    for node in image_nodes(bpy.data.materials):
        if not node.image or not node.image.size[0]:
            for socket in [link.to_socket for output in node.outputs for link in output.links]:
                if socket.type in ("RGBA", "VALUE"):
                    socket.default_value = (shade, shade, shade, 1) if socket.type == "RGBA" else 1
            node.id_data.nodes.remove(node)


def drop_extra_layers() -> None:
    """glTF has one colour texture, and its exporter takes the first that it meets."""
    _drop_layers(lambda role, node: role not in _IN_GLTF and bool(role_of(node)))


def _drop_layers(is_unwanted: Callable[[str, Any], bool]) -> None:
    for material in filter(is_local, bpy.data.materials):
        for role in [
            role for role, node in texture_nodes(material).items() if is_unwanted(role, node)
        ]:
            if role in texture_nodes(material):
                remove_texture(material, role)


def link_textures_plainly(folder: Path) -> None:
    """FBX and OBJ take only an image that feeds the shader directly, from a common file type."""
    saved: set[Image] = set()
    for material in bpy.data.materials:
        shader = principled(material)
        if not shader or not (node := base_image_node(shader)):
            continue
        links, image = material.node_tree.links, node.image
        links.new(node.outputs["Color"], shader.inputs["Base Color"])
        if shader.inputs["Alpha"].is_linked:
            links.new(node.outputs["Alpha"], shader.inputs["Alpha"])
        if image not in saved:
            stem = bpy.path.clean_name(Path(image.name).stem)
            path = folder / str(len(saved)) / f"{stem}.png"
            saved.add(image)
            image.user_remap(copy := save_image(image, path))
            saved.add(copy)


def save_image(image: Image, path: Path) -> Image:
    """As TGA or PNG. Returns the image as it is in the new file."""
    width, height = image.size
    pixels = np.ones((width * height, 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    copy = bpy.data.images.new(path.name, width, height, alpha=True)
    copy.pixels.foreach_set(pixels.ravel())
    copy.filepath_raw = str(path)
    copy.file_format = "TARGA_RAW" if path.suffix == ".tga" else "PNG"
    path.parent.mkdir(exist_ok=True)
    try:
        copy.save()
    except RuntimeError as error:
        raise FormatError(f"cannot write {path.name}. Is the temporary folder full?") from error
    return copy
