"""The one exception that every refusal raises."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path


class FormatError(Exception):
    """A file cannot be read or written. The message gives the place, the cause and the way out."""

    def __init__(
        self,
        cause: str,
        *,
        path: str | PathLike[str] | None = None,
        offset: int | None = None,
        line: int | None = None,
        part: str | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.path = path
        self.offset = offset
        self.line = line
        self.part = part

    def __str__(self) -> str:
        place = [
            str(self.path) if self.path else None,
            None if self.offset is None else f"byte {self.offset}",
            None if self.line is None else f"line {self.line}",
            self.part,
        ]
        where = ", ".join(filter(None, place))
        return f"{where}: {self.cause}" if where else self.cause


NOTHING_TO_SHOW = "nothing to show"


class UnusableError(FormatError):
    """A sound file that is of no use for the task. A run over a folder skips it."""

    def __init__(self, reason: str, cause: str) -> None:
        super().__init__(cause)
        self.reason = reason


class MissingModelError(FormatError):
    """An animation has no model to go on."""


class ConflictError(FormatError):
    """Saving would destroy work that is not in Blender."""

    files: Mapping[Path, str] = {}
    """What is the matter with each."""
    can_reload = False
    """Whether one of them is the model's own."""


@contextmanager
def about_file(path: str | PathLike[str]) -> Iterator[None]:
    """Name `path` in refusals from code that sees only bytes, and turn system errors into them."""
    try:
        yield
    except FormatError as error:
        error.path = error.path or path
        raise
    except OSError as error:
        cause = error.strerror or str(error)
        if isinstance(error, PermissionError) and sys.platform == "win32":
            cause += ". If the game or another program has it open, close that"
        raise FormatError(cause, path=path) from error


@contextmanager
def about_part(part: str, path: str | PathLike[str] | None = None) -> Iterator[None]:
    """Name the part of a file in refusals from code that sees only that part."""
    try:
        yield
    except FormatError as error:
        error.part, error.path = part, path or error.path
        raise
