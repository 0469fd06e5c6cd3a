"""One change in words, with the values by which it can be recognised at another level.

The Scene and the Document show the same edit twice. The Document's version is dropped only where
its old and new values are those of a change that the Scene has already put into words.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..scene import Floats

_ITEMS_SHOWN = 6
_TEXT_SHOWN = 120


class Evidence(NamedTuple):
    values: Hashable
    is_distinctive: bool = False
    """True where another change could hardly have the same values by chance."""


class Change(NamedTuple):
    place: str
    text: str
    evidence: tuple[Evidence, ...] = ()


Changes = Iterator[Change]


def unexplained(details: list[Change], visible: Iterable[Change]) -> list[Change]:
    known = Counter(each for change in visible for each in set(change.evidence))
    claims = Counter(each for change in details for each in change.evidence)

    def is_explained(evidence: Evidence) -> bool:
        return known[evidence] >= (1 if evidence.is_distinctive else claims[evidence])

    return [change for change in details if not any(map(is_explained, change.evidence))]


def evidence_of(old: Any, new: Any) -> tuple[Evidence, ...]:
    """For texts, the two. For numbers, the pairs that differ, whatever their axes and order."""
    if isinstance(old, str) and isinstance(new, str):
        return (Evidence((old, new)),)
    before, after = (np.asarray(values, np.float32).ravel() for values in (old, new))
    differ = before != after
    pairs = np.abs(np.column_stack([before[differ], after[differ]]))
    # Switches go between 0 and 1 too often to tell one from another.
    if ((pairs == 0) | (pairs == 1)).all():
        return ()
    is_odd = np.abs(pairs * 100 - np.round(pairs * 100)) > 0.01
    return (Evidence(np.unique(pairs.view(np.uint64)).tobytes(), bool(is_odd.any())),)


def changed_rows(old: Floats, new: Floats) -> Any:
    """Their indices. NaN equals NaN."""
    differ = (old != new) & ((old == old) | (new == new))
    return np.flatnonzero(differ.any(axis=tuple(range(1, differ.ndim))))


def distances(old: Floats, new: Floats) -> Floats:
    apart = np.asarray(old, np.float64) - new
    return np.sqrt((apart * apart).sum(axis=tuple(range(1, apart.ndim))))


def from_to(old: Any, new: Any, unit: str = "") -> str:
    """With as many digits as it takes to tell the two apart."""
    if isinstance(old, str) and isinstance(new, str) and max(len(old), len(new)) > _TEXT_SHOWN:
        differing = (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
        start = next(differing, min(len(old), len(new))) - _TEXT_SHOWN // 4
        old, new = (f"...{text[start:]}" if start > 0 else text for text in (old, new))
    for digits in (3, 6, 9):
        before, after = spelled(old, digits), spelled(new, digits)
        if before != after:
            break
    return f"from {before}{unit} to {after}{unit}"


def spelled(value: Any, digits: int = 3) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e9 else f"{value:.{digits}g}"
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, bytes):
        return f"{len(value):,} bytes"
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, Sequence):
        items = [spelled(item, digits) for item in value[:_ITEMS_SHOWN]]
        return f"({', '.join(items + ['...'] * (len(value) > _ITEMS_SHOWN))})"
    return "none" if value is None else str(value)


def quoted(text: str) -> str:
    return f'"{printable(text)}"'


def printable(text: str) -> str:
    kept = "".join(letter if letter.isprintable() else " " for letter in text[:_TEXT_SHOWN])
    return kept + "..." * (len(text) > _TEXT_SHOWN)


def value_change(place: str, what: str, old: Any, new: Any, unit: str = "") -> Changes:
    """A text, a number or a tuple of numbers, if it differs."""
    if old == new or repr(old) == repr(new):
        return
    try:
        evidence = evidence_of(old, new) if np.shape(old) == np.shape(new) else ()
    except (TypeError, ValueError, OverflowError):
        evidence = ()  # Not numbers.
    yield Change(place, f"{what} {from_to(old, new, unit)}".lstrip(), evidence)
