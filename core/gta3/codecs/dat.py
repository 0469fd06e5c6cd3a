"""gta3.dat and default.dat: the files that the game loads, a keyword and a path a line."""

import codecs
import re
from typing import NamedTuple

from ...text import code_page

_LINE = re.compile(rb"[ \t]*(COLFILE[ \t]+(\d{1,9})|[A-Z]+)[ \t]+([^#]*)", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    """From 1."""
    keyword: str
    """In capitals."""
    path: str
    """From the game's folder, as it is spelled."""
    island: int = 0
    """Of a COLFILE: 1 to 3, or 0 for everywhere."""


def lines(data: bytes) -> list[Line]:
    """Those that name a file."""
    found = []
    for number, text in enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if text.strip().upper() == b"EXIT":
            break
        if (match := _LINE.match(text)) and (path := match[3].strip()):
            keyword = match[1].split()[0].decode().upper()
            found.append(Line(number, keyword, code_page.decode(path), int(match[2] or 0)))
    return found
