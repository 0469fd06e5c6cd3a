"""What the game will reject or get wrong in a file."""

import re
from typing import Any

import numpy as np

from .context import Context
from .errors import FormatError
from .files.disk import read_bytes
from .formats import read, type_of_document
from .report import Finding, errors_first

_CONTROL = re.compile(r"[\0-\x1f\x7f-\xa0\xad]")


def check_document(document: Any, context: Context) -> list[Finding]:
    """The faults of a Document of the format that `context.path` names, errors first."""
    rules = type_of_document(document, context.path).role.checks
    findings: dict[Finding, None] = {}
    try:
        with np.errstate(all="ignore"):
            for finding in rules.check(document, context):
                findings[finding] = None
    except FormatError as error:
        findings[_refusal(error, context)] = None
    return errors_first(findings)


def check_file(context: Context) -> list[Finding]:
    """The faults of the file at `context.path`. One that cannot be read has that as its error."""
    try:
        read_bytes(context.path, 0)  # A mistyped folder is missing, not of an unknown kind.
        document = read(context.path)
    except FormatError as error:
        return [_refusal(error, context)]
    return check_document(document, context)


def _refusal(error: FormatError, context: Context) -> Finding:
    if error.path == context.path:
        error.path = None
    place = str(error).removesuffix(error.cause).removesuffix(": ")
    # Both may quote a damaged name, which must not reach a terminal as control characters.
    return Finding("error", _CONTROL.sub("?", error.cause), _CONTROL.sub("?", place))
