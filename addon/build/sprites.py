"""Objects that show a table of sprites. Their mesh is made from the table, and never exported."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Object
from mathutils import Vector

from ...core.context import Context
from ...core.formats import GAMES
from ...core.game.declaration import Game
from ...core.scene.arrays import finite
from ...core.scene.images import dds_of_pixels
from ...core.scene.slots import swatch
from ...core.scene.sprites import Sprite, SpriteTable
from ...core.text import code_page
from ..blender.transaction import Transaction
from ..blender.versions import new_node_material
from ..stored.declared import read_values
from ..stored.names import shown_name
from ..stored.preferences import code_page_of, data_folders
from ..stored.source import Source
from .images import Images
from .mesh import fill_mesh
from .sprite_nodes import OPACITY, TREE_NAME, NodeWriter, sprite_tree

_TEXTURE = "oldbones sprite"
"""The custom property in which a sprite's material has the name of its texture."""
_STAND_IN_SIDE = 128
_VIEW_DISTANCE = 6.0
_TRANSPARENT_LAYERS = 64


def _tables(obj: Object) -> Iterator[tuple[Game, list[Sprite]]]:
    for game in GAMES.values():
        for table in (each for section in game.sections for each in section.properties):
            if isinstance(table, SpriteTable):
                rows = table.of(read_values(obj.oldbones, {table.key: table}))
                yield game, [table.look(row) for row in rows]


def new_sprite_object(name: str, transaction: Transaction) -> Object:
    """Fill its table and then call `show_sprites`."""
    obj = transaction.made(bpy.data.objects.new(name, transaction.made(bpy.data.meshes.new(name))))
    if TREE_NAME not in bpy.data.node_groups:
        transaction.made(sprite_tree())
    obj.modifiers.new("Sprites", "NODES").node_group = sprite_tree()
    obj.show_name = True
    obj.visible_shadow = obj.visible_diffuse = obj.visible_glossy = False
    return obj


def refresh_sprites(obj: Object) -> None:
    """Show the object's table after an edit."""
    if not obj.oldbones.shows_sprites or obj.mode == "EDIT":
        return
    game = max(_tables(obj), key=lambda table: len(table[1]))[0]
    source = Source(obj.oldbones.source) if obj.oldbones.source else None
    context = Context(source.path if source else Path(bpy.data.filepath or "untitled"))
    context.data_folders = data_folders(game)
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    images = Images(game, context, Transaction())
    with code_page.using(source.encoding if source else code_page_of(game)):
        show_sprites(obj, images, source.scale if source else game.scale)


def show_sprites(obj: Object, images: Images, scale: float) -> None:
    sprites = [sprite for _, table in _tables(obj) for sprite in table]
    obj.oldbones.shows_sprites = True
    data = obj.data
    data.clear_geometry()
    data.materials.clear()
    if not sprites:
        return
    for material in _materials([each.texture for each in sprites], obj.oldbones.source, images):
        data.materials.append(material)
    squares = swatch([0] * len(sprites))
    fill_mesh(data, squares, 1.0)
    widths = np.array([each.size * (1 if each.on_lens else scale) for each in sprites])
    corners = widths[:, None, None] * [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]] / 2
    set_attribute(data, "corner", "FLOAT_VECTOR", corners)
    for name, values in _columns(sprites, scale).items():
        set_attribute(data, name, "FLOAT", np.repeat(values, 4))
    data.update()


def _columns(sprites: list[Sprite], scale: float) -> dict[str, Any]:
    return {
        OPACITY: np.clip([each.opacity for each in sprites], 0, 1),
        "on_lens": [each.on_lens for each in sprites],
        "towards_centre": [each.towards_centre for each in sprites],
        "tinted": [each.tinted for each in sprites],
        "gone_at": [each.fade[0] * scale for each in sprites],
        "brightest_at": [each.fade[1] * scale for each in sprites],
        "far_fade": [each.far_fade * scale for each in sprites],
        "layer": np.arange(len(sprites)),
    }


