"""A district's models into the records of its IDE and COL files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ....errors import FormatError
from ....text import listed
from ... import installation
from ...codecs import col, effects, ide, ipl
from ...properties import ATTRIBUTES as DECLARED
from ...properties import FURTHER_DISTANCES, ID, OTHER_FLAGS
from ..district.aspects import ATTRIBUTES, COLLISION, LIGHTS, Aspect
from ..district.models import Model
from ..district.placements import Placement
from ..rows.attributes import Values, read_definition
from .col import edit_collision, new_collision, replace_collision
from .ide import add_definition, edit_definition, write_lights
from .tables import Table, Tables


def write_definitions(tables: Tables, models: Iterable[Model], ids: Mapping[Model, int]) -> None:
    report, source = tables.district.report, tables.district.source.document
    heirs: dict[Table, dict[int, list[ide.Definition]]] = defaultdict(dict)
    lit: dict[Table, dict[int, Model]] = defaultdict(dict)
    for model, table, row in _places(tables, models, ATTRIBUTES):
        lead, is_imported = model.with_attributes, model.key in table.imported
        model.compare_placements(LIGHTS, report)
        if row is None:
            add_definition(table.document, model, ids[model], report)
            table.is_edited = True
        else:
            old = replace(row)
            id = ids[model] if lead.is_renumbered or not is_imported else row.id
            if _speaks_for(model, lead, table, lead.attributes_edited, _has_attributes(lead)):
                edit_definition(row, model, id, report, {} if is_imported else _unsaid(row, source))
            row.id = id
            if id != old.id:
                heirs[table][old.id] = [row]
            table.is_edited |= row != old
        lamp = model.with_lights
        if lamp.lights_edited or (row is None and lamp.lights):
            lit[table][row.id if row else ids[model]] = model
            table.is_edited = True
    for table in tables.all:
        table.document.regroup()
        effects.hand_down(table.document, heirs[table])
        write_lights(table.document, lit[table], report)


def write_collision(tables: Tables, models: Iterable[Model]) -> None:
    report = tables.district.report
    for model, table, record in _places(tables, models, COLLISION):
        lead = model.with_collision
        is_stated = bool(lead.shapes) or not lead.bounds.is_unset
        if record is None:
            table.document.models.append(new_collision(model, report))
            table.is_edited = True
        elif _speaks_for(model, lead, table, lead.collision_edited, is_stated):
            old = col.serialise(col.Document([record]))
            write = edit_collision if model.key in table.imported else replace_collision
            write(record, model, report)
            table.is_edited |= old != col.serialise(col.Document([record]))


def _places(
    tables: Tables, models: Iterable[Model], aspect: Aspect
) -> Iterator[tuple[Model, Table, Any]]:
    """Each model with its file and its record there, which is None for a new model."""
    district, records = tables.district, tables.records()
    is_map = isinstance(district.source.document, ipl.Document)
    placed, unknown = {row.model.lower() for row in tables.placed}, []
    for model in models:
        model.compare_placements(aspect, district.report)
        if model.key in records:
            table, record = records[model.key]
            _refuse_a_taken_name(model, aspect, table, tables)
            yield model, table, record
        elif is_map and not model.with_attributes.renamed:
            # The game's own files have the models that a map places but does not define.
            is_lit = aspect is ATTRIBUTES and model.with_lights.lights_edited
            if is_lit or any(map(aspect.is_edited, model.placements)):
                _refuse_if_the_game_is_missing(model, aspect, tables)
                yield model, tables.all[0], None
            else:
                unknown.append(model.name)
        elif model.key in placed and _is_bare(model, aspect) and not tables.named:
            unknown.append(model.name)
        else:
            yield model, tables.all[0], None
    if unknown:
        district.report.note(f"Other files must hold the {aspect.noun} of {listed(unknown)}")


def _refuse_a_taken_name(model: Model, aspect: Aspect, table: Table, tables: Tables) -> None:
    """A new model may replace its namesake only in the file that it is compiled into."""
    edited = [each for each in model.placements if aspect.is_edited(each) and not each.is_instance]
    if model.is_new and edited and (model.key in table.imported or table is not tables.all[0]):
        raise FormatError(
            f'{table.path.name} has a model "{model.name}" already, and "{edited[0].label}" has '
            f"{aspect.noun} of its own. Choose a new name for a new model"
        )


def _speaks_for(model: Model, lead: Placement, table: Table, edited: bool, is_stated: bool) -> bool:
    """Whether the placement has a say in the record, or only places what is defined there."""
    if model.key in table.imported:
        return edited and not lead.renamed
    return edited or (is_stated and not (lead.renamed and table.original))


def _has_attributes(placement: Placement) -> bool:
    return any(
        each.of(placement.node.properties) != each.default for each in DECLARED if each is not ID
    )


def _is_bare(model: Model, aspect: Aspect) -> bool:
    """Whether it is only a name, as a model is whose files were not found."""
    solid = model.with_collision
    if solid.shapes or model.with_parts.parts_edited or not solid.bounds.is_unset:
        return False
    is_defined = model.with_lights.lights or _has_attributes(model.with_attributes)
    return aspect is COLLISION or not is_defined


def _refuse_if_the_game_is_missing(model: Model, aspect: Aspect, tables: Tables) -> None:
    """A new record would replace the game's, of which nothing is known."""
    lines = installation.dat_lines(tables.context, installation.KEYWORDS[tables.extension])
    if absent := [line.path for line, path in lines if path is None]:
        raise FormatError(
            f'the {aspect.noun} of "{model.name}" may be in a file that is missing, such as '
            f"{absent[0]}. Choose the Game Folder in the preferences and import the map again, "
            "or rename it to make it a model of its own"
        )


def _unsaid(row: ide.Definition, source: Any) -> Values:
    """A COL has no attributes, and an A3D no further flags and distances. The row keeps them."""
    values = read_definition(row)
    if isinstance(source, col.Document):
        return values
    return {each.key: each.of(values) for each in (*FURTHER_DISTANCES, OTHER_FLAGS)}
