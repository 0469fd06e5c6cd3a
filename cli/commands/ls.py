"""`oldbones ls`: the files of an archive or of an installed game."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from fnmatch import translate
from pathlib import Path

from ...core.archives import READERS, open_archive
from ...core.archives.archive import Archive
from ...core.errors import FormatError, about_file
from ...core.files.disk import split_at_archive
from ...core.files.installation import GameFiles, Mount
from ...core.files.lookup import Lookup, parts_of
from ...core.installations import game_at, layout_of
from ..console import FINE, print_json, printable, say


def add_pattern(parser: ArgumentParser) -> None:
    text = 'optional: "*.nif", "meshes/r/*" or a part of a name, in any letter case'
    # With nargs="?", argparse would refuse a pattern that comes after a flag.
    parser.add_argument("pattern", default="", metavar="PATTERN", help=text).required = False


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="ARCHIVE_OR_GAME")
    add_pattern(parser)
    parser.add_argument("--json", action="store_true", help="also give each size and source")


def run(arguments: Namespace) -> int:
    lookup = Lookup()
    if split := split_at_archive(arguments.source):
        places = dict.fromkeys(archive_at(arguments.source)[1], Mount(split[0]))
    else:
        places = _files_of_game(arguments.source, lookup)
    names = matching(list(places), arguments.pattern)
    if arguments.json:
        print_json([_facts(name, places[name], lookup) for name in names])
    elif names:
        print("\n".join(name if name.isprintable() else printable(name) for name in names))
    for problem in lookup.problems:
        say(f"warning: {problem}")
    return FINE


def archive_at(path: Path) -> tuple[Archive, list[str]]:
    """The archive that a path is or leads into, and the names of its files at or below the path."""
    if not (split := split_at_archive(path)):
        with about_file(path):
            path.stat()
        raise FormatError(f"this is no archive. Oldbones opens {', '.join(READERS)}", path=path)
    archive, start = open_archive(split[0]), f"{split[1].lower()}/"
    if not split[1]:
        return archive, archive.names
    if names := [name for name in archive.names if f"{name.lower()}/".startswith(start)]:
        return archive, names
    raise FormatError("the archive has no such file or folder", path=path)


def rows_of(archive: Archive, names: Iterable[str]) -> dict[str, int]:
    """Of two files with one name, only the one that counts."""
    rows = (archive.row_of(name) for name in names)
    return {archive.names[row]: row for row in rows if row is not None}


def matching(names: list[str], pattern: str) -> list[str]:
    """Those that the pattern fits, or their folder or last part. Else those that contain it."""
    if not (pattern := "/".join(parts_of(pattern.lower()))):
        return names
    fits = re.compile(translate(pattern)).match
    keys = {name: name.lower() for name in names}
    return [
        name
        for name, key in keys.items()
        if fits(key) or fits(key.rpartition("/")[2]) or key.startswith(f"{pattern}/")
    ] or [name for name, key in keys.items() if pattern in key]


def _files_of_game(path: Path, lookup: Lookup) -> dict[str, Mount]:
    """By each name in the game: the folder or archive whose copy wins."""
    with about_file(path):
        path.stat()
    if (game := game_at(path, lookup)) is None:
        cause = "this is neither an archive nor the folder in which a game is installed"
        raise FormatError(cause, path=path)
    layout = layout_of(game)
    return dict(GameFiles(lookup, [layout.at(path, lookup)]).everything(layout.by_file_name))


def _facts(name: str, mount: Mount, lookup: Lookup) -> dict[str, object]:
    path = mount.path / mount.inner(name)
    if archive := lookup.is_file(mount.path) and lookup.archive(mount.path):
        size = int(archive.sizes[archive.row_of(mount.inner(name))])
    else:
        with about_file(path):
            size = path.stat().st_size
    return {"name": name, "size": size, "source": str(mount.path), "path": str(path)}
