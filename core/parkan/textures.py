"""Parkan's textures are entries of Textures.lib."""

from ..context import Context, FoundImage
from .library import library_of


def find(name: str, context: Context) -> FoundImage | None:
    textures = library_of(context).textures
    data = textures.image_file(name)
    return FoundImage(textures.path, data) if textures.path and data else None
