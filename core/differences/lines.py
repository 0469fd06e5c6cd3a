"""Two text files, compared line by line in time that grows in step with their length."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from ..text import decode, split_lines
from .change import Change, Changes, Evidence, evidence_of, from_to, quoted, value_change
from .matching import match

LINES_LISTED = 3
"""More like lines in a row than this are summed up."""
_MAX_REFINEMENTS = 6
_WORD = re.compile(r'[^ \t,:="()]+')
_NUMBER = re.compile(r"[-+.0-9 \t]+(?:e[-+][0-9]+)?")
_ENDS = {"\r\n": "CRLF", "\n": "LF", "\r": "CR"}


class _Edit(NamedTuple):
    """`line` counts in the new file, but for a line that was removed."""

    line: int
    old: str | None
    new: str | None


def _likeness(numbered: tuple[int, _Edit]) -> tuple[str, object]:
    """A verb, and what else edits must share to be summed up, so that no odd one hides in a sum."""
    number, (line, old, new) = numbered
    if old is None or new is None:
        return "added" if old is None else "removed", line - number
    if _WORD.findall(old) == _WORD.findall(new):
        return "spaced differently", None
    return "changed", (_NUMBER.sub("", old), _NUMBER.sub("", new))


def line_changes(old: bytes, new: bytes) -> Changes:
    (before, old_mark), (after, new_mark) = decode(old), decode(new)
    yield from value_change("", "byte order mark", old_mark, new_mark)
    old_lines, new_lines = split_lines(before), split_lines(after)
    yield from _line_ends(old_lines, new_lines)
    a, b = ([line.rstrip("\r\n") for line in lines] for lines in (old_lines, new_lines))
    numbered = enumerate(_edits(a, b, range(len(a)), range(len(b))))
    for (verb, _), group in groupby(numbered, _likeness):
        edits = [edit for _, edit in group]
        if len(edits) <= LINES_LISTED:
            evidence = _evidence(edits) if len(edits) > 1 else ()
            for edit in edits:
                yield Change(f"line {edit.line}", _worded(edit, verb), _evidence([edit]) + evidence)
        else:
            text = f"{len(edits):,} lines {verb}, the first {_worded(edits[0], verb)}"
            text = text.removesuffix(f" {verb}")
            yield Change(f"lines {edits[0].line} to {edits[-1].line}", text, _evidence(edits))


def _line_ends(old: list[str], new: list[str]) -> Changes:
    before, after = ([line[len(line.rstrip("\r\n")) :] for line in each] for each in (old, new))
    kinds = [" and ".join(_ENDS[end] for end in _ENDS if end in each) for each in (before, after)]
    if all(kinds) and kinds[0] != kinds[1]:
        yield Change("", f"line ends from {kinds[0]} to {kinds[1]}")
    elif len(old) == len(new) and before[:-1] != after[:-1]:
        yield Change("", "other lines have the odd line ends")
    if old and new and bool(before[-1]) != bool(after[-1]):
        yield Change("", f"the last line's end was {'added' if after[-1] else 'removed'}")


def _worded(edit: _Edit, verb: str) -> str:
    old, new = ((line or "").strip(" \t") for line in (edit.old, edit.new))
    if verb == "changed":
        return from_to(old, new)
    return f"{quoted(old if edit.new is None else new)} {verb}"


def _evidence(edits: list[_Edit]) -> tuple[Evidence, ...]:
    """Only where the lines differ in one word, or in the values of numbers alone."""
    pairs = []
    for _, old, new in edits:
        if old is None or new is None or _WORD.split(old) != _WORD.split(new):
            return ()
        words = zip(_WORD.findall(old), _WORD.findall(new), strict=True)
        pairs += [(before, after) for before, after in words if before != after]
    try:
        numbers = [(float(before), float(after)) for before, after in pairs]
    except ValueError:
        return evidence_of(*pairs[0]) if len(pairs) == 1 else ()
    if not numbers or any(before == after for before, after in numbers):
        return ()
    return evidence_of(*zip(*numbers, strict=True))


def _edits(a: list[str], b: list[str], old: range, new: range, depth: int = 0) -> Iterator[_Edit]:
    """Lines that each side has once are anchors, between which the same is done again."""
    start = next((n for n, (i, j) in enumerate(zip(old, new, strict=False)) if a[i] != b[j]), None)
    start = min(len(old), len(new)) if start is None else start
    old, new = old[start:], new[start:]
    while old and new and a[old[-1]] == b[new[-1]]:
        old, new = old[:-1], new[:-1]
    anchors = _anchors(a, b, old, new) if old and new and depth < _MAX_REFINEMENTS else []
    if not anchors:
        yield from _paired(a, b, old, new)
        return
    edges = [(old.start - 1, new.start - 1), *anchors, (old.stop, new.stop)]
    for (i, j), (next_i, next_j) in pairwise(edges):
        if next_i - i > 1 or next_j - j > 1:
            yield from _edits(a, b, range(i + 1, next_i), range(j + 1, next_j), depth + 1)


def _anchors(a: list[str], b: list[str], old: range, new: range) -> list[tuple[int, int]]:
    """The longest series of such lines that is in the same order on both sides."""
    in_old, in_new = Counter(a[old.start : old.stop]), Counter(b[new.start : new.stop])
    places = {b[j]: j for j in new if in_new[b[j]] == 1}
    ends: list[int] = []
    earlier: dict[int, tuple[int, int | None]] = {}
    for i in old:
        if in_old[a[i]] == 1 and (j := places.get(a[i])) is not None:
            length = bisect_left(ends, j)
            ends[length : length + 1] = [j]
            earlier[j] = i, ends[length - 1] if length else None
    series = []
    last = ends[-1] if ends else None
    while last is not None:
        series.append((earlier[last][0], last))
        last = earlier[last][1]
    return series[::-1]


def _paired(a: list[str], b: list[str], old: range, new: range) -> Iterator[_Edit]:
    if len(old) == len(new):
        yield from (_Edit(j + 1, a[i], b[j]) for i, j in zip(old, new, strict=True) if a[i] != b[j])
        return
    pairs, removed, added = match(
        a[old.start : old.stop],
        b[new.start : new.stop],
        lambda line: line,
        lambda line: tuple(_WORD.findall(line)[:2]),
        lambda line: tuple(_WORD.findall(line)[:1]),
    )
    yield from (_Edit(new[j] + 1, a[old[i]], b[new[j]]) for i, j in pairs if a[old[i]] != b[new[j]])
    yield from (_Edit(old[i] + 1, a[old[i]], None) for i in removed)
    yield from (_Edit(new[j] + 1, None, b[new[j]]) for j in added)
