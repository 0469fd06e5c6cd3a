"""The neutral model between the games' files and Blender: Z up, right-handed, in file units."""

from .animation import Animation, Channel, Curve, Marker, MaterialTarget, Target
from .arrays import Floats, Ints
from .material import AlphaMode, Material, Texture
from .mesh import Mesh, Morph, Skin
from .tree import Node, NodeKind, Scene

__all__ = [
    "AlphaMode",
    "Animation",
    "Channel",
    "Curve",
    "Floats",
    "Ints",
    "Marker",
    "Material",
    "MaterialTarget",
    "Mesh",
    "Morph",
    "Node",
    "NodeKind",
    "Scene",
    "Skin",
    "Target",
    "Texture",
]
