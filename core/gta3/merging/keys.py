"""Entries that are known by their names, which may repeat."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from ...changes.entries import merge_entries

T = TypeVar("T")


def keyed(entries: Iterable[tuple[str, T]]) -> dict[str, T]:
    """The second of a name is "name (2)". As in the game, letter case does not count."""
    seen, result = Counter[str](), {}
    for name, entry in entries:
        key = name.lower()
        seen[key] += 1
        result[key if seen[key] == 1 else f"{key} ({seen[key]})"] = entry
    return result


def merged_by_bytes(
    base: Mapping[str, T] | None,
    ours: Mapping[str, T],
    theirs: Mapping[str, T],
    prefer_ours: bool,
    bytes_of: Callable[[T], bytes],
) -> list[T]:
    """Their entries in their order, with our changes, and then those that we added."""

    def contents(entries: Mapping[str, T]) -> dict[str, bytes]:
        return {key: bytes_of(entry) for key, entry in entries.items()}

    old = None if base is None else contents(base)
    taken, removed = merge_entries(old, contents(ours), contents(theirs), prefer_ours)
    entries = dict(theirs) | {key: ours[key] for key in taken}
    for key in removed:
        del entries[key]
    return list(entries.values())
