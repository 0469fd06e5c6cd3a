"""What differs between two sets of a game's typed properties."""

from collections.abc import Mapping
from typing import Any

from ..scene.properties import Property
from .change import Change, Changes, evidence_of, value_change


def property_changes(
    place: str, old: Mapping[str, Any], new: Mapping[str, Any], known: Mapping[str, Property]
) -> Changes:
    for key in {**old, **new}:
        declared = known.get(key) or Property(key, key, None, "")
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
