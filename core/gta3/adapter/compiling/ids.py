"""The number by which IDE and IPL know each model."""

from collections.abc import Callable, Iterable
from itertools import count

from ....context import Context
from ....errors import FormatError
from ....game.rules import listed
from ...codecs import ide
from ...properties import FIRST_ID, ID, IDS_FROM
from ..district.models import Model
from ..reading.companions import parse

DEFAULT_FIRST_ID = 4000


def assign_ids(
    models: list[Model], known: Callable[[], Iterable[ide.Document]], context: Context
) -> dict[Model, int]:
    """A model keeps its id, or takes that of its name in an IDE, or gets the next free one."""
    claims = {model: ID.of(model.with_attributes.node.properties) for model in models}
    ids = {model: id for model, id in claims.items() if _keeps(model, id)}
    if len(ids) == len(models):
        return ids
    documents = [*_reused(context, models), *known()]
    definitions = [row for document in documents for row in document.definitions]
    by_name = {each.model.lower(): each.id for each in reversed(definitions)}
    ids = {model: by_name[model.key] for model in models if model.key in by_name} | ids
    taken = {*ids.values(), *(each.id for each in definitions)}
    for model, id in claims.items():
        if model not in ids and id >= 0 and id not in taken:
            ids[model] = id
            taken.add(id)
    first = FIRST_ID.of(context.options) or max(taken, default=DEFAULT_FIRST_ID - 1) + 1
    if context.source and isinstance(context.source.document, ide.Document):
        documents.append(context.source.document)
    taken.update(*(document.other_ids() for document in documents))
    if first < 0:
        raise FormatError(f"the first id is {first}. Choose one above 0")
    free = (id for id in count(first) if id not in taken)
    new = {model: next(free) for model in models if model not in ids}
    if new:
        names = listed(model.name for model in new)
        context.report.note(f"New ids from {min(new.values())} for {names}")
    return ids | new


def _keeps(model: Model, id: int) -> bool:
    """A negative id asks for a new one, unless it is the file's own."""
    lead = model.with_attributes
    own = lead.was.properties.get(ID.key) if lead.was else None
    return not lead.renamed and (id >= 0 or id == own)


def _reused(context: Context, models: list[Model]) -> list[ide.Document]:
    folder = context.path.absolute().parent
    if name := IDS_FROM.of(context.options):
        document = context.read(folder / name, parse)
        if not isinstance(document, ide.Document):
            raise FormatError("ids can only be taken from an IDE", path=folder / name)
        return [document]
    namesake = context.lookup.first_file([folder], [f"{context.path.stem}.ide"])
    olds = (model.placements[0].was for model in models)
    has_own_ids = any(was and ID.key in was.properties for was in olds)
    if namesake is None or has_own_ids or FIRST_ID.of(context.options):
        return []
    try:
        document = context.read(namesake, parse)
    except FormatError as error:
        context.report.warn(f"The old ids are not kept: {error}")
        return []
    context.report.note(f"Models that are in {namesake.name} keep their ids")
    return [document]
