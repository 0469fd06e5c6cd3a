"""gta3.dat and default.dat: the files that the game loads, a keyword and a path a line."""

import codecs
import re
from typing import NamedTuple

from ...files.lookup import parts_of
from ...text import code_page

_ORDER = ("CDIMAGE", "IDE", "COLFILE", "IPL")
_LINE = re.compile(rb"[ \t]*(COLFILE[ \t]+\d{1,9}|[A-Z]+)[ \t]+([^#]*)", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    """From 1."""
    keyword: str
    """In capitals."""
    path: str
    """From the game's folder, as it is spelled."""


def lines(data: bytes) -> list[Line]:
    """Those that name a file."""
    found = []
    for number, text in enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if text.strip().upper() == b"EXIT":
            break
        if (match := _LINE.match(text)) and (path := match[2].strip()):
            keyword = match[1].split()[0].decode().upper()
            found.append(Line(number, keyword, code_page.decode(path)))
    return found


def with_line(data: bytes, keyword: str, path: str) -> bytes:
    """A new IDE, COLFILE or IPL follows the last of its kind, or of those that it relies on."""
    found = lines(data)
    if any(
        each.keyword == keyword and parts_of(each.path.lower()) == parts_of(path.lower())
        for each in found
    ):
        return data
    earlier = _ORDER[: _ORDER.index(keyword) + 1]
    at = max((each.number for each in found if each.keyword in earlier), default=0)
    body = data.removeprefix(codecs.BOM_UTF8)
    rows = body.splitlines(keepends=True)
    end = b"\n" if b"\n" in body and b"\r\n" not in body else b"\r\n"
    # Collision of island 0 is loaded everywhere.
    row = code_page.encode(f"{keyword}{' 0' * (keyword == 'COLFILE')} {path}")
    rows.insert(at, end + row if at and not rows[at - 1].endswith((b"\n", b"\r")) else row + end)
    return data[: len(data) - len(body)] + b"".join(rows)
