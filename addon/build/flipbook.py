"""An animated texture: its frames as one tall image, which a driver slides past the UVs.

That plays without the extension and without files on disk, as one texture however long it is.
"""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Image

from ...core.errors import FormatError
from ...core.formats import code_of
from ...core.scene import Floats, Material
from ..blender.shader import base_image_node, principled
from ..blender.transaction import Transaction
from ..stored.images import stand_for
from .images import Images

MAX_HEIGHT = 16384
"""The tallest image that every graphics card draws."""
MAX_WIDTH = 1024

_STILL = "oldbones still"
_UVS, _WRAP, _SLIDE = "oldbones frames uv", "oldbones frames wrap", "oldbones frames slide"


def texture_node(material: bpy.types.Material | None) -> Any:
    shader = principled(material) if material else None
    return base_image_node(shader) if shader else None


def is_playing(node: Any) -> bool:
    return _STILL in node.image


def play_if_sequence(made: bpy.types.Material, material: Material, images: Images) -> bool:
    """Start a new material's base texture, if its game plays that as a sequence of frames."""
    texture, context = material.textures.get("base"), images.context
    frames = code_of(images.game).texture_frames
    if texture is None or frames is None:
        return False
    names, rate = frames(texture.name, material.properties, context)
    if len(names) > 1:
        node = texture_node(made)
        try:
            play(node, names, rate, texture.name, images)
            images.transaction.made(node.image)
        except FormatError as error:
            context.report.warn(f'The frames of "{texture.name}" do not play: {error}')
    return len(names) > 1


def play(node: Any, frames: Sequence[str], rate: float, name: str, images: Images) -> None:
    """Show those textures in an image node. An export goes on taking it for the texture `name`."""
    with Transaction() as transaction:
        loader = Images(images.game, images.context, transaction)
        pictures = [loader.get(frame) for frame in frames]
        strip = _strip(pictures)
    bpy.data.batch_remove(pictures)
    strip.filepath_raw = node.image.filepath_raw
    strip[_STILL] = node.image
    stand_for(strip, name)
    node.image = strip
    tree, socket = node.id_data, node.inputs["Vector"]
    if socket.is_linked:
        uvs = socket.links[0].from_socket
    else:
        uvs = _node(node, "ShaderNodeUVMap", _UVS, 3).outputs[0]
    wrap = _node(node, "ShaderNodeVectorMath", _WRAP, 2)
    wrap.operation = "FRACTION"
    slide = _node(node, "ShaderNodeMapping", _SLIDE, 1)
    slide.inputs["Scale"].default_value[1] = 1 / len(frames)
    tree.links.new(uvs, wrap.inputs[0])
    tree.links.new(wrap.outputs[0], slide.inputs["Vector"])
    tree.links.new(slide.outputs[0], socket)
    driver = slide.inputs["Location"].driver_add("default_value", 1).driver
    for setting in ("fps", "fps_base"):
        variable = driver.variables.new()
        variable.name, variable.type = setting, "CONTEXT_PROP"
        variable.targets[0].context_property = "ACTIVE_SCENE"
        variable.targets[0].data_path = f"render.{setting}"
    step, count = f"floor(frame * fps_base / fps * {rate:.6f} + 0.001)", len(frames)
    driver.expression = f"fmod({step}, {count}) / {count}"


def stop_all() -> None:
    """Other programs would show the whole strip, so they get the first frame."""
    for material in bpy.data.materials:
        if node := texture_node(material):
            stop(node)


def stop(node: Any) -> None:
    if not is_playing(node):
        return
    strip, tree = node.image, node.id_data
    node.image = strip[_STILL]
    if not strip.users:
        bpy.data.images.remove(strip)
    if _SLIDE in tree.nodes:
        tree.nodes[_SLIDE].inputs["Location"].driver_remove("default_value")
    for link in tree.nodes[_WRAP].inputs[0].links if _WRAP in tree.nodes else ():
        tree.links.new(link.from_socket, node.inputs["Vector"])
    for name in (_SLIDE, _WRAP, _UVS):
        if name in tree.nodes:
            tree.nodes.remove(tree.nodes[name])


def _node(image_node: Any, kind: str, name: str, column: int) -> Any:
    node = image_node.id_data.nodes.new(kind)
    node.name, node.location = name, (image_node.location.x - 200 * column, image_node.location.y)
    return node


def _strip(frames: Sequence[Image]) -> Image:
    """The first frame is at the bottom, and gives all of them their size."""
    for frame in frames:
        if not all(frame.size):
            raise FormatError(f'Blender cannot read the image "{frame.name}"')
    width, height = frames[0].size
    width, height = min(width, MAX_WIDTH), min(height, MAX_HEIGHT // len(frames))
    strip = bpy.data.images.new(f"{frames[0].name} frames", width, height * len(frames), alpha=True)
    strip.alpha_mode = frames[0].alpha_mode
    strip.pixels.foreach_set(np.concatenate([_pixels(each, width, height) for each in frames]))
    strip.pack()
    return strip


def _pixels(image: Image, width: int, height: int) -> Floats:
    own_width, own_height = image.size
    pixels = np.empty((own_height, own_width, 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    rows, columns = np.arange(height) * own_height // height, np.arange(width) * own_width // width
    return pixels[np.ix_(rows, columns)].ravel()
