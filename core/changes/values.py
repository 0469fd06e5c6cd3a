"""The rule for every value: if it still equals the baseline's, it is the file's own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..scene import Floats

Value = TypeVar("Value")

FLOAT32_NOISE = 4 * float(np.finfo(np.float32).eps)


def merged(original: Value, baseline: Value, current: Value) -> Value:
    return original if current == baseline else current


def merged_numbers(original: Floats, baseline: Floats, current: Floats, noise: Any = 0) -> Floats:
    changed = np.abs(current - baseline) > noise
    return np.where(changed, current, original) if changed.any() else original


def merged_properties(
    original: dict[str, Any], baseline: Mapping[str, Any], current: Mapping[str, Any]
) -> dict[str, Any]:
    if current == baseline:
        return original
    result = dict(original)
    for key in [*baseline, *current]:
        if key not in current:
            result.pop(key, None)
        elif isinstance(current[key], list) and current[key] != baseline.get(key):
            result[key] = _merged_rows(original.get(key, []), baseline.get(key, []), current[key])
        elif current[key] != baseline.get(key):
            result[key] = current[key]
    return result


def _merged_rows(original: list[Any], baseline: list[Any], current: list[Any]) -> list[Any]:
    """Rows of a table carry an `id`, so that they keep their values when reordered."""
    known = {old.get("id"): (own, old) for own, old in zip(original, baseline, strict=False)}
    known.pop(None, None)
    # What an earlier release did not show cannot have been deleted.
    return original[len(baseline) :] + [
        merged_properties(*known[row["id"]], row) if row.get("id") in known else row
        for row in current
    ]


def updated(part: Value, **values: Any) -> Value:
    """The part itself if it has these values already, so that `is` tells what was edited."""
    for name, value in values.items():
        old = getattr(part, name)
        if old is not value and not _same(old, value):
            return replace(part, **values)  # type: ignore[type-var]
    return part


def _same(old: Any, new: Any) -> bool:
    return old is new or (isinstance(new, int | float | str) and old == new)


def kept_list(original: list[Value], edited: list[Value]) -> list[Value]:
    same = len(original) == len(edited) and all(map(_same, original, edited))
    return original if same else edited


def kept_dict(original: dict[Any, Value], edited: dict[Any, Value]) -> dict[Any, Value]:
    same = original.keys() == edited.keys() and all(edited[key] is original[key] for key in edited)
    return original if same else edited
