"""A Scene as JSON and raw arrays, for keeping a baseline in a .blend.

Class and field names are part of the stored format. A field added later needs a default.
"""

import json
from dataclasses import MISSING, fields
from itertools import chain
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
_DEFAULTS = {
    cls: {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(cls)
    }
    for cls in _CLASSES.values()
}
_PLAIN = {str, int, float, bool, type(None)}


def pack(scene: Scene) -> tuple[bytes, bytes]:
    """The JSON, in which every list starts with a tag, and the arrays that it points into."""
    packer = _Packer()
    text = json.dumps(packer.encode(scene), separators=(",", ":"), check_circular=False)
    return text.encode(), b"".join(packer.arrays)


def unpack(text: bytes, arrays: bytes) -> Scene:
    scene: Scene = _Unpacker(arrays).decode(json.loads(text))
    return scene


class _Packer:
    def __init__(self) -> None:
        self.arrays: list[Any] = []
        self.size = 0
        self.meshes: dict[Mesh, int] = {}

    def encode(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind is np.ndarray:
            return self.array(value)
        if kind not in _DEFAULTS:
            parts = chain.from_iterable(value.items()) if kind is dict else value
            return [kind.__name__, *[p if type(p) in _PLAIN else self.encode(p) for p in parts]]
        if kind is Mesh:
            if value in self.meshes:
                return ["same mesh", self.meshes[value]]
            self.meshes[value] = len(self.meshes)
        return [kind.__name__, self.fields(value)]

    def fields(self, part: Any) -> dict[str, Any]:
        """Those that do not have their default."""
        stored = {}
        defaults = _DEFAULTS[type(part)]
        for name, value in vars(part).items():
            if value is not (default := defaults[name]):
                if type(value) in _PLAIN:
                    stored[name] = value
                elif type(default) not in (list, dict) or value:
                    stored[name] = self.encode(value)
        return stored

    def array(self, values: Any) -> list[Any]:
        start, size = self.size, values.nbytes
        self.arrays += (np.ascontiguousarray(values), bytes(-size % 8))
        self.size += size + -size % 8
        return ["array", values.dtype.str, start, values.shape]


class _Unpacker:
    def __init__(self, arrays: bytes) -> None:
        self.arrays = arrays
        self.meshes: list[Mesh] = []

    def decode(self, value: list[Any]) -> Any:
        tag = value[0]
        if tag == "array":
            return np.ndarray(value[3], value[1], self.arrays, value[2])
        if tag == "same mesh":
            return self.meshes[value[1]]
        if tag in _CLASSES:
            return self.part(_CLASSES[tag], value[1])
        parts = [self.decode(part) if type(part) is list else part for part in value[1:]]
        if tag == "dict":
            return dict(zip(parts[::2], parts[1::2], strict=True))
        return Target(*parts) if tag == "Target" else tuple(parts) if tag == "tuple" else parts

    def part(self, kind: type, stored: dict[str, Any]) -> Any:
        for name, value in stored.items():
            if type(value) is list:
                stored[name] = self.decode(value)
        made = kind(**stored)
        if kind is Mesh:
            self.meshes.append(made)
        return made
