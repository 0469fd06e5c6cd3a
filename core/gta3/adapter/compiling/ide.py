"""Models into an IDE's rows."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from ....report import Report
from ...codecs import effects, ide
from ...properties import TXD
from ..district.models import Model
from ..rows.attributes import distances_of, flags_of, hours_of
from ..rows.names import for_row


def edit_definition(row: ide.Definition, model: Model, id: int, report: Report) -> None:
    values = model.with_attributes.node.properties
    row.id = id
    if (txd := TXD.of(values)) != row.txd:
        row.txd = for_row(txd or TXD.default, report)
    row.distances = distances_of(values, row.distances)
    row.flags = flags_of(values)
    row.hours = hours_of(values)


def add_definition(document: ide.Document, model: Model, id: int, report: Report) -> None:
    row = ide.Definition(id, model.name)
    edit_definition(row, model, id, report)
    document.add(row)


def save_definitions(document: ide.Document, ids: Mapping[Model, int], report: Report) -> None:
    """Put edits into the IDE that the models came from."""
    rows = document.definitions
    old = [replace(row) for row in rows]
    heirs: dict[int, list[ide.Definition]] = defaultdict(list)
    for model, id in ids.items():
        (placement,) = model.placements
        if placement.was is None:
            add_definition(document, model, id, report)
            continue
        index = placement.was.id - 1
        row = rows[index] if placement.is_original else replace(old[index])
        if not placement.is_original:
            document.add(row)
        row.model = model.name
        edit_definition(row, model, id, report)
        heirs[old[index].id].append(row)
    kept = {model.placements[0].node.id for model in ids}
    document.remove(*(row for id, row in enumerate(rows, 1) if id not in kept))
    document.regroup()
    before = defaultdict(list)
    for row in old:
        before[row.id].append((row.id, row.model))
    changed = (id for id in before if before[id] != [(row.id, row.model) for row in heirs[id]])
    effects.hand_down(document, {id: heirs[id] for id in changed})
