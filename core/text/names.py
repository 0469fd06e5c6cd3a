"""Names in messages, and names for new things."""

from collections import Counter
from collections.abc import Iterable

from .lines import shown

_NAMES_SHOWN = 5


def listed(names: Iterable[str]) -> str:
    names = list(names)
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(map(shown, names[:_NAMES_SHOWN])) + (f" and {rest:,} more" if rest > 0 else "")


class TakenNames:
    """The names that are in use. As in the games, letter case does not count."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._taken = set(map(str.casefold, names))
        self._tried = Counter[str]()

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._taken

    def take(self, wanted: str) -> str:
        """The first of `wanted`, `wanted_2`, `wanted_3` and so on that is free."""
        name = wanted
        while name in self:
            self._tried[wanted] += 1
            name = f"{wanted}_{self._tried[wanted] + 1}"
        self._taken.add(name.casefold())
        return name
