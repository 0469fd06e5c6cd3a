"""Where the game's files lie. It knows each by its file name alone, in any letter case."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path, PureWindowsPath

from ..context import Context


def own_folder(context: Context) -> Path:
    return context.path.absolute().parent


def in_game_folders(context: Context, name: str) -> Iterator[Path]:
    """The folder of that name in each data folder, or the data folder itself if it has none."""
    places = (f"_work/data/{name}", f"data/{name}", name)
    for folder in context.data_folders:
        inside = (context.lookup.find(folder, place) for place in places)
        yield next(filter(None, inside), folder)


def trees(context: Context, name: str) -> Iterator[Path]:
    """Folders of that name to search with their subfolders: the mod's own, then the game's."""
    yield from context.lookup.above(context.path, name)
    yield from in_game_folders(context, name)


def nearest(context: Context, names: Sequence[str], under: Iterable[Path]) -> Path | None:
    """The first of the files that is beside the context's own, or else under one of the folders."""
    if beside := context.lookup.first_file([own_folder(context)], names):
        return beside
    found = (context.lookup.anywhere_under(tree, name) for tree in under for name in names)
    return next(filter(None, found), None)


def source_name(source: str) -> str:
    """The file that a script or a compiled file means by this path."""
    name = PureWindowsPath(source).name
    return name if name.upper().endswith(".ASC") else f"{name}.ASC"


def find_source(context: Context, source: str) -> Path | None:
    under = chain([own_folder(context)], trees(context, "anims"))
    return nearest(context, [source_name(source)], under)
