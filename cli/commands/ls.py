"""`oldbones ls`: the files of an archive or of an installed game."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import FormatError, about_file
from ...core.files.disk import split_at_archive
from ...core.files.installation import GameFiles, Mount
from ...core.files.lookup import Lookup
from ...core.installations import game_at, layout_of
from ..archives import add_pattern, archive_at, matching
from ..console import FINE, print_json, printable, say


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
