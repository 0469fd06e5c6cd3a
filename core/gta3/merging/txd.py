"""A TXD is merged texture by texture."""

from ..codecs import txd
from ..codecs.renderware import bytes_of
from .keys import keyed, merged_by_bytes


def merge(
    base: txd.Document | None, ours: txd.Document, theirs: txd.Document, prefer_ours: bool
) -> txd.Document:
    old = _textures(base) if base else None
    merged = merged_by_bytes(old, _textures(ours), _textures(theirs), prefer_ours, bytes_of)
    return theirs.holding(merged)


def _textures(document: txd.Document) -> dict[str, txd.Texture]:
    return keyed((texture.name, texture) for texture in document.textures)
