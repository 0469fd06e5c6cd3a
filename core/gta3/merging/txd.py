"""A TXD is merged texture by texture."""

from ...changes.entries import merge_entries
from ..codecs import txd
from ..codecs.renderware import bytes_of
from .keys import keyed


def merge(
    base: txd.Document | None, ours: txd.Document, theirs: txd.Document, prefer_ours: bool
) -> txd.Document:
    old = _bytes(base) if base else None
    taken, removed = merge_entries(old, _bytes(ours), _bytes(theirs), prefer_ours)
    own = _textures(ours)
    textures = _textures(theirs) | {key: own[key] for key in taken}
    for key in removed:
        del textures[key]
    return theirs.holding(list(textures.values()))


def _textures(document: txd.Document) -> dict[str, txd.Texture]:
    return keyed((texture.name, texture) for texture in document.textures)


def _bytes(document: txd.Document) -> dict[str, bytes]:
    return {key: bytes_of(each) for key, each in _textures(document).items()}
