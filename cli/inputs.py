"""From the files and folders on a command line to the files to work on."""

import glob
import os
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..core.archives import open_archive
from ..core.errors import FormatError
from ..core.files.disk import refuse_listing, split_at_archive
from ..core.files.lookup import Lookup
from ..core.formats import FILE_TYPES, is_foreign


@dataclass(frozen=True)
class Input:
    path: Path
    relative: Path
    """Its place below the folder that was given, or its bare name."""
    named: bool
    """Whether the user named this very file."""


def with_wildcards(paths: Iterable[Path]) -> list[Path]:
    """Windows' shells leave * and ? to the program. No name there can have either."""
    found = []
    for path in paths:
        is_pattern = os.name == "nt" and any(sign in str(path) for sign in "*?")
        matches = glob.glob(str(path).replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        found += sorted(map(Path, matches)) or [path]
    return found


def is_folder(path: Path) -> bool:
    """An archive counts as one, unless it is also a format that opens."""
    if not (split := split_at_archive(path)):
        return os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises for a name that is too long.
    return bool(Lookup().listing(path)) if split[1] else path.suffix.lower() not in FILE_TYPES


def expand(
    paths: Iterable[Path],
    extensions: Container[str] = FILE_TYPES,
    leave_out: Path | None = None,
) -> list[Input]:
    """Each file once, in a fixed order.

    A folder gives the files below it that have one of `extensions`, and is refused if there is
    none. Any other path is passed on, so that reading it says what is wrong with it.
    The subfolder `leave_out` is not entered.
    """
    found: dict[str, Input] = {}
    for path in paths:
        if is_folder(path):
            inputs = [
                Input(each, each.relative_to(path), named=False)
                for each in _visible_files(path, leave_out and leave_out.resolve())
                if each.suffix.lower() in extensions and not is_foreign(each)
            ]
            if not inputs:
                raise FormatError("this folder has no file that the command can use", path=path)
        else:
            inputs = [Input(path, Path(path.name), named=True)]
        for each in inputs:
            found.setdefault(os.path.abspath(each.path), each)  # noqa: PTH100
    return list(found.values())


def _visible_files(folder: Path, leave_out: Path | None) -> Iterator[Path]:
    if split := split_at_archive(folder):
        open_archive(split[0])  # To refuse a damaged one for what it is.
        yield from (folder / name for name in sorted(set(Lookup().names_under(folder))))
        return
    for parent, folders, names in os.walk(folder, onerror=refuse_listing):
        visible = (name for name in sorted(folders) if not name.startswith("."))
        folders[:] = [name for name in visible if Path(parent, name).resolve() != leave_out]
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
