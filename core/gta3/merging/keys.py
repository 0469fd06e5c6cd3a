"""Keys for entries whose names may repeat."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def keyed(entries: Iterable[tuple[str, T]]) -> dict[str, T]:
    """The second of a name is "name (2)". As in the game, letter case does not count."""
    seen, result = Counter[str](), {}
    for name, entry in entries:
        key = name.lower()
        seen[key] += 1
        result[key if seen[key] == 1 else f"{key} ({seen[key]})"] = entry
    return result
