"""Placements, and whether the definitions beside them agree."""

from collections import defaultdict

from ...context import Context
from ...game import rules
from ...game.rules import FILE, Findings
from ...report import counted
from ...text import listed, shown
from ..codecs import ipl
from . import objects
from .ide import other_definitions
from .sections import layout, numbered_rows


def check(document: ipl.Document, context: Context) -> Findings:
    yield from layout(document)
    lines: dict[tuple[int, str], list[int]] = defaultdict(list)
    placed: dict[object, int] = {}
    for line, row in numbered_rows(document):
        lines[row.id, row.model].append(line)
        part = rules.at_line("model", row.model, line)
        yield from objects.placement(part, row.quaternion, row.scale)
        if (first := placed.setdefault((row.id, *row.position, *row.quaternion), line)) != line:
            yield part.warning(f"line {first} puts it in the very same place", "Remove one")
    if lines:
        yield from _ids(lines, context)


def _ids(lines: dict[tuple[int, str], list[int]], context: Context) -> Findings:
    defined: dict[int, set[str]] = defaultdict(set)
    for _, each in other_definitions(context):
        defined[each.id].add(each.model.lower())
    if not defined:
        message = "no IDE beside the file defines a model, so its ids were not checked"
        yield FILE.note(message, "Put its IDE files in the same folder")
    names: dict[int, str] = {}
    strays = []
    for (model_id, name), found in lines.items():
        part, rows = rules.at_line("model", name, found[0]), counted(len(found), "row")
        if model_id < 0:
            yield part.error(f"its id is {model_id}", "Use the id that its IDE gives it")
        elif defined and model_id not in defined:
            strays.append((part, model_id))
        elif defined and name.lower() not in defined[model_id]:
            message = f"the id {model_id} is that of {shown(min(defined[model_id]))}"
            yield part.warning(f"{message}, which the game shows in {rows}", "Correct the id")
        elif not defined and (other := names.setdefault(model_id, name)).lower() != name.lower():
            yield part.warning(f"{shown(other)} has the id {model_id} too", "Correct one of them")
    if strays:
        (part, model_id), *others = strays
        message = f"no IDE beside the file or in gta3.dat defines its id, {model_id}"
        if others:
            message += f", nor those of {listed(each.name for each, _ in others)}"
        yield part.warning(message, "Add the definitions, unless the game's own files have them")
