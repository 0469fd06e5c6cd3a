"""Bytes to text and back, and the lines of that text.

`str.splitlines`, `str.split` and `str.strip` take the letters 0x85 and 0xA0 for spaces: avoid them.
"""

import codecs
import re

from ..errors import FormatError
from . import code_page

_LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SHOWN_LENGTH = 40
_NO_BREAK_SPACE = re.compile("[\xc2\u0412]?\xa0")
"""Also its two bytes of UTF-8, as the Latin and the Cyrillic code pages read them."""


def decode(data: bytes) -> tuple[str, bool]:
    """The text, and whether a UTF-8 byte order mark came before it."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 0 in data[:2]:
        raise FormatError("the file is UTF-16 or binary. Save it as ANSI or UTF-8 text", offset=0)
    return code_page.decode(data.removeprefix(codecs.BOM_UTF8)), data.startswith(codecs.BOM_UTF8)


def encode(text: str, bom: bool = False) -> bytes:
    try:
        return (codecs.BOM_UTF8 if bom else b"") + code_page.encode(text)
    except code_page.MissingLetterError as error:
        error.line = line_at(text, error.position)
        raise


def line_at(text: str, offset: int) -> int:
    """The line, from 1, that holds `offset`. It scans the text: use it for errors."""
    ends = text.count("\n", 0, offset) + text.count("\r", 0, offset)
    return 1 + ends - text.count("\r\n", 0, offset + 1)


def count_lines(text: str) -> int:
    """Quickly, so that a limit is tested before any line is read."""
    return line_at(text, len(text)) - 1


def line_end(text: str) -> str:
    """The first line end of the text; without one CRLF, which the games' own tools write."""
    found = _LINE_END.search(text)
    return found[0] if found else "\r\n"


def split_lines(text: str) -> list[str]:
    """The lines with their ends, so that joining them gives the text."""
    return _LINE.findall(text)


def _has_no_break_space(text: str) -> bool:
    """Among other letters outside ASCII, its byte is more likely part of a word."""
    return "\xa0" in text and _NO_BREAK_SPACE.sub("", text).isascii()


def refuse_no_break_space(text: str, *, line: int | None = None, offset: int | None = None) -> None:
    """Text that is copied from a web page has them, and no editor shows them."""
    if _has_no_break_space(text):
        cause = "this line has a no-break space. Type a plain space in its place"
        raise FormatError(cause, line=line, offset=offset)


def shown(word: str) -> str:
    """A word of a file, quoted and short enough for a one-line message."""
    if _has_no_break_space(word):
        word = _NO_BREAK_SPACE.sub("<no-break space>", word)
    start = word[:_SHOWN_LENGTH]
    if not start.isprintable():
        start = "".join(letter if letter.isprintable() else "?" for letter in start)
    return f'"{start}{"..." if len(word) > _SHOWN_LENGTH else ""}"'
