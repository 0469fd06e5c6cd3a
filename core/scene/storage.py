"""A Scene as JSON and raw arrays, for keeping a baseline in a .blend.

Values that stand in the same place, such as the names of all nodes, are stored as one column, so
that most of them are handled in bulk.

Class and field names are part of the stored format. A field added later goes last, with a default.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import accumulate, chain, islice, pairwise
from math import prod
from operator import attrgetter
from typing import Any

import numpy as np

from .animation import Animation, Curve, Marker, MaterialTarget, Target
from .material import Material, Texture
from .mesh import Mesh, Morph, Skin, Weld
from .tree import Node, Scene

Column = list[Any]
"""A tag, and what is needed to restore values of that kind."""

PARTS = {
    cls.__name__: cls
    for cls in (Scene, Node, Mesh, Morph, Skin, Weld, Material, Texture, Animation, Curve, Marker)
}
_FIELDS = {cls: [each.name for each in fields(cls)] for cls in PARTS.values()}
_PLAIN = {str, int, float, bool, type(None)}
_FEW_FLOATS = 16
_SEQUENCES: dict[str, Any] = {"list": list, "tuple": tuple}
_SEQUENCES |= {cls.__name__: cls._make for cls in (Target, MaterialTarget)}


def pack(scene: Scene) -> tuple[bytes, bytes]:
    """The JSON, and the arrays that it points into."""
    packer = _Packer()
    text = json.dumps(packer.column([scene]), separators=(",", ":"))
    return text.encode(), b"".join(packer.pieces)


def unpack(text: bytes, arrays: bytes) -> Scene:
    scene: Scene = _values(json.loads(text), arrays)[0]
    return scene


class _Packer:
    def __init__(self) -> None:
        self.pieces: list[Any] = []
        self.size = 0

    def column(self, values: Sequence[Any]) -> Column:
        kinds = set(map(type, values))
        if kinds == {float} and len(values) > _FEW_FLOATS:
            return ["floats", self.arrays([np.array(values)])]
        if kinds <= _PLAIN:
            # Most fields have their default in every part.
            if len(kinds) == 1 and float not in kinds and values.count(values[0]) == len(values):
                return ["same", len(values), values[0]]
            return ["plain", values]
        if len(kinds) > 1:
            return self.mixed(values, map(type, values))
        kind = kinds.pop()
        if kind in (Mesh, np.ndarray):
            distinct = dict(zip(map(id, values), values, strict=True))
            if len(distinct) < len(values):
                return ["shared", _numbered(map(id, values)), self.column([*distinct.values()])]
        if kind is np.ndarray:
            return self.arrays(values)
        if kind in _FIELDS:
            rows = map(attrgetter(*_FIELDS[kind]), values)
            columns = map(self.column, zip(*rows, strict=True))
            return [kind.__name__, dict(zip(_FIELDS[kind], columns, strict=True))]
        members = [values, map(dict.values, values)] if kind is dict else [values]
        inner = [self.column([*chain.from_iterable(each)]) for each in members]
        return [kind.__name__, [*map(len, values)], *inner]

    def mixed(self, values: Sequence[Any], kinds: Iterable[Any]) -> Column:
        """A column for each kind, and the one to which each value went."""
        choices = _numbered(kinds)
        groups: list[list[Any]] = [[] for _ in range(max(choices) + 1)]
        for choice, value in zip(choices, values, strict=True):
            groups[choice].append(value)
        return ["mixed", choices, *map(self.column, groups)]

    def arrays(self, values: Sequence[Any]) -> Column:
        layouts = [(each.dtype, each.shape[1:]) for each in values]
        if layouts.count(layouts[0]) < len(layouts):
            return self.mixed(values, layouts)
        (dtype, row), lengths, start = layouts[0], [*map(len, values)], self.size
        size = sum(lengths) * prod(row) * dtype.itemsize
        self.pieces += [*map(np.ascontiguousarray, values), bytes(-size % 8)]
        self.size += size + -size % 8
        return ["array", lengths, dtype.str, row, start]


def _numbered(keys: Iterable[Any]) -> list[int]:
    """Equal keys get the same number, in the order in which they first appear."""
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _values(column: Column, arrays: bytes) -> list[Any]:
    tag, head, *rest = column
    if tag == "plain":
        return head
    if tag == "same":
        return rest * head
    if tag == "floats":
        return _values(head, arrays)[0].tolist()
    if tag == "array":
        dtype, row, start = rest
        table: Any = np.ndarray((sum(head), *row), dtype, arrays, start)
        return [table[first:end] for first, end in pairwise(accumulate(head, initial=0))]
    if tag in PARTS:
        return list(map(PARTS[tag], *[_values(each, arrays) for each in head.values()]))
    inner = [_values(each, arrays) for each in rest]
    if tag == "shared":
        return [inner[0][index] for index in head]
    if tag == "mixed":
        groups = [iter(each) for each in inner]
        return [next(groups[choice]) for choice in head]
    make = dict if tag == "dict" else _SEQUENCES[tag]
    members = zip(*inner, strict=True) if tag == "dict" else iter(inner[0])
    return [make(islice(members, length)) for length in head]
