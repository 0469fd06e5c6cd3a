"""The spacing that a part of a file keeps before it, called its lead, and quoted names."""

import re
from collections.abc import Iterable

from ..errors import FormatError
from .lines import shown

SPACE = " \t\r\n"
# Old editors end a file with Ctrl-Z, and some tools pad it with zeros.
FILE_PADDING = SPACE + "\x1a\0"

# Strip the end of a text before searching it with this.
LEAD_AND_LINE = re.compile(r"([ \t\r\n]*+)([^\r\n]*[^ \t\r\n])")

_BREAKS_QUOTES = re.compile(r'["\r\n\0]')


def count_line_ends(text: str) -> int:
    return text.count("\n") or text.count("\r")


def last_line_start(text: str) -> int:
    """Where the last line of `text` starts: 0 if it has no line end."""
    return max(text.rfind("\n"), text.rfind("\r")) + 1


def indent_of(lead: str | None, default: str = "") -> str:
    """The indentation of what follows `lead`, or `default` if that does not start a line."""
    if not lead or not (start := last_line_start(lead)) or lead[start:].strip(" \t"):
        return default
    return lead[start:]


def first_indent(leads: Iterable[str | None]) -> str:
    """One step of a file's indentation, given the leads of its parts; a tab if it has none."""
    return next(filter(None, map(indent_of, leads)), "\t")


def quoted(name: str) -> str:
    if _BREAKS_QUOTES.search(name):
        raise FormatError(f"the name {shown(name)} has a quote or a line break. Rename it")
    return f'"{name}"'


def unquoted(word: str) -> str:
    return word.removeprefix('"').removesuffix('"')
