"""Finding a texture as the game does: by its file name alone, compiled or as a TGA."""

from collections.abc import Iterator
from pathlib import Path

from ..context import Context, FoundImage
from ..errors import about_file
from ..files import read
from .codecs import tex
from .texture_names import COMPILED_ENDING, stem_of

_UNDER_GAME_FOLDER = ("_work/data/textures", "data/textures", "textures")


def find(name: str, context: Context) -> FoundImage | None:
    path = locate(name, context)
    if path is None:
        return None
    if path.suffix.lower() != ".tex":
        return FoundImage(path)
    with about_file(path):
        return FoundImage(path, tex.to_image_file(read(path)))


def locate(name: str, context: Context) -> Path | None:
    """The nearest file for the name. Of two that are as near, the game shows the compiled one."""
    stem = stem_of(name)
    if not stem:
        return None
    lookup, own = context.lookup, context.path
    if own.suffix.lower() == ".tex" and stem_of(own.name) == stem and own.is_file():
        return own
    names = (stem + COMPILED_ENDING, f"{stem}.TGA")
    if beside := lookup.first_file([own.absolute().parent], names):
        return beside
    found = (lookup.anywhere_under(tree, each) for tree in _trees(context) for each in names)
    return next((path for path in found if path and path.is_file()), None)


def _trees(context: Context) -> Iterator[Path]:
    """Folders to search with all their subfolders: the mod's own, then the game's."""
    yield from context.lookup.above(context.path, "textures")
    for folder in context.data_folders:
        inside = (context.lookup.find(folder, name) for name in _UNDER_GAME_FOLDER)
        yield next(filter(None, inside), folder)
