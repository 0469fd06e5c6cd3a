"""`oldbones check`: what the game will reject or get wrong."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from ..core.checking import check_file
from ..core.context import Context
from ..core.errors import FormatError
from ..core.files.lookup import Lookup
from ..core.report import Finding, counted
from .console import FAILED, FINE, print_json, printable, say
from .flags import add_data_flag
from .inputs import expand


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="files or folders")
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.add_argument("--errors-only", action="store_true", help="leave out warnings and notes")
    add_data_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    totals = Counter[str]()
    files = []
    for path, findings in _checked(arguments.inputs, arguments.data):
        totals.update(["file", *(finding.severity for finding in findings)])
        shown = [each for each in findings if each.severity == "error" or not arguments.errors_only]
        if arguments.json:
            files.append({"path": str(path), "findings": [asdict(each) for each in shown]})
        else:
            for finding in shown:
                print(printable(f"{path}: {finding.severity}: {finding}"))
    if arguments.json:
        print_json({"errors": totals["error"], "warnings": totals["warning"], "files": files})
    say(", ".join(counted(totals[noun], noun) for noun in ("file", "error", "warning")))
    return FAILED if totals["error"] else FINE


def _checked(paths: list[Path], data_folders: list[Path]) -> Iterator[tuple[Path, list[Finding]]]:
    lookup = Lookup()
    seen = set()
    for path in paths:
        try:
            inputs = expand([path])
        except FormatError as error:
            yield Path(error.path or path), [Finding("error", error.cause)]
            continue
        for each in inputs:
            if (whole := each.path.absolute()) not in seen:
                seen.add(whole)
                context = Context(each.path, data_folders=data_folders, lookup=lookup)
                yield each.path, check_file(context)
