"""Where the game's files lie. It knows each by its file name alone, in any letter case."""

from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath

from ..context import Context
from .installation import LAYOUT


def own_folder(context: Context) -> Path:
    return context.path.absolute().parent


def trees(context: Context, name: str, near: Iterable[Path] = ()) -> list[Path]:
    """Archives, and folders of that name, to search with their subfolders."""
    lookup, files = context.lookup, LAYOUT.files(context)
    places = (f"_work/data/{name}", f"data/{name}", name)

    def tree_in(root: Path) -> Path | None:
        if lookup.is_file(root):
            return root
        inside = filter(None, (lookup.find(root, place) for place in places))
        return next(inside, root if root in files.chosen else None)

    in_game = filter(None, (tree_in(mount.path) for mount in files.mounts))
    return files.in_order([*near, *lookup.above(context.path, name)], in_game)


def nearest(context: Context, names: Sequence[str], under: Iterable[Path]) -> Path | None:
    """The first of the files that is beside the context's own, or else under one of the folders."""
    beside = context.lookup.first_file([own_folder(context)], names)
    if beside and not LAYOUT.files(context).is_installed:
        return beside
    found = (context.lookup.anywhere_under(tree, name) for tree in under for name in names)
    return next(filter(None, found), beside)


def compiled_folders(context: Context) -> list[Path]:
    """Those that hold the compiled files of animated models."""
    lookup, files = context.lookup, LAYOUT.files(context)
    places = ("_work/data/anims/_compiled", "data/anims/_compiled", "anims/_compiled", "_compiled")
    roots = (mount.path for mount in files.mounts)
    in_game = (lookup.find(root, place) for root in roots for place in (*places, ""))
    return files.in_order([own_folder(context)], filter(None, in_game))


def compiled_file(context: Context, *names: str) -> Path | None:
    return context.lookup.first_file(compiled_folders(context), names)


def source_name(source: str) -> str:
    """The file that a script or a compiled file means by this path."""
    name = PureWindowsPath(source).name
    return name if name.upper().endswith(".ASC") else f"{name}.ASC"


def find_source(context: Context, source: str) -> Path | None:
    under = trees(context, "anims", near=[own_folder(context)])
    return nearest(context, [source_name(source)], under)
