"""Parkan's textures are entries of Textures.lib."""

from ..context import Context, FoundImage
from .library import library_of


def find(name: str, context: Context) -> FoundImage | None:
    shelf = library_of(context).textures
    data = shelf.image_file(name)
    return FoundImage(shelf.path, data) if shelf.path and data else None
