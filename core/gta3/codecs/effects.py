"""An IDE's `2dfx` and `path` rows, which follow the model that they name."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from . import ide
from .sections import Section

Heirs = Mapping[int, Sequence[ide.Definition]]
"""For an old id, the definitions that now have its rows."""

_NOBODY = -(2**40)
"""No definition has this id."""
_OWNER = {
    "2dfx": re.compile(r"\s*(?P<id>\d{1,10})(?=[\s,])", re.ASCII),
    "path": re.compile(r"\s*[A-Za-z]+[\s,]+(?P<id>\d{1,10})[\s,]+(?P<name>[^\s,]+)", re.ASCII),
}
SECTIONS = tuple(_OWNER)


def hand_down(document: ide.Document, heirs: Heirs) -> None:
    """Delete, renumber or repeat the rows of those ids."""
    for section in document.sections if heirs else ():
        if section.name in _OWNER:
            section.rows = [
                row
                for id, rows in _groups(section)
                for row in (_inherited(section.name, rows, heirs[id]) if id in heirs else rows)
            ]


def carry_over(source: ide.Document, target: ide.Document, heirs: Heirs) -> None:
    for section in source.sections:
        for id, rows in _groups(section) if section.name in _OWNER else ():
            if id in heirs:
                target.section(section.name).rows += _inherited(section.name, rows, heirs[id])


def rows_by_owner(document: ide.Document, name: str) -> dict[int, list[str]]:
    """Those of the sections of that name, by their model's id."""
    rows: dict[int, list[str]] = defaultdict(list)
    for section in document.sections:
        for id, group in _groups(section) if section.name == name else ():
            rows[id] += group
    return rows


def replace_rows(document: ide.Document, name: str, new: Mapping[int, Sequence[str]]) -> None:
    """Give each id these rows, in the places of those that it has."""
    waiting = {id: list(rows) for id, rows in new.items()}
    sections = [(each, _groups(each)) for each in document.sections if each.name == name]
    left = Counter(id for _, groups in sections for id, _ in groups)
    for section, groups in sections:
        section.rows = []
        for id, rows in groups:
            left[id] -= 1
            if id in waiting:
                cut = len(rows) if left[id] else len(waiting[id])
                rows, waiting[id] = waiting[id][:cut], waiting[id][cut:]
            section.rows += rows
    for rows in filter(None, waiting.values()):
        document.section(name).rows += rows


def _groups(section: Section[ide.Definition]) -> list[tuple[int, list[str]]]:
    """A path is a row that names the model and the rows of its nodes."""
    groups: list[tuple[int, list[str]]] = []
    for row in map(str, section.rows):
        if found := _OWNER[section.name].match(row):
            groups.append((int(found["id"]), [row]))
        elif groups and section.name == "path":
            groups[-1][1].append(row)
        else:
            groups.append((_NOBODY, [row]))
    return groups


def _inherited(section: str, rows: list[str], heirs: Sequence[ide.Definition]) -> list[str]:
    found = _OWNER[section].match(rows[0])
    assert found is not None
    result = []
    for heir in heirs:
        first = rows[0]
        if section == "path":
            first = first[: found.start("name")] + heir.model + first[found.end("name") :]
        result += [f"{first[: found.start('id')]}{heir.id}{first[found.end('id') :]}", *rows[1:]]
    return result
