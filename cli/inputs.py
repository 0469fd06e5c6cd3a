"""From the files and folders on a command line to the files to work on."""

import os
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import FormatError, about_file
from ..core.formats import FILE_TYPES


@dataclass(frozen=True)
class Input:
    path: Path
    relative: Path
    """Its place below the folder that was given, or its bare name."""
    named: bool
    """Whether the user named this very file."""


def expand(
    paths: Iterable[Path], extensions: Container[str] = FILE_TYPES, leave_out: Path | None = None
) -> list[Input]:
    """Each file once, in a fixed order.

    A folder gives the files below it that have one of `extensions`, and is refused if there is
    none. Any other path is passed on, so that reading it says what is wrong with it.
    The subfolder `leave_out` is not entered.
    """
    found: dict[str, Input] = {}
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long.
            inputs = [
                Input(each, each.relative_to(path), named=False)
                for each in _visible_files(path, leave_out and leave_out.resolve())
                if each.suffix.lower() in extensions
            ]
            if not inputs:
                raise FormatError("this folder has no file that the command can use", path=path)
        else:
            inputs = [Input(path, Path(path.name), named=True)]
        for each in inputs:
            found.setdefault(os.path.abspath(each.path), each)  # noqa: PTH100
    return list(found.values())


def _visible_files(folder: Path, leave_out: Path | None) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        with about_file(error.filename):
            raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        visible = (name for name in sorted(folders) if not name.startswith("."))
        folders[:] = [name for name in visible if Path(parent, name).resolve() != leave_out]
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
