"""`oldbones extract`: copy files out of an archive."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import FormatError
from ...core.files.packing import extract
from ...core.report import counted
from ..archives import add_pattern, archive_at, matching, rows_of
from ..console import FINE, printable, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, metavar="ARCHIVE")
    add_pattern(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--overwrite", action="store_true", help="replace files that differ")


def run(arguments: Namespace) -> int:
    archive, names = archive_at(arguments.archive)
    rows = rows_of(archive, matching(names, arguments.pattern))
    if arguments.pattern and not rows:
        raise FormatError(f'no file matches "{arguments.pattern}"', path=arguments.archive)
    for path in extract(archive, rows, arguments.output, overwrite=arguments.overwrite):
        print(printable(str(path)))
    say(f"extracted {counted(len(rows), 'file')}")
    return FINE
