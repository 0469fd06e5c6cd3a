"""The games' declared properties as Blender properties, and their values in both directions."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from bpy import props
from bpy.types import PropertyGroup

from ...core.formats import GAMES
from ...core.scene.properties import Property
from .names import storable

_INT_RANGE = (-(2**31), 2**31 - 1)
_FLOAT_LIMIT = 3e38


@cache
def declared(owner: str) -> dict[str, Property]:
    return {
        each.key: each
        for game in GAMES.values()
        for section in game.sections
        if section.owner == owner
        for each in section.properties
    }


def annotations(properties: Iterable[Property], row_classes: list[type]) -> dict[str, Any]:
    """Annotations for a Blender class. The classes that tables need join `row_classes`."""
    return dict(item for each in properties for item in _definitions(each, row_classes))


def choice_key(declaration: Property) -> str:
    """The menu that shows a property with choices. The value itself is stored under its key."""
    return f"{declaration.key}_choice"


def row_key(declaration: Property) -> str:
    """The index of a table's active row."""
    return f"{declaration.key}_row"


def _definitions(each: Property, row_classes: list[type]) -> Iterator[tuple[str, Any]]:
    text = {"name": each.label, "description": each.description}
    if each.columns:
        columns = {"id": props.IntProperty(), **annotations(each.columns, row_classes)}
        row = type(f"OLDBONES_{each.key}", (PropertyGroup,), {"__annotations__": columns})
        row_classes.append(row)
        yield each.key, props.CollectionProperty(type=row, **text)
        yield row_key(each), props.IntProperty(name="Row", options=set())
        return
    settings: dict[str, Any] = {"default": each.default, "options": set(), **text}
    if each.limits:
        settings["soft_min"], settings["soft_max"] = each.limits
    if each.subtype != "NONE":
        settings["subtype"] = each.subtype
    if isinstance(each.default, tuple):
        yield each.key, props.FloatVectorProperty(size=len(each.default), **settings)
    else:
        scalar = {
            bool: props.BoolProperty,
            int: props.IntProperty,
            float: props.FloatProperty,
            str: props.StringProperty,
        }
        yield each.key, scalar[type(each.default)](**settings)
    if each.choices:
        yield choice_key(each), _menu(each)


def _menu(each: Property) -> Any:
    values = list(each.choices)
    items = [(str(value), label, "") for value, label in each.choices.items()]
    items.append(("OTHER", "Other", "A value that has no name"))

    def get(group: Any) -> int:
        value = getattr(group, each.key)
        return values.index(value) if value in values else len(values)

    def put(group: Any, index: int) -> None:
        if index < len(values):
            setattr(group, each.key, values[index])

    return props.EnumProperty(
        name=each.label, description=each.description, items=items, get=get, set=put, options=set()
    )


def write_values(group: Any, values: Mapping[str, Any], known: Mapping[str, Property]) -> None:
    for key, value in values.items():
        each = known[key]
        if each.columns:
            columns = {column.key: column for column in each.columns}
            getattr(group, key).clear()
            for cells in value:
                row = getattr(group, key).add()
                row.id = cells.get("id", 0)
                write_values(row, {k: cell for k, cell in cells.items() if k != "id"}, columns)
        elif value != each.default:
            setattr(group, key, _fitted(value, each.default))


def _fitted(value: Any, default: Any) -> Any:
    kind = type(default)
    if kind is tuple:
        return [_fitted(part, 0.0) for part in value]
    if kind is float:
        return value if abs(value) < _FLOAT_LIMIT else 0.0
    return storable(value) if kind is str else kind(min(max(value, _INT_RANGE[0]), _INT_RANGE[1]))


def read_values(group: Any, known: Mapping[str, Property]) -> dict[str, Any]:
    """The values that differ from their defaults."""
    values = {}
    for key in filter(known.__contains__, group.keys()):
        each = known[key]
        if (value := _value(group, each)) != each.default:
            values[key] = value
    return values


def _value(group: Any, each: Property) -> Any:
    value, default = getattr(group, each.key), each.default
    kind = type(default)
    if kind is tuple:
        return value[:]
    if kind is float:
        return default if abs(value - default) <= 1e-7 * abs(default) else value
    if each.columns:
        return [
            {column.key: _value(row, column) for column in each.columns}
            | ({"id": row.id} if row.id else {})
            for row in value
        ]
    return value
