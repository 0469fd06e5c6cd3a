"""`oldbones pack`: make an archive of a folder."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.archives import WRITERS
from ...core.files.packing import files_to_pack, pack
from ...core.report import counted
from ..console import FINE, UsageError, printable, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="ARCHIVE",
        help=f"its extension picks the format: {', '.join(WRITERS)}",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an existing archive")


def run(arguments: Namespace) -> int:
    folder, target = arguments.folder, arguments.output
    if target.suffix.lower() not in WRITERS:
        raise UsageError(f'cannot pack "{target.suffix}" files. Choose one of {", ".join(WRITERS)}')
    if os.path.isfile(folder):  # noqa: PTH113
        raise UsageError(f"{folder} is a file, where a folder is needed")
    files = files_to_pack(folder, target)
    report = pack(files, target, overwrite=arguments.overwrite)
    for path in report.written:
        print(printable(str(path)))
    for warning in report.warnings:
        say(f"warning: {warning}")
    say(f"packed {counted(len(files), 'file')}")
    return FINE
