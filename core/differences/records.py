"""Two binary Documents, compared field by field in the file's own terms."""

import dataclasses
import struct
from functools import cache
from typing import Any

import numpy as np

from ..binary import Count, Stated, stored_fields
from ..binary.compiler import Unusual
from ..report import counted
from .change import (
    Change,
    Changes,
    changed_rows,
    distances,
    evidence_of,
    from_to,
    quoted,
    value_change,
)
from .lines import line_changes
from .matching import Matching, match


def record_changes(place: str, old: Any, new: Any, what: str = "") -> Changes:
    """`what` is the way from the part at `place` to these two values."""
    if dataclasses.is_dataclass(old) and type(old) is type(new):
        cls: type = type(old)
        for name, is_count in _fields(cls):
            before, after = getattr(old, name), getattr(new, name)
            if not is_count or isinstance(before, Unusual) or isinstance(after, Unusual):
                label = f"{what} {name.replace('_', ' ')}".lstrip()
                yield from record_changes(place, before, after, label)
    elif isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        yield from _arrays(place, what, old, new)
    elif _is_matrix(old) and _is_matrix(new):
        yield from _arrays(place, what, np.array(old), np.array(new))
    elif isinstance(old, bytes) and isinstance(new, bytes):
        yield from byte_changes(place, what, old, new)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _lists(place, what, old, new)
    elif not (_is_plain(old) and _is_plain(new)):
        verb = "added" if old is None else "removed" if new is None else "replaced"
        yield Change(place, f"{what} {verb}")
    elif fingerprint(old) != fingerprint(new):
        changes = list(value_change(place, what, old, new))
        yield from changes or [Change(place, f"{what} is the same, but stored as other bytes")]


@cache
def _fields(cls: type) -> list[tuple[str, bool]]:
    """Each with whether it only counts another."""
    counts = {name for name, kind, _ in stored_fields(cls) if isinstance(kind, Count | Stated)}
    return [(field.name, field.name in counts) for field in dataclasses.fields(cls)]


def _is_matrix(value: Any) -> bool:
    return type(value) is tuple and bool(value) and isinstance(value[0], tuple)


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, int | float | str | tuple)


def fingerprint(value: Any) -> Any:
    """Hashable, and equal only for what is stored as the same bytes."""
    if isinstance(value, float):
        return struct.pack("d", value)
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, list | tuple):
        return tuple(map(fingerprint, value))
    if dataclasses.is_dataclass(value):
        cls: type = type(value)
        return cls, *(fingerprint(getattr(value, name)) for name, _ in _fields(cls))
    if isinstance(value, str) and type(value) is not str:
        return value, *vars(value).values()
    return value


def _lists(place: str, what: str, old: list[Any], new: list[Any]) -> Changes:
    def name_of(item: Any) -> Any:
        return getattr(item, "name", None)

    if len(old) == len(new) and list(map(name_of, old)) == list(map(name_of, new)):
        matching = Matching(list(enumerate(range(len(old)))), [], [])
    else:
        matching = match(old, new, fingerprint, name_of, _nameless, _if_plain)
    if matching.is_reordered:
        yield Change(place, f"{what} in another order")
    pairs, removed, added = matching
    for before, after in pairs:
        if name_of(old[before]):
            inner = ", ".join(filter(None, (place, _label(what, old, before))))
            yield from record_changes(inner, old[before], new[after])
        else:
            label = what if len(old) == 1 else f"{what} {before}"
            yield from record_changes(place, old[before], new[after], label)
    yield from (Change(place, f"{_label(what, old, index)} removed") for index in removed)
    yield from (Change(place, f"{_label(what, new, index)} added") for index in added)


def _nameless(item: Any) -> Any:
    """What a renamed part still has."""
    if not (dataclasses.is_dataclass(item) and hasattr(item, "name")):
        return None
    cls: type = type(item)
    return tuple(fingerprint(getattr(item, name)) for name, _ in _fields(cls) if name != "name")


def _if_plain(item: Any) -> Any:
    """Parts that have no names are paired in their order."""
    return None if hasattr(item, "name") else type(item)


def _label(what: str, items: list[Any], index: int) -> str:
    item = items[index]
    if name := getattr(item, "name", ""):
        return f"{getattr(item, 'noun', '') or type(item).__name__.lower()} {quoted(name)}"
    text = item if isinstance(item, str) else getattr(item, "text", None)
    return f"{what} {index}" if text is None else f"{what} {quoted(text)}"


def _arrays(place: str, what: str, old: Any, new: Any) -> Changes:
    if old.shape != new.shape:
        if old.size or new.size:
            sizes = [a.shape if len(old) == len(new) else len(a) for a in (old, new)]
            yield from value_change(place, f"number of {what}", sizes[0], sizes[1])
    elif old.tobytes() == new.tobytes():
        return
    elif old.dtype.names:
        for name in dict.fromkeys(old.dtype.names + new.dtype.names):
            before, after = (
                rows[name] if name in rows.dtype.names else None for rows in (old, new)
            )
            yield from record_changes(place, before, after, f"{what} {name.replace('_', ' ')}")
    elif not len(rows := changed_rows(old, new)):
        yield Change(place, f"{what}: the same values, stored as other bytes")
    else:
        before, after = old[rows], new[rows]
        if len(rows) == 1 and before.size <= 4:
            text = f"row {rows[0]} {from_to(before[0], after[0])}"
        else:
            text = f"{len(rows):,} of {len(old):,} changed, first row {rows[0]}"
            if old.dtype.kind == "f":
                text += f", by at most {distances(before, after).max():.3g}"
        yield Change(place, f"{what}: {text}", evidence_of(before, after))


def byte_changes(place: str, what: str, old: bytes, new: bytes) -> Changes:
    if old == new:
        return
    if all(b"\n" in data and data.isascii() and b"\0" not in data for data in (old, new)):
        for change in line_changes(old, new):
            yield change._replace(place=", ".join(filter(None, (place, change.place))))
        return
    shared = min(len(old), len(new))
    differ = np.flatnonzero(np.frombuffer(old, "u1", shared) != np.frombuffer(new, "u1", shared))
    texts = [f"from {len(old):,} to {len(new):,} bytes"] if len(old) != len(new) else []
    if len(differ):
        texts.append(f"{counted(len(differ), 'byte')} changed, first at {differ[0]:,}")
    yield Change(place, f"{what}: {', '.join(texts)}")
