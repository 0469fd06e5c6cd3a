"""A locked file, a full disk or Ctrl-C at a chosen moment of a save."""

import errno
import shutil
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from oldbones.core import FormatError
from oldbones.core.errors import ConflictError

FAILURES = {
    "locked": lambda: PermissionError(errno.EACCES, "Permission denied"),
    "full": lambda: OSError(errno.ENOSPC, "No space left on device"),
    "interrupted": KeyboardInterrupt,
}
_OPERATIONS = [
    (Path, "mkdir"),
    (Path, "write_bytes"),
    (Path, "replace"),
    (shutil, "copy2"),
    (shutil, "copymode"),
]


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


@contextmanager
def failing(number, failure):
    """The file operation of this number fails. An interrupt comes just after it instead."""
    attempt = SimpleNamespace(calls=0, failed=False)

    def wrapped(operation):
        def call(*arguments, **options):
            attempt.calls += 1
            if attempt.calls != number + 1:
                return operation(*arguments, **options)
            if failure == "interrupted":
                operation(*arguments, **options)
            attempt.failed = True
            raise FAILURES[failure]()

        return call

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in _OPERATIONS:
            patch.setattr(owner, name, wrapped(getattr(owner, name)))
        try:
            yield attempt
        except (FormatError, KeyboardInterrupt) as error:
            if not attempt.failed or isinstance(error, ConflictError):
                raise
