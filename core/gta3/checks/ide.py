"""Definitions: their ids, names and settings, also against the lists beside them."""

from collections.abc import Iterator
from pathlib import Path

from ...context import Context, by_extension
from ...game import rules
from ...game.rules import Findings
from ...text import shown
from ..codecs import ide
from ..installation import LAYOUT, tables
from ..properties import LAST_ID
from . import objects
from .sections import layout, numbered_rows


def check(document: ide.Document, context: Context) -> Findings:
    elsewhere = {each.id: (path, each) for path, each in other_definitions(context)}
    yield from layout(document)
    other_ids = document.other_ids()
    ids: dict[int, int] = {}
    names: dict[str, int] = {}
    for line, row in numbered_rows(document):
        part = rules.at_line("model", row.model, line)
        if row.id < 0:
            yield part.error(f"its id is {row.id}", "Give it a free id from 0 up")
        if row.id > LAST_ID:
            message = f"its id is {row.id}, and the game has room up to {LAST_ID}"
            yield part.warning(message, "Give it a lower id, unless a plug-in raises the limit")
        if row.id in other_ids:
            message = f'a row of "{other_ids[row.id]}" has the id {row.id} too'
            yield part.error(f"{message}, and one replaces the other", "Give it a free id")
        if (first := ids.setdefault(row.id, line)) != line:
            message = f"line {first} has the id {row.id} too, and one replaces the other"
            yield part.error(message, "Give it a free id")
        elif (first := names.setdefault(row.model.lower(), line)) != line:
            message = f"line {first} defines this model too, and only one gets its collision"
            yield part.warning(message, "Rename or remove one")
        path, other = elsewhere.get(row.id, (context.path, row))
        if other.model.lower() != row.model.lower():
            message = f"{shown(path.name)} gives the id {row.id} to {shown(other.model)}"
            yield part.warning(message, "Give one a free id, if the game loads both files")
        yield from objects.model_name(part, row.model)
        yield from objects.visibility(part, row.distances, row.hours)


def other_definitions(context: Context) -> Iterator[tuple[Path, ide.Definition]]:
    """Those of the other IDE files that the game loads, or that lie in the same folder."""
    folder, own = LAYOUT.files(context).folder, context.path.name.lower()
    for path in tables(context, ".ide"):
        if (path.parent, path.name.lower()) != (folder, own):
            document = rules.neighbour(context, path, by_extension(ide=ide.parse))
            yield from ((path, each) for each in (document.definitions if document else ()))
