"""What differs between two materials, and between two sets of a game's typed properties."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from ..formats import GAMES
from ..game import Property
from ..scene import Material
from .change import Change, Changes, evidence_of, quoted, value_change

_SETTINGS = ("colour", "emission", "opacity", "alpha_mode", "alpha_threshold", "two_sided")


def look(material: Material) -> str:
    """Equal for materials that differ in no more than their names."""
    settings = [getattr(material, name) for name in _SETTINGS]
    return repr((settings, material.textures, material.properties))


def material_changes(place: str, old: Material, new: Material) -> Changes:
    yield from value_change(place, "renamed", old.name, new.name)
    for name in _SETTINGS:
        yield from value_change(
            place, name.replace("_", " "), getattr(old, name), getattr(new, name)
        )
    for role in old.textures | new.textures:
        what = f"{role} texture"
        if role not in new.textures:
            yield Change(place, f"{what} {quoted(old.textures[role].name)} removed")
        elif role not in old.textures:
            yield Change(place, f"{what} {quoted(new.textures[role].name)} added")
        else:
            before, after = old.textures[role], new.textures[role]
            yield from value_change(place, what, before.name, after.name)
            yield from value_change(place, f"{what}'s UV set", before.uv_set + 1, after.uv_set + 1)
            yield from value_change(place, f"{what}'s tiling", before.tiling, after.tiling)
            yield from value_change(place, f"{what}'s repeat", before.repeats, after.repeats)
    yield from property_changes(place, old.properties, new.properties)


@cache
def _declared() -> dict[str, Property]:
    sections = (section for game in GAMES.values() for section in game.sections)
    return {each.key: each for section in sections for each in section.properties}


def property_changes(place: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Changes:
    for key in {**old, **new}:
        declared = _declared().get(key) or Property(key, key, None, "")
        yield from _property(place, declared.label, declared, old, new)


def _property(
    place: str, what: str, declared: Property, old: Mapping[str, Any], new: Mapping[str, Any]
) -> Changes:
    before, after = declared.of(old), declared.of(new)
    if declared.columns:
        yield from value_change(place, f"rows of {what}", len(before), len(after))
        if len(before) == len(after):
            for number, rows in enumerate(zip(before, after, strict=True), 1):
                for column in declared.columns:
                    yield from _property(place, f"{what} {number}, {column.label}", column, *rows)
    elif declared.choices and before != after:
        names = [declared.choices.get(value, value) for value in (before, after)]
        yield Change(place, f"{what} from {names[0]} to {names[1]}", evidence_of(before, after))
    else:
        yield from value_change(place, what, before, after)
