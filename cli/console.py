"""Exit statuses, and where output goes: results to stdout, all else to stderr."""

import json
import math
import sys

FINE = 0
FAILED = 1
WRONG_USAGE = 2
INTERRUPTED = 130


class UsageError(Exception):
    """The command line asks for something that cannot be done."""


def printable(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(_finite(value), indent=2))


def _finite(value: object) -> object:
    """JSON has no NaN or infinity, so they become text."""
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value
