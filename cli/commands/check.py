"""`oldbones check`: what the game will reject or get wrong."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from ...core.archives import WRITERS, open_archive
from ...core.checking import check_file
from ...core.context import Context
from ...core.errors import FormatError
from ...core.files.lookup import Lookup
from ...core.formats import FILE_TYPES, is_foreign, possible_types
from ...core.report import Finding, counted
from ..console import FAILED, FINE, print_json, printable, say
from ..flags import add_data_flag
from ..inputs import expand, is_folder, with_wildcards


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help="files, folders or archives"
    )
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.add_argument("--errors-only", action="store_true", help="leave out warnings and notes")
    add_data_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    totals = Counter[str]()
    files, lookup = [], Lookup()
    for path, findings in _checked(with_wildcards(arguments.inputs), arguments.data, lookup):
        totals.update(["file", *(finding.severity for finding in findings)])
        shown = [each for each in findings if each.severity == "error" or not arguments.errors_only]
        if arguments.json:
            files.append({"path": str(path), "findings": [asdict(each) for each in shown]})
        else:
            for finding in shown:
                print(printable(f"{path}: {finding.severity}: {finding}"))
    if arguments.json:
        print_json({"errors": totals["error"], "warnings": totals["warning"], "files": files})
    for problem in dict.fromkeys(lookup.problems):
        say(f"warning: {problem}")
    say(", ".join(counted(totals[noun], noun) for noun in ("file", "error", "warning")))
    return FAILED if totals["error"] else FINE


def _checked(
    paths: list[Path], data_folders: list[Path], lookup: Lookup
) -> Iterator[tuple[Path, list[Finding]]]:
    seen = set()
    for path in paths:
        # A folder is a mod, whose files may lie anywhere in it.
        folders = [path, *data_folders] if data_folders and is_folder(path) else data_folders
        for file, refusal in _files(path):
            if refusal:
                yield file, [Finding("error", refusal.cause, refusal.part or "")]
            elif (whole := file.absolute()) not in seen:
                seen.add(whole)
                yield file, check_file(Context(file, data_folders=folders, lookup=lookup))


def _files(path: Path) -> Iterator[tuple[Path, FormatError | None]]:
    """Those at or below the path, also in archives."""
    try:
        for each in expand([path], {*FILE_TYPES, *WRITERS}):
            if each.named or not is_folder(each.path):
                yield each.path, None
            else:
                yield from _files_packed_in(each.path)
    except FormatError as error:
        yield Path(error.path or path), error


def _files_packed_in(archive: Path) -> Iterator[tuple[Path, FormatError | None]]:
    try:
        paths = [archive / name for name in sorted(open_archive(archive).names)]
        yield from ((path, None) for path in paths if possible_types(path) and not is_foreign(path))
    except FormatError as error:
        yield archive, error
