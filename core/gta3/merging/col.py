"""A COL is merged model by model."""

from ...changes.entries import merge_entries
from ..codecs import col
from .keys import keyed


def merge(
    base: col.Document | None, ours: col.Document, theirs: col.Document, prefer_ours: bool
) -> col.Document:
    old = _bytes(base) if base else None
    taken, removed = merge_entries(old, _bytes(ours), _bytes(theirs), prefer_ours)
    own = _models(ours)
    models = _models(theirs) | {key: own[key] for key in taken}
    for key in removed:
        del models[key]
    return col.Document(list(models.values()), theirs.trailing)


def _models(document: col.Document) -> dict[str, col.Model]:
    return keyed((model.name, model) for model in document.models)


def _bytes(document: col.Document) -> dict[str, bytes]:
    return {key: col.serialise(col.Document([each])) for key, each in _models(document).items()}
