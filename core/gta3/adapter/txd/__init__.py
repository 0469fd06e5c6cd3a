"""A TXD as a wall of pictures: an object and a material for each texture, under its name."""

from dataclasses import replace
from math import ceil, sqrt

import numpy as np

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....scene import Material, Node, Scene, Texture
from ....scene.slots import swatch
from ....scene.transforms import affine
from ....text import code_page
from ...codecs import txd
from ...codecs.txd_pixels import repainted
from .writing import DictionaryWriter, has_new_pixels, pixels_for, used_materials

_PITCH = 1.1


def to_scene(document: txd.Document, context: Context) -> Scene:
    scene = Scene(context.path.stem)
    columns = ceil(sqrt(len(document.textures)))
    for id, texture in enumerate(document.textures, 1):
        raster, name = texture.raster, texture.name
        material = scene.materials[id] = Material(id, name, two_sided=True)
        material.alpha_mode = "BLEND" if raster.has_alpha else "OPAQUE"
        material.textures = {"base": Texture(name)} if name else {}
        mesh, size = swatch([id]), np.array([raster.width, 1, raster.height]).clip(1)
        mesh.positions = (mesh.positions * size / size.max()).astype(np.float32)
        row, column = divmod(id - 1, columns)
        place = affine(np.eye(3), np.array([column, 0, -row]) * _PITCH)
        scene.add(Node(id, name, "mesh", matrix=place, mesh=mesh))
    return scene


def apply(changes: Changes, document: txd.Document | None, context: Context) -> txd.Document:
    materials = used_materials(changes.after)
    own = {each.id: each for each in materials if each.id in changes.before.materials}
    old = document or txd.Document()
    kept = [_edited(each, own[id], changes) for id, each in enumerate(old.textures, 1) if id in own]
    writer = DictionaryWriter(old.holding(kept), context)
    writer.add((each for each in materials if each.id not in own), writer.held)
    result = writer.result()
    if document is None and not result.textures:
        raise FormatError("no material has an image for the TXD. Connect one to a Base Color")
    return result


def _edited(texture: txd.Texture, material: Material, changes: Changes) -> txd.Texture:
    """Another image in its material replaces a texture's pixels. Renaming either renames it."""
    before, base = changes.before.materials[material.id], material.textures.get("base")
    is_other = base and code_page.lower(base.name) != code_page.lower(texture.name)
    if base and base.pixels and (has_new_pixels(base) or is_other):
        # An opaque texture's material hides the alpha of the image that replaces it.
        shows_alpha = material.alpha_mode != "OPAQUE" or bool(is_other)
        texture = repainted(texture, pixels_for(base, shows_alpha))
    node = changes.after.nodes.get(material.id)
    names = (material.name, node.name if node else before.name)
    name = next((each for each in names if each != before.name), None)
    return texture if name is None else replace(texture, raster=replace(texture.raster, name=name))
