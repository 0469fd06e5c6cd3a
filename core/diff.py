"""What differs between two files, in a modder's words.

The two Scenes give the words. The two Documents, or the lines of a text, give everything else.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from .context import Context
from .differences.change import Change, Changes, unexplained
from .differences.lines import line_changes
from .differences.records import byte_changes, record_changes
from .differences.scenes import Comparison
from .errors import FormatError
from .formats import GAMES, file_type, parse, type_of_document
from .game.roles import Role
from .scene import Scene

__all__ = ["Difference", "differences"]

Companions = Mapping[str, tuple[Path, bytes]]


@dataclass(frozen=True)
class Difference:
    place: str
    text: str
    detail: bool = False
    """True for what is told in the file's own terms, such as a block's field or a line."""

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


def differences(
    a: bytes, b: bytes, path_a: Path, path_b: Path, companions: Companions | None = None
) -> list[Difference]:
    """From `a` to `b`. Empty only if the bytes are the same.

    The paths give the formats. Both versions are shown with the same other files, such as a
    skeleton: `companions`, or else those found from `path_b`.
    """
    if a == b:
        return []
    kind_a, kind_b = file_type(path_a, a), file_type(path_b, b)
    old, new = kind_a.parse(a, path_a), kind_b.parse(b, path_b)
    with np.errstate(all="ignore"):
        if not kind_a.shares_codec(kind_b):
            formats = Change("format", f"from {kind_a.format.label} to {kind_b.format.label}")
            return _by_place([formats, *_visible(old, new, Context(path_a), Context(path_b))])
        first = Context(path_b, companions=dict(companions or {}))
        second = replace(first, companions=dict(first.companions))
        visible = _visible(old, new, first, second) if kind_a.format is kind_b.format else []
        details = unexplained(list(_details(kind_b.role, a, b, old, new)), visible)
        if not visible and not details:
            details = list(byte_changes("", "only the way that it is stored differs", a, b))
    return _by_place(visible) + _by_place(details, detail=True)


def _visible(old: Any, new: Any, context_a: Context, context_b: Context) -> list[Change]:
    """Nothing where there is no Scene to be had: the details then tell it all."""
    try:
        after = _scene(new, context_b)
        context_a.model = context_b.model
        before = _scene(old, context_a)
    except FormatError:
        return []
    sections = (section for game in GAMES.values() for section in game.sections)
    declared = {each.key: each for section in sections for each in section.properties}
    return list(Comparison(before, after, declared).changes(with_nodes=context_b.model is None))


def _scene(document: Any, context: Context) -> Scene:
    def model(path: Path) -> Scene:
        return _scene(context.read(path, parse), Context(path, lookup=context.lookup))

    kind = type_of_document(document, context.path)
    context.options = {each.key: each.default for each in kind.game.import_options}
    return kind.role.whole_scene(document, context, model)


def _details(role: Role[Any], a: bytes, b: bytes, old: Any, new: Any) -> Changes:
    if role.differences:
        return role.differences(old, new)
    return line_changes(a, b) if role.is_text else record_changes("", old, new)


def _by_place(changes: Iterable[Change], detail: bool = False) -> list[Difference]:
    """One line for each part that has a name."""
    texts: dict[tuple[str, int], list[str]] = {}
    for number, change in enumerate(changes):
        texts.setdefault((change.place, 0 if change.place else number), []).append(change.text)
    return [Difference(place, "; ".join(each), detail) for (place, _), each in texts.items()]
