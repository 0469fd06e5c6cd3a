"""Two versions of a table of independent entries, merged against the one that they came from."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

from ..errors import ConflictError
from ..text import listed

Key = TypeVar("Key", bound=Hashable)


def merge_entries(
    base: Mapping[Key, object] | None,
    ours: Mapping[Key, object],
    theirs: Mapping[Key, object],
    prefer_ours: bool = False,
) -> tuple[list[Key], list[Key]]:
    """The keys that `theirs` is to take from `ours`, and those that it is to lose.

    Without a `base`, ours are added and replace their namesakes.
    """
    if base is None:
        return [key for key in ours if ours[key] != theirs.get(key)], []
    edited = [key for key in {**base, **ours} if ours.get(key) != base.get(key)]
    wanted = [key for key in edited if ours.get(key) != theirs.get(key)]
    clashes = [key for key in wanted if theirs.get(key) != base.get(key)]
    if clashes and not prefer_ours:
        raise ConflictError(f"{listed(map(str, clashes))} changed both on disk and in Blender")
    return [key for key in wanted if key in ours], [key for key in wanted if key not in ours]
