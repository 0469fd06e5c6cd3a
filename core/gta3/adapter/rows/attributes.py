"""A model's attributes, between properties and the rows of an A3D or IDE."""

from collections.abc import Mapping
from typing import Any

from ....scene.properties import Property
from ... import properties as declared
from ...codecs.a3d.fields import View
from ...codecs.ide import Definition
from .rounding import rounded

Values = Mapping[str, Any]

_FLAG_ROWS = (
    "Normal cull",
    "Do not fade",
    "Draw last",
    "Additive",
    "Is Subway",
    "Ignore Lighting",
    "No Zbuffer write",
)
OBJECT_ROWS = {
    "Is time object": declared.TIMED,
    "Time on": declared.TIME_ON,
    "Time off": declared.TIME_OFF,
    "LOD distance": declared.DISTANCE,
    "TXD": declared.TXD,
    **dict(zip(_FLAG_ROWS, declared.FLAGS, strict=True)),
}
SHAPE_ROWS = {"Surface Type": declared.SURFACE, "Piece Type": declared.PIECE}
_DISTANCES = (declared.DISTANCE, *declared.FURTHER_DISTANCES)
NAMED_BITS = (1 << len(declared.FLAGS)) - 1


def read_rows(attributes: Values, rows: Mapping[str, Property]) -> dict[str, Any]:
    """From attributes by their names in lower case. Text where a number belongs is left out."""
    values = {}
    for name, each in rows.items():
        value = attributes.get(name.lower(), each.default)
        if value != each.default and (isinstance(each.default, str) or not isinstance(value, str)):
            values[each.key] = type(each.default)(value)
    return values


def write_rows(part: View, rows: Mapping[str, Property], old: Values, new: Values) -> None:
    for name, each in rows.items():
        if (value := each.of(new)) != each.of(old):
            part.attributes[name] = float(rounded(value)) if isinstance(value, float) else value


def read_definition(definition: Definition) -> dict[str, Any]:
    values: dict[str, Any] = {declared.ID.key: definition.id, declared.TXD.key: definition.txd}
    values |= {each.key: far for each, far in zip(_DISTANCES, definition.distances, strict=False)}
    for bit, each in enumerate(declared.FLAGS):
        if definition.flags >> bit & 1:
            values[each.key] = True
    if other := definition.flags & ~NAMED_BITS:
        values[declared.OTHER_FLAGS.key] = other
    if definition.hours:
        values[declared.TIMED.key] = True
        values[declared.TIME_ON.key], values[declared.TIME_OFF.key] = definition.hours
    return values


def flags_of(values: Values) -> int:
    named = sum(each.of(values) << bit for bit, each in enumerate(declared.FLAGS))
    return named | declared.OTHER_FLAGS.of(values) & ~NAMED_BITS


def hours_of(values: Values) -> tuple[int, int] | None:
    hours = declared.TIME_ON.of(values), declared.TIME_OFF.of(values)
    return hours if declared.TIMED.of(values) else None


def distances_of(values: Values, old: tuple[float, ...]) -> tuple[float, ...]:
    distances = [each.of(values) for each in _DISTANCES]
    if distances == [*old, 0, 0][: len(distances)]:
        return old
    used = [distances[0], *filter(None, distances[1:])]
    return tuple(far if far in old else float(rounded(far)) for far in used)
