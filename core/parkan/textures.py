"""Parkan's textures are entries of Textures.lib, and its light maps of LightMap.lib."""

from ..context import Context, FoundImage
from .library import Library


def find(name: str, context: Context) -> FoundImage | None:
    library = Library.near(context)
    for file in (library.textures, library.lightmaps):
        if file.path and (data := file.image_file(name)):
            return FoundImage(file.path, data)
    return None