def set_attribute(data: bpy.types.Mesh, name: str, kind: str, values: Any) -> None:
    numbers = finite(np.asarray(values, np.float64)).astype(np.float32).ravel()
    attribute = data.attributes.get(name) or data.attributes.new(name, kind, "POINT")
    attribute.data.foreach_set("value" if kind == "FLOAT" else "vector", numbers)


def _materials(textures: list[str], record: Any, images: Images) -> list[Material]:
    """The sprites of one file share a material for each texture."""
    known = {
        each[_TEXTURE]: each
        for each in bpy.data.materials
        if _TEXTURE in each and each.oldbones.source == record
    }
    for texture in textures:
        if texture not in known:
            known[texture] = _material(texture, record, images)
    return [known[texture] for texture in textures]


def _material(texture: str, record: Any, images: Images) -> Material:
    material = images.transaction.made(new_node_material(shown_name(texture, "Sprite")))
    material[_TEXTURE], material.oldbones.source = texture, record
    material.surface_render_method = "BLENDED"
    image = images.get(texture)
    if texture in images.missing:
        picture = _stand_in()
        image.pack(data=picture, data_len=len(picture))
    _wire_added_light(material.node_tree, image)
    return material


def _wire_added_light(tree: Any, image: bpy.types.Image) -> None:
    tree.nodes.clear()
    nodes = NodeWriter(tree)
    picture = nodes.add("ShaderNodeTexImage", image=image, extension="EXTEND").outputs
    opacity, tinted = (
        nodes.add("ShaderNodeAttribute", attribute_name=name).outputs[2]
        for name in (OPACITY, "tinted")
    )
    light = nodes.add("ShaderNodeObjectInfo").outputs["Color"]
    colour = nodes.output(
        "ShaderNodeMix", tinted, picture["Color"], light, data_type="RGBA", blend_type="MULTIPLY"
    )
    glow = nodes.output("ShaderNodeEmission", colour, nodes.product(picture["Alpha"], opacity))
    added = nodes.output("ShaderNodeAddShader", glow, nodes.output("ShaderNodeBsdfTransparent"))
    nodes.add("ShaderNodeOutputMaterial", added)
    nodes.finish()


def _stand_in() -> bytes:
    """A soft spot, in a faint ring that shows its size."""
    axis = np.linspace(-1, 1, _STAND_IN_SIDE)
    radius = np.hypot(axis[:, None], axis)
    spot = np.clip(1 - radius, 0, 1) ** 3
    ring = 0.08 * np.clip(1 - np.abs(radius - 0.9) / 0.08, 0, 1)
    pixels = np.full((*radius.shape, 4), 255, np.uint8)
    pixels[..., 3] = np.round(255 * (spot + ring))
    return dds_of_pixels(pixels)


def allow_transparent_layers(count: int, transaction: Transaction) -> None:
    """Cycles draws black where it has passed through too many."""
    if cycles := getattr(bpy.context.scene, "cycles", None):
        layers = max(cycles.transparent_max_bounces, count)
        transaction.set(cycles, "transparent_max_bounces", layers)


def ensure_camera(lights: list[Object], transaction: Transaction) -> None:
    """Sprites are seen only through a camera, so a scene without one is given one."""
    scene = bpy.context.scene
    if scene.camera is not None or not lights:
        return
    data = transaction.made(bpy.data.cameras.new("Camera"))
    camera = transaction.made(bpy.data.objects.new("Camera", data))
    scene.collection.objects.link(camera)
    transaction.set(scene, "camera", camera)
    allow_transparent_layers(_TRANSPARENT_LAYERS, transaction)
    bpy.context.view_layer.update()
    aim_camera(camera, lights)


def aim_camera(camera: Object, lights: list[Object]) -> None:
    """From the front, with the lights off centre, where reflections in the lens spread out."""
    places = np.array([light.matrix_world.translation for light in lights])
    distance = _VIEW_DISTANCE + 3 * float(np.ptp(places, axis=0).max())
    middle = Vector((places.min(axis=0) + places.max(axis=0)) / 2)
    view = Vector((0, 1, 0)).to_track_quat("-Z", "Y").to_matrix().to_4x4()
    view.translation = middle + Vector((0.15, -1, -0.08)) * distance
    camera.matrix_world = view
