"""The number by which IDE and IPL know each model."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from ....context import Context
from ....errors import FormatError
from ....game.rules import neighbour
from ....text import listed
from ... import installation
from ...codecs import ide
from ...installation import beside
from ...properties import FIRST_ID, ID, IDS_FROM, LAST_ID
from ..district.models import Model
from ..reading.companions import parse
from .tables import Tables

DEFAULT_FIRST_ID = 4000
_LOWEST_ID = 200
"""Those below are for people, vehicles and weapons."""


def assign_ids(models: list[Model], tables: Tables) -> dict[Model, int]:
    """A model keeps its id, or takes that of its name in an IDE, or gets the next free one."""
    context = tables.context
    claims = {model: ID.of(model.with_attributes.node.properties) for model in models}
    ids = {model: id for model, id in claims.items() if _keeps(model, id)}
    typed = [
        model for model, id in claims.items() if id >= 0 and model.with_attributes.is_renumbered
    ]
    if len(ids) == len(models) and not typed:
        return ids
    reused, own, games = _reused(context), _own_lists(tables), _lists(context, tables)
    owners = _owners([*reused, *own, *games], tables)
    ours = {model.key for model in models}
    for model in typed:
        if rivals := owners.get(claims[model], set()) - ours:
            raise FormatError(
                f'the id {claims[model]} of "{model.name}" is that of "{min(rivals)}". '
                "Choose another, or -1 for a free one"
            )
        if model not in ids and claims[model] not in ids.values():
            ids[model] = claims[model]
    first = FIRST_ID.of(context.options)
    if first < 0:
        raise FormatError(f"the first id is {first}. Choose one above 0")
    # With a first id, the models of the district's own IDE are numbered anew.
    renumbered = {row.model.lower() for each in own for row in each.definitions} if first else set()
    renumbered &= ours.difference(*(each.imported for each in tables.imported))
    by_name = {row.model.lower(): row.id for row in tables.placed}
    for document in reversed([*own, *(each.document for each in tables.all)]):
        by_name |= {row.model.lower(): row.id for row in reversed(document.definitions)}
    by_name = {name: id for name, id in by_name.items() if name not in renumbered}
    for document in reused:
        by_name |= {row.model.lower(): row.id for row in reversed(document.definitions)}
    near = [*ids.values(), *(row.id for each in (*reused, *own) for row in each.definitions)]
    used = set(ids.values())
    for model in models:
        id = by_name.get(model.key)
        if model not in ids and id is not None and id not in used:
            ids[model] = id
            used.add(id)
    taken = used | {id for id, names in owners.items() if names - renumbered}
    taken |= {row.id for each in reused for row in each.definitions}
    start = first or max(near, default=DEFAULT_FIRST_ID - 1) + 1
    free = _free_ids(start, taken, _lowest(context, games))
    new = {model: next(free) for model in models if model not in ids}
    if new:
        names = listed(model.name for model in new)
        context.report.note(f"New ids from {min(new.values())} for {names}")
    ids |= new
    changed = chain(typed, (model for model in models if model.key in renumbered))
    _refuse_if_placed_elsewhere({model.key: ids[model] for model in changed}, context)
    return ids


def _refuse_if_placed_elsewhere(ids: dict[str, int], context: Context) -> None:
    """Another district that places a model by its old id would crash the game."""
    own = beside(context, ".ipl")
    for path in installation.loaded(context, ".ipl") if ids else ():
        document = None if path == own else neighbour(context, path, parse)
        for row in document.instances if document else ():
            if ids.get(row.model.lower(), row.id) != row.id:
                raise FormatError(
                    f'{path.name} places "{row.model}" by the id {row.id}, which would become '
                    f"{ids[row.model.lower()]}. Keep its id, or change it in that file first"
                )


def _keeps(model: Model, id: int) -> bool:
    """A negative id asks for a new one, unless it is the file's own."""
    lead = model.with_attributes
    own = lead.was.properties.get(ID.key) if lead.was else None
    return not lead.renamed and (id >= 0 or id == own)


def _free_ids(start: int, taken: set[int], lowest: int) -> Iterator[int]:
    """Upwards to the game's limit, and then the gaps below."""
    downwards = range(min(start - 1, LAST_ID), lowest - 1, -1)
    yield from (id for id in chain(range(start, LAST_ID + 1), downwards) if id not in taken)
    raise FormatError(
        f"no model id from {lowest} to {LAST_ID} is free. Remove unused models from an IDE, or "
        "choose the Game Folder in the preferences, so that the gaps among the game's own are known"
    )


def _lowest(context: Context, games: list[ide.Document]) -> int:
    """The ids below a mod's belong to the game, so without the game's IDEs none counts as free."""
    lines = installation.dat_lines(context, "IDE")
    if lines and all(path for _, path in lines):
        return _LOWEST_ID
    ids = [row.id for each in games for row in each.definitions] if lines else []
    return max(min(ids, default=DEFAULT_FIRST_ID), _LOWEST_ID)


def _owners(documents: list[ide.Document], tables: Tables) -> dict[int, set[str]]:
    owners: dict[int, set[str]] = defaultdict(set)
    for document in documents:
        for row in document.definitions:
            owners[row.id].add(row.model.lower())
        for id, section in document.other_ids().items():
            owners[id].add(f"a row of {section}")
    for instance in tables.placed:
        owners[instance.id].add(instance.model.lower())
    return owners


def _own_lists(tables: Tables) -> list[ide.Document]:
    """The district's IDE files as they are on disk, and as they were imported."""
    context, source = tables.context, tables.district.source
    paths = dict.fromkeys(each.path for each in (*tables.all[:1], *tables.imported))
    documents = [neighbour(context, path, parse) for path in paths if context.lookup.is_file(path)]
    documents += [each.document for each in tables.imported]
    return [each for each in (*documents, source.document) if isinstance(each, ide.Document)]


def _lists(context: Context, tables: Tables) -> list[ide.Document]:
    """Those that the game loads. Outside an installation, those beside an imported map."""
    paths = installation.loaded(context, ".ide")
    if tables.imported or paths:
        paths = installation.tables(context, ".ide")
    return list(filter(None, (neighbour(context, path, parse) for path in paths)))


def _reused(context: Context) -> list[ide.Document]:
    if not (name := IDS_FROM.of(context.options)):
        return []
    path = context.path.absolute().parent / name
    document = context.read(path, parse)
    if not isinstance(document, ide.Document):
        raise FormatError("ids can only be taken from an IDE", path=path)
    return [document]
