"""A COL is merged model by model."""

from ..codecs import col
from .keys import keyed, merged_by_bytes


def merge(
    base: col.Document | None, ours: col.Document, theirs: col.Document, prefer_ours: bool
) -> col.Document:
    old = _models(base) if base else None
    merged = merged_by_bytes(old, _models(ours), _models(theirs), prefer_ours, _bytes)
    return col.Document(merged, theirs.trailing)


def _models(document: col.Document) -> dict[str, col.Model]:
    return keyed((model.name, model) for model in document.models)


def _bytes(model: col.Model) -> bytes:
    return col.serialise(col.Document([model]))
