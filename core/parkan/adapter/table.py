"""A WEAR table as a mesh's material slots, whether it is a file or an entry of an archive."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...changes import Changes
from ...context import Context
from ...errors import FormatError, about_part
from ...report import Report
from ...scene import Node, Scene
from ...scene.slots import MAX_SLOTS, swatch
from ...text import code_page, shown
from ..codecs import nres, wear
from ..library import DEFAULT_MATERIAL
from ..properties import ENTRY_NAME, LEGACY_ID, LIGHTMAP_NAME, LIGHTMAPS, ROWS
from .materials import named_materials

_SPACES = re.compile(f"[{wear.BLANK}]+")


def table_scene(table: wear.Document, entry_name: str, context: Context) -> Scene:
    if (rows := max(len(table.materials), len(table.lightmaps))) > MAX_SLOTS:
        raise FormatError(f"the table has {rows:,} rows; Oldbones shows at most {MAX_SLOTS:,}")
    names = list(dict.fromkeys(row.name for row in table.materials))
    scene = Scene(entry_name.rpartition(".")[0] or entry_name)
    scene.materials = named_materials(names, context)
    ids = {material.name: id for id, material in scene.materials.items()}
    mesh = swatch([ids[row.name] for row in table.materials])
    scene.add(Node(1, scene.name, "mesh", mesh=mesh)).properties = {
        ROWS.key: [_cells(id, row) for id, row in enumerate(table.materials, 1)],
        LIGHTMAPS.key: [
            {**_cells(id, row), LIGHTMAP_NAME.key: row.name}
            for id, row in enumerate(table.lightmaps, 1)
        ],
        ENTRY_NAME.key: entry_name,
    }
    return scene


def _cells(id: int, row: wear.Row) -> dict[str, Any]:
    return {"id": id, LEGACY_ID.key: row.legacy_id}


def entry_table(entry: nres.Entry) -> wear.Document:
    with about_part(f"entry {shown(entry.name)}"):
        return wear.parse(entry.data)


def slot_holder(scene: Scene) -> Node:
    node = next((each for each in scene.nodes.values() if each.mesh and each.mesh.materials), None)
    if node is None:
        raise FormatError("there is no mesh with material slots to make a table of")
    return node


def edited_table(changes: Changes, context: Context) -> wear.Document:
    """The table that the slots make, spelt like the one that they came from."""
    table, node, report = _imported_table(context), slot_holder(changes.after), context.report
    names = _slot_names(node, changes.after, report)
    cells: list[dict[str, Any]] = [*ROWS.of(node.properties), *[{}] * len(names)]
    materials = [_row(name, own, table.materials) for name, own in zip(names, cells, strict=False)]
    lightmaps = []
    for number, own in enumerate(LIGHTMAPS.of(node.properties), 1):
        if name := one_word(LIGHTMAP_NAME.of(own), report):
            lightmaps.append(_row(name, own, table.lightmaps))
        else:
            report.warn(f"Lightmap {number} has no name, and is left out")
    return replace(table, materials=materials, lightmaps=lightmaps)


def _imported_table(context: Context) -> wear.Document:
    source = context.source
    if source is None:
        return wear.Document()
    if isinstance(source.document, wear.Document):
        return source.document
    name = ENTRY_NAME.of(slot_holder(source.changes.before).properties)
    return entry_table(next(each for each in source.document.tables if each.name == name))


def _row(name: str, cells: Mapping[str, Any], old: list[wear.Row]) -> wear.Row:
    row = wear.Row(name, LEGACY_ID.of(cells))
    if 0 < cells.get("id", 0) <= len(old):
        row.spelling = old[cells["id"] - 1].spelling
    return row


def _slot_names(node: Node, scene: Scene, report: Report) -> list[str]:
    names = []
    first_of_name: dict[str, int] = {}
    for number, id in enumerate(node.mesh.materials if node.mesh else (), 1):
        name = one_word(scene.materials[id].name, report) if id else ""
        if not name:
            report.warn(f"Slot {number} has no material, so its row names {DEFAULT_MATERIAL}")
        elif (first := first_of_name.setdefault(name, id)) != id:
            both = " and ".join(f'"{scene.materials[each].label}"' for each in (first, id))
            report.warn(f"{both} are both written as {shown(name)}. Rename one if they differ")
        names.append(name or DEFAULT_MATERIAL)
    return names


def one_word(name: str, report: Report) -> str:
    word = _SPACES.sub("_", name.strip(wear.BLANK))
    code_page.encode(word)  # Refuses letters that the game's code page lacks.
    if word and word != name:
        report.warn(f"A name in a table is one word, so {shown(name)} is written as {shown(word)}")
    return word
