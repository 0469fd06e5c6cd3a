"""A TEX as an upright plane that shows it."""

import numpy as np

from ...changes import Changes
from ...context import Context
from ...errors import FormatError
from ...scene import Material, Mesh, Node, Scene, Texture
from ..codecs.tex import Document
from ..texture_names import game_name

_ID = 1
_LONGER_SIDE = 100.0
_CORNERS = np.array([(-0.5, 0, 0), (0.5, 0, 0), (0.5, 0, 1), (-0.5, 0, 1)])
_UVS = np.array([(0.0, 1.0), (1.0, 1.0), (1.0, 0.0), (0.0, 0.0)])
_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)])
_OPAQUE_FORMATS = ("B8G8R8", "R8G8B8", "R5G6B5", "DXT1")
_THE_WAY = "Save the image as a TGA under _work/Data/Textures, and the game compiles it"


def to_scene(document: Document, context: Context) -> Scene:
    scene = Scene(context.path.stem)
    material = scene.materials[_ID] = Material(_ID, scene.name, two_sided=True)
    material.alpha_mode = "OPAQUE" if document.format in _OPAQUE_FORMATS else "BLEND"
    material.textures["base"] = Texture(game_name(context.path.name))
    size = np.array([document.width, 0, document.height])
    positions = _CORNERS * size * _LONGER_SIDE / size.max()
    mesh = Mesh(positions, _TRIANGLES, uvs=[_UVS[_TRIANGLES.ravel()]], materials=[_ID])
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
