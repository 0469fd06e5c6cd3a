"""`oldbones info`: what a file holds. It needs no Blender."""

import json
import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from posixpath import splitext

from ...core.archives import open_archive
from ...core.context import Context
from ...core.errors import about_file
from ...core.formats import file_type, read
from ..console import FINE, UsageError, print_json, printable
from ..inputs import is_folder

_LONGEST_LIST = 40
_LINE_WIDTH = 80


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print JSON, with long lists in full")


def run(arguments: Namespace) -> int:
    if is_folder(arguments.file) and not os.path.isfile(arguments.file):  # noqa: PTH113
        raise UsageError(f"{arguments.file} is a folder. Name one file")
    facts = facts_of(arguments.file)
    if arguments.json:
        print_json(facts)
    else:
        print(*map(printable, _lines(facts)), sep="\n")
    return FINE


def facts_of(path: Path) -> dict[str, object]:
    if is_folder(path):
        return _facts_of_archive(path)
    document, kind = read(path), file_type(path)
    facts: dict[str, object] = {
        "file": str(path),
        "game": kind.game.label,
        "kind": kind.format.label,
    }
    with about_file(path):
        facts |= kind.role.codec.summarise(document)
        if kind.role.describe:
            facts |= kind.role.describe(document, Context(path))
    return facts


def _facts_of_archive(path: Path) -> dict[str, object]:
    archive = open_archive(path)
    extensions = Counter(splitext(name)[1].lower() for name in archive.names)
    return {
        "file": str(path),
        "kind": f"{path.suffix[1:].upper()} archive",
        "files": len(archive.names),
        "bytes": int(archive.sizes.sum()),
        "extensions": dict(extensions.most_common()),
    }


def _lines(value: object) -> Iterator[str]:
    """An outline, in which whatever is short stays on one line."""
    if isinstance(value, dict) and value:
        for key, each in value.items():
            if (line := _one_line(each)) is not None:
                yield f"{key}: {line}"
            else:
                yield f"{key}:"
                yield from (f"  {line}" for line in _lines(each))
    elif isinstance(value, list | tuple) and _one_line(value) is None:
        for each in value[:_LONGEST_LIST]:
            for index, line in enumerate(_lines(each)):
                yield f"{' ' if index else '-'} {line}"
        if len(value) > _LONGEST_LIST:
            yield f"and {len(value) - _LONGEST_LIST:,} more (--json lists all)"
    else:
        yield _one_line(value) or ""


def _one_line(value: object) -> str | None:
    if value is None or value in ([], (), {}):
        return "none"
    if isinstance(value, list | tuple):
        if any(isinstance(each, dict | list | tuple) for each in value):
            return None
        line = ", ".join(str(_one_line(each)) for each in value)
        return line if len(line) <= _LINE_WIDTH else None
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, dict):
        return None
    return value if isinstance(value, str) and value else json.dumps(value)
