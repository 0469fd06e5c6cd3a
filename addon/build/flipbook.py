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
from ..blender.shader import FRAMES_PREFIX, base_image_node, principled
from ..blender.transaction import Transaction
from ..stored.images import STILL, stand_for, still_of
from .images import Images

MAX_HEIGHT = 16384
"""The tallest image that every graphics card draws."""
MAX_WIDTH = 1024

_UVS, _WRAP, _SLIDE = (f"{FRAMES_PREFIX} {job}" for job in ("uv", "wrap", "slide"))


def texture_node(material: bpy.types.Material | None) -> Any:
    shader = principled(material) if material else None
    return base_image_node(shader) if shader else None


def is_playing(node: Any) -> bool:
    return STILL in node.image


def play_if_sequence(made: bpy.types.Material, material: Material, images: Images) -> bool:
    """Start a new material's base texture, if its game plays that as a sequence of frames."""
    texture, context = material.textures.get("base"), images.context
    frames = code_of(images.game).texture_frames
    if texture and texture.frames:
        _hold_frames(made, [images.get(each.name) for each in texture.frames], texture.frame_rate)
        if is_playing(node := texture_node(made)):
            images.transaction.made(node.image)
        return True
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


def _hold_frames(material: bpy.types.Material, frames: Sequence[Image], rate: float) -> None:
    stored = material.oldbones
    stored.frame_rate = rate
    set_frames(material, frames)


def set_frames(material: bpy.types.Material, frames: Sequence[Image]) -> None:
    """Make the base texture a flip book of these images. Without any, it is a still again."""
    stored, node = material.oldbones, texture_node(material)
    # Each change of a frame would make the strip anew, were the frames not detached meanwhile.
    stored.frames_of = None
    stored.frames.clear()
    for image in frames:
        stored.frames.add().image = image
    stop(node)
    stored.frames_of = node.image if frames else None
    show_frames(material)


def held_frames(material: bpy.types.Material) -> list[Image]:
    stored = material.oldbones
    node = texture_node(material) if stored.frames_of else None
    is_current = node and still_of(node.image) == stored.frames_of
    return [frame.image for frame in stored.frames if frame.image] if is_current else []


def show_frames(material: bpy.types.Material) -> None:
    """Play the frames that the material holds. If one is missing, it shows its still."""
    if frames := held_frames(material):
        stop(node := texture_node(material))
        if len(frames) > 1 and all(frame.size[0] for frame in frames):
            _slide(node, _strip(frames), len(frames), material.oldbones.frame_rate)


def play(node: Any, frames: Sequence[str], rate: float, name: str, images: Images) -> None:
    """Show those textures in an image node. An export goes on taking it for the texture `name`."""
    with Transaction() as transaction:
        loader = Images(images.game, images.context, transaction)
        pictures = [loader.get(frame) for frame in frames]
        strip = _strip(pictures)
    bpy.data.batch_remove(pictures)
    _slide(node, strip, len(frames), rate)
    stand_for(strip, name)
    stand_for(still_of(strip), name)


def _slide(node: Any, strip: Image, count: int, rate: float) -> None:
    _unwire(node)
    strip.filepath_raw = node.image.filepath_raw
    strip[STILL] = node.image
    node.image = strip
    tree, socket = node.id_data, node.inputs["Vector"]
    if socket.is_linked:
        uvs = socket.links[0].from_socket
    else:
        uvs = _node(node, "ShaderNodeUVMap", _UVS, 3).outputs[0]
    wrap = _node(node, "ShaderNodeVectorMath", _WRAP, 2)
    wrap.operation = "FRACTION"
    slide = _node(node, "ShaderNodeMapping", _SLIDE, 1)
    slide.inputs["Scale"].default_value[1] = 1 / count
    tree.links.new(uvs, wrap.inputs[0])
    tree.links.new(wrap.outputs[0], slide.inputs["Vector"])
    tree.links.new(slide.outputs[0], socket)
    driver = slide.inputs["Location"].driver_add("default_value", 1).driver
    for setting in ("fps", "fps_base"):
        variable = driver.variables.new()
        variable.name, variable.type = setting, "CONTEXT_PROP"
        variable.targets[0].context_property = "ACTIVE_SCENE"
        variable.targets[0].data_path = f"render.{setting}"
    step = f"floor(frame * fps_base / fps * {rate:.6f} + 0.001)"
    driver.expression = f"fmod({step}, {count}) / {count}"


def stop_all() -> None:
    """Other programs would show the whole strip, so they get the first frame."""
    for material in bpy.data.materials:
        if node := texture_node(material):
            stop(node)


def stop(node: Any) -> None:
    if is_playing(node):
        strip = node.image
        node.image = strip[STILL]
        if not strip.users:
            bpy.data.images.remove(strip)
    _unwire(node)


def stop_if_retextured(material: bpy.types.Material) -> None:
    """Of another image, the nodes that slide the strip would show only a slice."""
    if material.node_tree and _SLIDE in material.node_tree.nodes:
        node = texture_node(material)
        if node and not is_playing(node):
            _unwire(node)


def _unwire(node: Any) -> None:
    tree = node.id_data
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
