"""Reads the baselines of stored version 1: a tree of JSON in which every list starts with a tag."""

import json
from typing import Any

import numpy as np

from .animation import Target
from .mesh import Mesh
from .storage import PARTS
from .tree import Scene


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
        if tag in PARTS:
            part = PARTS[tag](**{name: decode(each) for name, each in value[1].items()})
            if isinstance(part, Mesh):
                meshes.append(part)
            return part
        parts = [decode(each) for each in value[1:]]
        if tag == "dict":
            return dict(zip(parts[::2], parts[1::2], strict=True))
        return Target(*parts) if tag == "Target" else tuple(parts) if tag == "tuple" else parts

    scene: Scene = decode(json.loads(text))
    return scene
