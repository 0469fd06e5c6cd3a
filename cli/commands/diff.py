"""`oldbones diff`: what differs between two files."""

import argparse
from dataclasses import asdict
from pathlib import Path

from ...core.diff import Difference, differences
from ...core.errors import FormatError
from ...core.files.disk import read_bytes
from ...core.formats import parse
from ..console import FAILED, FINE, UsageError, print_json

_GIT_UNMERGED, _GIT_CHANGED, _GIT_RENAMED = 1, 7, 9
"""How many arguments git gives to a diff command."""
_GIT_NO_FILE = "."
"""In place of a hash. The path, /dev/null, is rewritten by the shell of Git for Windows."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] [--json] [--encoding PAGE] A B"
    parser.add_argument("files", nargs="+", metavar="A B", help="the old file and the new one")
    parser.add_argument("--json", action="store_true", help="print the differences as JSON")
    parser.add_argument("--git", action="store_true", help="take the arguments that git diff gives")


def run(arguments: argparse.Namespace) -> int:
    if arguments.git:
        return _for_git(arguments.files)
    if len(arguments.files) != 2:
        raise UsageError("name two files: the old one and the new one")
    old, new = map(Path, arguments.files)
    before, after = read_bytes(old), read_bytes(new)
    if before == after:
        parse(after, new)  # Two copies of a broken file are refused like one.
    found = differences(before, after, old, new)
    if arguments.json:
        print_json({"same": not found, "differences": [asdict(each) for each in found]})
    else:
        _print(found)
    return FAILED if found else FINE


def _print(found: list[Difference]) -> None:
    words = [each for each in found if not each.detail]
    for each in words:
        print(each)
    if words and len(words) < len(found):
        print("In the file's own terms:")
    for each in found[len(words) :]:
        print(f"  {each}" if words else each)


def _for_git(words: list[str]) -> int:
    """Always succeeds, since git gives up on the remaining files after any other status."""
    if len(words) not in (_GIT_UNMERGED, _GIT_CHANGED, _GIT_RENAMED):
        raise UsageError("--git is for git to call, as the command of a diff driver")
    old_name = words[0]
    new_name = words[7] if len(words) == _GIT_RENAMED else old_name
    print(f"=== {old_name}" if old_name == new_name else f"=== {old_name} -> {new_name}")
    if len(words) == _GIT_UNMERGED:
        print("not merged")
    elif _GIT_NO_FILE in (words[2], words[5]):
        print("file added" if words[2] == _GIT_NO_FILE else "file removed")
    else:
        try:
            before, after = read_bytes(Path(words[1])), read_bytes(Path(words[4]))
            _print(differences(before, after, Path(old_name), Path(new_name)))
        except FormatError as error:
            print(f"cannot be compared: {error}")
    return FINE
