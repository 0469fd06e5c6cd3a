"""An IPL is merged row by row. Rows have no key, so each is traced back to a row of the base."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from math import dist

from ...changes.entries import merge_entries
from ..codecs import ipl
from ..codecs.plain_rows import spelled, values_of
from ..codecs.sections import Section

_MAX_COMPARISONS = 10_000
"""Beyond this many, edited rows are paired by their order and not by their distance."""


@dataclass(eq=False)
class _Row:
    section: Section[ipl.Instance]
    index: int
    model: str
    """For a row that is no placement, its section."""
    values: tuple[Hashable, ...]
    position: tuple[float, ...]

    @property
    def content(self) -> ipl.Instance | str:
        return self.section.rows[self.index]


def merge(
    base: ipl.Document | None, ours: ipl.Document, theirs: ipl.Document, prefer_ours: bool
) -> ipl.Document:
    own, other = _rows(ours), _rows(theirs)
    # In a file that is not ours, we stand for all placements of our models.
    models = {row.model.lower() for row in ours.instances}
    old = _rows(base) if base else [row for row in other if row.model in models]
    mine, others = _traced(old, own), _traced(old, other)
    names = {f"{row.model}, row {number}": row for number, row in enumerate(old, 1)}

    def values(heirs: dict[_Row, _Row]) -> dict[str, object]:
        return {name: heirs[row].values for name, row in names.items() if row in heirs}

    before = {name: row.values for name, row in names.items()}
    taken, removed = merge_entries(before, values(mine), values(others), prefer_ours)
    added = _new(own, mine, already=_new(other, others))
    for row in map(names.__getitem__, taken):
        if row in others:
            _put(mine[row], others[row])
        else:
            added.append(mine[row])
    gone = [others[names[name]] for name in removed]
    for row in sorted(gone, key=lambda row: -row.index):
        del row.section.rows[row.index]
    for row in added:
        theirs.section(row.section.name).rows.append(_unspelled(row.content))
    return theirs


def _rows(document: ipl.Document) -> list[_Row]:
    rows = []
    for section in document.sections:
        for index, row in enumerate(section.rows):
            if not isinstance(row, str):
                values = row.model, row.id, row.position, row.scale, row.quaternion
                rows.append(_Row(section, index, row.model.lower(), values, row.position))
            elif words := values_of(row):
                place = tuple(word if isinstance(word, float) else 0 for word in (*words, 0, 0)[:3])
                rows.append(_Row(section, index, f"[{section.name}]", (section.name, words), place))
    return rows


def _traced(old: list[_Row], new: list[_Row]) -> dict[_Row, _Row]:
    """What became of each old row that was not deleted.

    It is the same row wherever it stands; else its model in the same spot, turned or renumbered;
    else another model in that spot; else its model, moved, between the same neighbours.
    """
    # Of several equal rows, the one that is in its old line is the old one.
    heirs = {a: b for a, b in zip(old, new, strict=False) if a.values == b.values}
    _pair(old, new, heirs, lambda row: row.values)
    after = _preceding(old, {row: row for row in heirs})
    after |= _preceding(new, {heir: row for row, heir in heirs.items()})
    _pair(old, new, heirs, lambda row: (row.model, row.position))
    _pair(old, new, heirs, lambda row: (row.section.name, row.position))
    _pair(old, new, heirs, lambda row: (row.model, after[row]))
    return heirs


def _preceding(rows: list[_Row], unchanged: dict[_Row, _Row]) -> dict[_Row, _Row | None]:
    """For each changed row, the last unchanged one above it, as the base has it."""
    result, last = {}, None
    for row in rows:
        if row in unchanged:
            last = unchanged[row]
        else:
            result[row] = last
    return result


def _pair(
    old: list[_Row], new: list[_Row], heirs: dict[_Row, _Row], key: Callable[[_Row], Hashable]
) -> None:
    groups: dict[Hashable, tuple[list[_Row], list[_Row]]] = defaultdict(lambda: ([], []))
    paired = {*heirs.values()}
    for row in old:
        if row not in heirs:
            groups[key(row)][0].append(row)
    for row in new:
        if row not in paired:
            groups[key(row)][1].append(row)
    for olds, news in groups.values():
        if len(olds) == len(news) or len(olds) * len(news) > _MAX_COMPARISONS:
            heirs.update(zip(olds, news, strict=False))
            continue
        pairs = [(a, b) for a in olds for b in news]
        for a, b in sorted(pairs, key=lambda pair: dist(pair[0].position, pair[1].position)):
            if a not in heirs and b not in paired:
                heirs[a] = b
                paired.add(b)


def _new(rows: list[_Row], heirs: dict[_Row, _Row], already: Iterable[_Row] = ()) -> list[_Row]:
    """The added rows. One that both sides have added counts once."""
    old, spare, result = set(heirs.values()), Counter(row.values for row in already), []
    for row in rows:
        if row not in old:
            spare[row.values] -= 1
            if spare[row.values] < 0:
                result.append(row)
    return result


def _put(own: _Row, other: _Row) -> None:
    """Their line keeps its comment, and the spelling of the numbers that stay."""
    new, old = own.content, other.content
    if isinstance(new, str) or isinstance(old, str):
        other.section.rows[other.index] = spelled(values_of(str(new)), str(old))
    else:
        other.section.rows[other.index] = replace(new, spelling=old.spelling)


def _unspelled(row: ipl.Instance | str) -> ipl.Instance | str:
    """So that it takes their line ends."""
    return row.rstrip("\r\n") if isinstance(row, str) else replace(row, spelling=None)
