"""A Scene as JSON and raw arrays, for keeping a baseline in a .blend.

Class and field names are part of the stored format. A field added later needs a default.
"""

import json
from dataclasses import MISSING, fields
from typing import Any

import numpy as np

from .animation import Animation, Curve, Marker, Target
from .material import Material, Texture
from .mesh import Mesh, Morph, Skin, Weld
from .tree import Node, Scene

_CLASSES = {
    cls.__name__: cls
    for cls in (Scene, Node, Mesh, Morph, Skin, Weld, Material, Texture, Animation, Curve, Marker)
}
_DEFAULTS = {cls: {field.name: field.default for field in fields(cls)} for cls in _CLASSES.values()}
_PLAIN = (str, int, float, bool, type(None))


def pack(scene: Scene) -> tuple[bytes, bytes]:
    """The JSON, in which every list starts with a tag, and the arrays that it points into."""
    arrays: list[bytes] = []
    size = 0
    meshes: dict[int, int] = {}

    def encode(value: Any) -> Any:
        nonlocal size
        kind = type(value)
        if kind in _PLAIN:
            return value
        if kind is np.ndarray:
            start, padding = size, -value.nbytes % 8
            arrays.extend((value.tobytes(), bytes(padding)))
            size += value.nbytes + padding
            return ["array", value.dtype.str, start, value.shape]
        if kind is dict:
            return ["dict", *(encode(part) for item in value.items() for part in item)]
        if kind in (list, tuple, Target):
            return [kind.__name__, *map(encode, value)]
        if kind is Mesh:
            if id(value) in meshes:
                return ["same mesh", meshes[id(value)]]
            meshes[id(value)] = len(meshes)
        parts = {}
        for name, default in _DEFAULTS[kind].items():
            part = getattr(value, name)
            if default is MISSING or type(part) is not type(default) or part != default:
                parts[name] = encode(part)
        return [kind.__name__, parts]

    return json.dumps(encode(scene), separators=(",", ":")).encode(), b"".join(arrays)


def unpack(text: bytes, arrays: bytes) -> Scene:
    meshes: list[Mesh] = []

    def decode(value: Any) -> Any:
        if type(value) is not list:
            return value
        tag = value[0]
        if tag == "array":
            return np.ndarray(value[3], value[1], arrays, value[2])
        if tag == "same mesh":
            return meshes[value[1]]
        if tag in _CLASSES:
            made = _CLASSES[tag](**{name: decode(part) for name, part in value[1].items()})
            if isinstance(made, Mesh):
                meshes.append(made)
            return made
        parts = [decode(part) for part in value[1:]]
        if tag == "dict":
            return dict(zip(parts[::2], parts[1::2], strict=True))
        return Target(*parts) if tag == "Target" else tuple(parts) if tag == "tuple" else parts

    scene: Scene = decode(json.loads(text))
    return scene
