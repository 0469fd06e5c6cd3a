"""WEAR: a text table that names a model's materials, and then its lightmaps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...errors import FormatError
from ...text import (
    count_lines,
    decode,
    encode,
    line_end,
    parse_int,
    respell_number,
    shown,
    split_lines,
)

MAX_ROWS = 1 << 16
"""The game refers to a row with 16 bits."""
MAX_LINES = 3 * MAX_ROWS
MAX_TABLE_BYTES = 4 << 20

_HEADING = "LIGHTMAPS"
# Old tools end a text with Ctrl-Z or a zero.
BLANK = " \t\r\n\x1a\0"
_WORD = re.compile(f"[^{BLANK}]+")
_LINE = re.compile(f"([{BLANK}]*)([^{BLANK}]+)([ \t]*)([^{BLANK}]*)(.*)", re.DOTALL)


@dataclass
class Spelling:
    """How a line was typed."""

    before: str = ""
    """Blank lines and the indent."""
    first_word: str = ""
    gap: str = " "
    after: str | None = None
    """The rest of the line, with its end."""

    @property
    def blank_lines(self) -> int:
        return count_lines(self.before)


@dataclass
class Row:
    name: str
    legacy_id: int = 0
    """The game reads it and never uses it."""
    spelling: Spelling = field(default_factory=Spelling)

    @property
    def ignored_text(self) -> str:
        """What follows the name, which ends at the first space."""
        return (self.spelling.after or "").strip(BLANK)


@dataclass
class Document:
    materials: list[Row] = field(default_factory=list)
    lightmaps: list[Row] = field(default_factory=list)
    material_count: Spelling = field(default_factory=Spelling)
    lightmap_count: Spelling = field(default_factory=Spelling)
    heading: Spelling | None = None
    ending: str = ""
    line_end: str = "\r\n"
    ends_last_line: bool = True
    bom: bool = False

    @property
    def lacks_blank_line(self) -> bool:
        """Whether LIGHTMAPS follows the rows directly, which one of the game's readers rejects."""
        if not self.lightmaps or self.heading is None:
            return False
        return not self.heading.blank_lines


@dataclass
class _Line:
    number: int
    second_word: str
    spelling: Spelling


def parse(data: bytes) -> Document:
    if len(data) > MAX_TABLE_BYTES:
        raise FormatError(f"the table has {len(data):,} bytes; the limit is {MAX_TABLE_BYTES:,}")
    text, bom = decode(data)
    if count_lines(text) > MAX_LINES:
        raise FormatError(f"the table has more than {MAX_LINES:,} lines. Split it")
    document = Document(line_end=line_end(text), bom=bom)
    last_word_end = len(text.rstrip(BLANK))
    rest, *blank_lines = split_lines(text[last_word_end:]) or [""]
    document.ending = "".join(blank_lines)
    document.ends_last_line = rest.endswith(("\r", "\n"))
    if not document.ends_last_line:
        rest += document.line_end
    lines = list(_lines(text[:last_word_end] + rest))
    if not lines:
        raise FormatError("the table is empty. It starts with its number of materials", line=1)
    words = [line.spelling.first_word.upper() for line in lines]
    heading = words.index(_HEADING, 1) if _HEADING in words[1:] else len(lines)
    document.material_count, document.materials = _section(lines[:heading], "material")
    if heading < len(lines):
        document.heading = _alone(lines[heading], _HEADING)
        if heading + 1 == len(lines):
            cause = f"no count follows {_HEADING}. Add the lightmaps, or remove this line"
            raise FormatError(cause, line=lines[heading].number)
        document.lightmap_count, document.lightmaps = _section(lines[heading + 1 :], "lightmap")
    return document


def _lines(text: str) -> Iterator[_Line]:
    blank: list[str] = []
    for number, line in enumerate(split_lines(text), 1):
        found = _LINE.fullmatch(line)
        if found is None:
            blank.append(line)
            continue
        indent, first, gap, second, after = found.groups()
        yield _Line(number, second, Spelling("".join(blank) + indent, first, gap, after))
        blank.clear()


def _alone(line: _Line, what: str) -> Spelling:
    if line.second_word:
        cause = f"expected {what} alone on this line, but {shown(line.second_word)} follows"
        raise FormatError(cause, line=line.number)
    return replace(line.spelling, gap="", after=f"{line.spelling.gap}{line.spelling.after}")


def _section(lines: list[_Line], kind: str) -> tuple[Spelling, list[Row]]:
    first, *rest = lines
    count = parse_int(first.spelling.first_word, first.number)
    spelling = _alone(first, f"the number of {kind}s")
    if not 0 < count <= MAX_ROWS:
        cause = f"{count:,} {kind}s are declared; a table has 1 to {MAX_ROWS:,}"
        raise FormatError(cause, line=first.number)
    rows = [_row(line, kind) for line in rest]
    if count != len(rows):
        cause = f"{count:,} {kind}s are declared, but {len(rows):,} follow. Correct the count"
        raise FormatError(cause, line=first.number)
    return spelling, rows


def _row(line: _Line, kind: str) -> Row:
    word = line.spelling.first_word
    if not line.second_word:
        cause = f"expected an id, a space and a {kind}'s name, but found only {shown(word)}"
        raise FormatError(cause, line=line.number)
    return Row(line.second_word, parse_int(word, line.number), line.spelling)


def serialise(document: Document) -> bytes:
    end = document.line_end
    lines = _section_lines(document.materials, document.material_count, "material", end)
    if document.lightmaps:
        heading = document.heading or Spelling(end, _HEADING)
        lines.append(heading.before + heading.first_word + (heading.after or end))
        lines += _section_lines(document.lightmaps, document.lightmap_count, "lightmap", end)
    text = "".join(lines)
    if not document.ends_last_line:
        text = text.removesuffix(end)
    return encode(text + document.ending, document.bom)


def _section_lines(rows: list[Row], count: Spelling, kind: str, end: str) -> list[str]:
    if not 0 < len(rows) <= MAX_ROWS:
        raise FormatError(f"the table has {len(rows):,} {kind}s; it must have 1 to {MAX_ROWS:,}")
    lines = [_spelled(len(rows), "", count, end)]
    for row in rows:
        if not _WORD.fullmatch(row.name):
            raise FormatError(f"a {kind}'s name must be one word. Rename {shown(row.name)}")
        lines.append(_spelled(row.legacy_id, row.spelling.gap + row.name, row.spelling, end))
    return lines


def _spelled(number: int, name: str, spelling: Spelling, end: str) -> str:
    word = respell_number(number, spelling.first_word)
    return spelling.before + word + name + (spelling.after or end)


def summarise(document: Document) -> dict[str, object]:
    facts: dict[str, object] = {
        "materials": [row.name for row in document.materials],
        "lightmaps": [row.name for row in document.lightmaps],
        "legacy_ids": [row.legacy_id for row in document.materials],
    }
    rows = document.materials + document.lightmaps
    if ignored := {row.name: row.ignored_text for row in rows if row.ignored_text}:
        facts["ignored_after_name"] = ignored
    return facts
