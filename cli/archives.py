"""The files of an archive that a command line means."""

import re
from argparse import ArgumentParser
from collections.abc import Iterable
from fnmatch import translate
from pathlib import Path

from ..core.archives import READERS, open_archive
from ..core.archives.archive import Archive
from ..core.errors import FormatError, about_file
from ..core.files.disk import split_at_archive
from ..core.files.lookup import parts_of


def add_pattern(parser: ArgumentParser) -> None:
    text = 'optional: "*.nif", "meshes/r/*" or a part of a name, in any letter case'
    # With nargs="?", argparse would refuse a pattern that comes after a flag.
    parser.add_argument("pattern", default="", metavar="PATTERN", help=text).required = False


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
