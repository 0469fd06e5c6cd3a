"""Models into an IDE's rows."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest

from ....report import Report
from ...codecs import effects, ide
from ...properties import TXD
from ..district.models import Model
from ..rows.attributes import Values, distances_of, flags_of, hours_of
from ..rows.lights import is_light, light_row
from ..rows.names import for_row


def edit_definition(
    row: ide.Definition, model: Model, id: int, report: Report, rest: Values | None = None
) -> None:
    """`rest` has the attributes that the model does not state."""
    values = {**(rest or {}), **model.with_attributes.node.properties}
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
    lit = {id: model for model, id in ids.items() if model.with_lights.lights_edited}
    write_lights(document, lit, report)


def write_lights(document: ide.Document, models: Mapping[int, Model], report: Report) -> None:
    """Give each id the lights of its model. Its other effects stay."""
    rows, new = effects.rows_by_owner(document, "2dfx"), {}
    for id, model in models.items():
        lead = model.with_lights
        own: list[str | None] = [*rows.get(id, [])]
        places = (at for at, row in enumerate(own) if row and is_light(row))
        free = dict(zip_longest((node.id for node in lead.old.lights), places))
        old = {key: own[at] for key, at in free.items() if at is not None}
        own = [None if row and is_light(row) else row for row in own]
        for light in lead.lights:
            key = light.was.id if light.was and light.at_home else 0
            row = old.get(key)
            if row is None or light.edited:
                row = light_row(id, light.node, light.matrix, row, report)
            if (at := free.pop(key, None)) is None:
                own.append(row)
            else:
                own[at] = row
        new[id] = list(filter(None, own))
    effects.replace_rows(document, "2dfx", new)
