"""A TEX as an upright plane that shows it."""

import numpy as np

from ...changes import Changes
from ...context import Context
from ...errors import FormatError
from ...scene import Material, Node, Scene, Texture
from ...scene.slots import swatch
from ..codecs.tex import Document
from ..texture_names import game_name

_ID = 1
_LONGER_SIDE = 100.0
_OPAQUE_FORMATS = ("B8G8R8", "R8G8B8", "R5G6B5", "DXT1")
_THE_WAY = "Save the image as a TGA under _work/Data/Textures, and the game compiles it"


def to_scene(document: Document, context: Context) -> Scene:
    scene = Scene(context.path.stem)
    material = scene.materials[_ID] = Material(_ID, scene.name, two_sided=True)
    material.alpha_mode = "OPAQUE" if document.format in _OPAQUE_FORMATS else "BLEND"
    material.textures["base"] = Texture(game_name(context.path.name))
    mesh, size = swatch([_ID]), np.array([document.width, 0, document.height])
    mesh.positions = (mesh.positions - (0.5, 0, 0)) * size * _LONGER_SIDE / size.max()
    scene.add(Node(_ID, scene.name, "mesh", mesh=mesh))
    return scene


def apply(changes: Changes, document: Document | None, context: Context) -> Document:
    if document is None:
        raise FormatError(f"only the game's compiler makes a new TEX. {_THE_WAY}")
    own = changes.before.materials[_ID].textures["base"]
    meshes = (node.mesh for node in changes.after.nodes.values() if node.mesh)
    shown = (changes.after.materials[id] for mesh in meshes for id in mesh.materials if id)
    textures = [material.textures.get("base") for material in shown]
    if not all(each and each.name == own.name and not each.repainted for each in textures):
        raise FormatError(f"the plane no longer shows one image that could be compiled. {_THE_WAY}")
    return document
