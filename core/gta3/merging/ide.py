"""An IDE is merged model by model. A model's row, its effects and its paths each count apart."""

from dataclasses import replace

from ...changes.entries import merge_entries
from ...errors import ConflictError
from ..codecs import effects, ide
from ..codecs.plain_rows import values_of
from .keys import keyed


def merge(
    base: ide.Document | None, ours: ide.Document, theirs: ide.Document, prefer_ours: bool
) -> ide.Document:
    own, other = _definitions(ours), _definitions(theirs)
    taken, removed = merge_entries(_definitions(base) if base else None, own, other, prefer_ours)
    changed_effects = {
        name: merge_entries(
            _effects(base, name) if base else None,
            _effects(ours, name),
            _effects(theirs, name),
            prefer_ours,
        )
        for name in effects.SECTIONS
    }
    removed += _in_the_way(own, other, taken, removed, theirs, prefer_ours)
    heirs: dict[int, list[ide.Definition]] = {other[key].id: [] for key in removed}
    theirs.remove(*(other.pop(key) for key in removed))
    for key in taken:
        if key not in other:
            other[key] = replace(own[key], spelling=None)
            theirs.add(other[key])
            continue
        row, new = other[key], own[key]
        if row.id != new.id:
            heirs[row.id] = [row]
        row.id, row.model, row.txd, row.distances = new.id, new.model, new.txd, new.distances
        row.flags, row.hours, row.counted = new.flags, new.hours, new.counted
    theirs.regroup()
    effects.hand_down(theirs, heirs)
    for name, (rewritten, emptied) in changed_effects.items():
        keys = [key for each in rewritten + emptied if (key := each.split(": ", 1)[1]) in other]
        moved = ide.Document()
        effects.carry_over(ours, moved, {own[key].id: [other[key]] for key in keys if key in own})
        rows = effects.rows_by_owner(moved, name)
        effects.replace_rows(theirs, name, {other[key].id: rows[other[key].id] for key in keys})
    if base is None:
        _add_other_sections(ours, theirs)
    return theirs


def _definitions(document: ide.Document) -> dict[str, ide.Definition]:
    return keyed((row.model, row) for row in document.definitions)


def _effects(document: ide.Document, name: str) -> dict[str, object]:
    """The rows of each model without its id, which is no part of an effect."""
    rows, at = effects.rows_by_owner(document, name), name == "path"
    return {
        f"{name}: {key}": [
            values[:at] + values[at + 1 :] if values[at : at + 1] == (each.id,) else values
            for values in map(values_of, rows[each.id])
        ]
        for key, each in _definitions(document).items()
        if each.id in rows
    }


def _in_the_way(
    own: dict[str, ide.Definition],
    other: dict[str, ide.Definition],
    taken: list[str],
    removed: list[str],
    theirs: ide.Document,
    prefer_ours: bool,
) -> list[str]:
    """Their models that have an id which we give to another."""
    wanted = {own[key].id: key for key in taken if key not in other or other[key].id != own[key].id}
    settled = {*taken, *removed}
    rivals = {key: row.id for key, row in other.items() if row.id in wanted and key not in settled}
    clashes = rivals | {name: id for id, name in theirs.other_ids().items() if id in wanted}
    if clashes and not prefer_ours:
        name, id = next(iter(clashes.items()))
        raise ConflictError(
            f'"{name}" has the id {id} there, which "{wanted[id]}" has in Blender. '
            "Give that another Model Id"
        )
    return list(rivals)


def _add_other_sections(ours: ide.Document, theirs: ide.Document) -> None:
    """Vehicles, people and the like."""
    held = {values_of(row) for each in theirs.sections for row in each.rows if isinstance(row, str)}
    for section in ours.sections:
        if section.name not in (*ours.TYPED, *effects.SECTIONS):
            for row in map(str, section.rows):
                if (values := values_of(row)) and values not in held:
                    theirs.section(section.name).rows.append(row)
