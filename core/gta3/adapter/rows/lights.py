"""A light of an IDE's `2dfx` section, between its row and a node.

The columns are id, position, colour, a number that stays, the type, two textures, the distance,
the range and then `LIGHT_LOOKS`.
"""

from typing import Any

import numpy as np

from ....report import Report
from ....scene import Floats, Node
from ....scene.colours import to_linear, to_srgb
from ....scene.transforms import IDENTITY
from ...codecs.plain_rows import spelled, values_of
from ...properties import LIGHT_DISTANCE, LIGHT_LOOKS, LIGHT_TEXTURES
from .names import for_a3d
from .rounding import settled

_NEW_ROW = '0, 0, 0, 0, 255, 255, 255, 200, 0, "", "", 100, 0, 1, 0, 40, 1, 0, 0, 0'
_KINDS = list(map(type, values_of(_NEW_ROW)))
_POSITION, _COLOUR, _TYPE, _RANGE = slice(1, 4), slice(4, 7), 8, 12
_TEXTURES = dict(enumerate(LIGHT_TEXTURES, 9))
_NUMBERS = {11: LIGHT_DISTANCE, **dict(enumerate(LIGHT_LOOKS, 13))}


def is_light(row: str) -> bool:
    """The section also holds particles, and places that draw people."""
    values = values_of(row)
    return list(map(type, values)) == _KINDS and values[_TYPE] == 0


def read_light(row: str, name: str) -> Node:
    values: tuple[Any, ...] = values_of(row)
    properties = {each.key: values[at].strip('"') for at, each in _TEXTURES.items()}
    properties |= {each.key: type(each.default)(values[at]) for at, each in _NUMBERS.items()}
    matrix = IDENTITY.copy()
    matrix[:3, 3] = values[_POSITION]
    colour = tuple(to_linear(np.clip(values[_COLOUR], 0, 255) / 255).tolist())
    return Node(
        0, name, "light", matrix=matrix, radius=values[_RANGE], properties=properties, colour=colour
    )


def light_row(id: int, light: Node, matrix: Floats, old: str | None, report: Report) -> str:
    """What the light has in common with the `old` row keeps its spelling."""
    row = old or _NEW_ROW
    was = read_light(row, "")
    values: list[Any] = [id, *values_of(row)[1:]]
    values[_POSITION] = settled(values[_POSITION], matrix[:3, 3]).tolist()
    values[_RANGE] = float(settled(was.radius, light.radius, decimals=3))
    if light.colour != was.colour:
        values[_COLOUR] = [
            round(255 * each) for each in to_srgb(np.clip(light.colour, 0, 1)).tolist()
        ]
    for at, each in (_TEXTURES | _NUMBERS).items():
        if (value := each.of(light.properties)) == each.of(was.properties) and old:
            continue
        if isinstance(value, str):
            values[at] = f'"{for_a3d(value, report)}"'
        else:
            values[at] = float(settled(values[at], value))
    return spelled(values, row)
