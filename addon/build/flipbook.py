"""An animated texture: its frames as one tall image, which a driver slides past the UVs.

That plays without the extension and without files on disk, as one texture however long it is.
"""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Image

from ...core.errors import FormatError
from ...core.scene import Floats
from ..placement import frames_a_second
from .images import stand_for

MAX_HEIGHT = 16384
"""The tallest image that every graphics card draws."""

_STILL = "oldbones still"
_UVS, _WRAP, _SLIDE = "oldbones frames uv", "oldbones frames wrap", "oldbones frames slide"


def is_playing(node: Any) -> bool:
    return _STILL in node.image


def play(node: Any, frames: Sequence[Image], rate: float, name: str) -> None:
    """Show the frames in an image node. An export goes on taking it for the texture `name`."""
    strip = _strip(frames)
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
    step, count = rate / frames_a_second(bpy.context.scene), len(frames)
    driver = slide.inputs["Location"].driver_add("default_value", 1).driver
    driver.expression = f"fmod(floor(frame * {step:.9f} + 0.001), {count}) / {count}"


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
    height = min(height, MAX_HEIGHT // len(frames))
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
