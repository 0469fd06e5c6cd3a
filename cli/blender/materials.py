"""Reduces materials to what other programs understand. The scene is thrown away afterwards."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Material

from ...addon.blender.shader import base_image_node, principled, role_of
from ...addon.blender.versions import shader_nodes
from ...core.errors import FormatError

_WITHOUT_EFFECT = {"detail": (0.5, 0.5, 0.5, 1), "glow": (0, 0, 0, 1), "normal": (0.5, 0.5, 1, 1)}


def image_nodes(materials: Iterable[Material]) -> Iterator[Any]:
    for material in materials:
        tree = shader_nodes(material)
        yield from [node for node in tree.nodes if node.type == "TEX_IMAGE"] if tree else ()


def _remove(node: Any, shade: float = 1) -> None:
    colour = _WITHOUT_EFFECT.get(role_of(node), (shade, shade, shade, 1))
    for socket in [link.to_socket for output in node.outputs for link in output.links]:
        if socket.type in ("RGBA", "VALUE"):
            socket.default_value = colour if socket.type == "RGBA" else 1
    node.id_data.nodes.remove(node)


def drop_missing_textures(shade: float = 1) -> None:
    """Blender would show them in magenta, and its exporters would write broken references."""
    for node in image_nodes(bpy.data.materials):
        if not node.image or not node.image.size[0]:
            _remove(node, shade)


def drop_extra_layers() -> None:
    """glTF has one colour texture, and its exporter takes the first that it meets."""
    for node in image_nodes(bpy.data.materials):
        if role_of(node) in ("dark", "detail"):
            tree = node.id_data
            for mix in [link.to_node for link in node.outputs[0].links]:
                below = [link.from_socket for each in mix.inputs for link in each.links]
                for socket in [link.to_socket for each in mix.outputs for link in each.links]:
                    tree.links.new(below[0], socket)
            _remove(node)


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
