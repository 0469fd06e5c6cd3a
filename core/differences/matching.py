"""Which part of one file is which part of the other."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Matching(NamedTuple):
    """By places in the two sequences."""

    pairs: list[tuple[int, int]]
    removed: list[int]
    added: list[int]

    @property
    def is_reordered(self) -> bool:
        return any(first[1] > second[1] for first, second in pairwise(self.pairs))


def match(old: Sequence[T], new: Sequence[T], *keys: Callable[[T], Hashable]) -> Matching:
    """Pair what agrees in the first key, then the rest by the next. A key of None pairs nothing."""
    pairs: list[tuple[int, int]] = []
    removed, added = list(range(len(old))), list(range(len(new)))
    for key in keys:
        if not (removed and added):
            break
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index in added:
            waiting[key(new[index])].append(index)
        waiting.pop(None, None)
        found = {i: same.popleft() for i in removed if (same := waiting.get(key(old[i])))}
        pairs += found.items()
        taken = set(found.values())
        removed = [index for index in removed if index not in found]
        added = [index for index in added if index not in taken]
    return Matching(sorted(pairs), removed, added)
