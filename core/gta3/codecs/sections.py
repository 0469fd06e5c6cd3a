"""The text that IDE and IPL share: sections of rows, each from its name to `end`."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from ... import text
from ...errors import FormatError
from ...text.words import Value, open_text, respell

MAX_LINES = 200_000

_WORD = re.compile(r"([^\t-\r\x1c- ,]+)")
_COMMENT = re.compile(r"(?<![^ \t,])(?:#|//)")
NAME = re.compile(r"(?!#|//)[^\0- ,]+")
"""What one column can hold."""
_SECTION_NAME = re.compile(r"[a-z2][a-z]{2,3}")
_NUMBER_START = frozenset("0123456789+-.")


class Record(Protocol):
    """A row that is read into typed values."""

    spelling: str | None
    """The line that the row was read from; None for a new row."""

    def columns(self, section: str) -> list[Value]: ...


R = TypeVar("R", bound=Record)


@dataclass
class Section(Generic[R]):
    name: str
    """In lower case."""
    rows: list[R | str] = field(default_factory=list)
    """Comments, blank lines and rows without a type are text, with their line ends."""
    opening: str | None = None
    closing: str | None = None

    def first_words(self) -> list[str]:
        """Of the rows without a type."""
        return [word for row in self.rows if isinstance(row, str) for word in _words(row)[:1]]

    def row_count(self) -> int:
        return sum(not isinstance(row, str) or bool(_words(row)) for row in self.rows)


@dataclass
class SectionFile(Generic[R]):
    parts: list[Section[R] | str] = field(default_factory=list)
    """The sections, and the lines between them."""
    line_end: str = "\r\n"
    bom: bool = False
    final_line_end: bool = True

    TYPED: ClassVar[tuple[str, ...]]
    """The sections whose rows `read_row` reads."""

    @staticmethod
    def read_row(section: str, words: list[str], spelling: str) -> R:
        raise NotImplementedError

    @property
    def sections(self) -> list[Section[R]]:
        return [part for part in self.parts if not isinstance(part, str)]

    def section(self, name: str) -> Section[R]:
        """The last section of that name, which is added if there is none."""
        for section in reversed(self.sections):
            if section.name == name:
                return section
        added = Section[R](name)
        self.parts.append(added)
        return added

    def records(self) -> tuple[R, ...]:
        rows = chain.from_iterable(section.rows for section in self.sections)
        return tuple(row for row in rows if not isinstance(row, str))

    def remove(self, *records: R) -> None:
        """Remove these very rows, and not others that equal them."""
        gone = set(map(id, records))
        for section in self.sections:
            section.rows = [row for row in section.rows if id(row) not in gone]

    def row_counts(self) -> dict[str, int]:
        counts = Counter[str]()
        for section in self.sections:
            counts[section.name] += section.row_count()
        return dict(+counts)


F = TypeVar("F", bound=SectionFile[Any])


def comment_start(line: str) -> int:
    found = _COMMENT.search(line) if "#" in line or "//" in line else None
    return found.start() if found else len(line)


def _words(line: str, number: int | None = None) -> list[str]:
    row = line[: comment_start(line)]
    text.refuse_no_break_space(row, line=number)
    return _WORD.findall(row)


def read_into(document: F, data: bytes) -> F:
    source, document.bom, document.final_line_end = open_text(data)
    document.line_end = text.line_end(source)
    if text.count_lines(source) > MAX_LINES:
        raise FormatError(f"the file has more than {MAX_LINES:,} lines. Split it")
    lines = enumerate(text.split_lines(source), 1)
    has_other_text = False
    for number, line in lines:
        words = _words(line, number)
        name = words[0].lower() if words else ""
        if len(words) == 1 and name != "end" and _SECTION_NAME.fullmatch(name):
            document.parts.append(_read_section(document, Section(name, [], line), number, lines))
            continue
        if len(words) > 1 and name[0] in _NUMBER_START:
            cause = f'this row is in no section. Put it between "{document.TYPED[0]}" and "end"'
            raise FormatError(cause, line=number)
        has_other_text |= bool(words)
        document.parts.append(line)
    if has_other_text and not document.sections:
        cause = f'there is no section, such as "{document.TYPED[0]}", in this text'
        raise FormatError(cause, line=1)
    return document


def _read_section(
    document: SectionFile[R], section: Section[R], start: int, lines: Iterator[tuple[int, str]]
) -> Section[R]:
    typed = section.name in document.TYPED
    for number, line in lines:
        words = _words(line, number)
        if len(words) == 1 and _SECTION_NAME.fullmatch(name := words[0].lower()):
            if name != "end":
                break
            section.closing = line
            return section
        try:
            is_record = typed and words
            section.rows.append(document.read_row(section.name, words, line) if is_record else line)
        except FormatError as error:
            hint = ". Separate columns with commas, not semicolons" if ";" in line else ""
            raise FormatError(error.cause + hint, line=number) from None
    cause = f'the section "{section.name}" has no "end". Add one, unless the file is cut off'
    raise FormatError(cause, line=start)


def serialise(document: SectionFile[R]) -> bytes:
    end = document.line_end
    lines: list[str] = []
    for part in document.parts:
        if isinstance(part, str):
            lines.append(part)
            continue
        lines.append(part.opening or part.name)
        template = _template(part)
        for row in part.rows:
            if isinstance(row, str):
                lines.append(row)
                continue
            try:
                lines.append(_spell(row.columns(part.name), row.spelling or template))
            except FormatError as error:
                raise FormatError(error.cause, line=len(lines) + 1) from None
        lines.append(part.closing or "end")
    source = "".join(line if line.endswith(("\r", "\n")) else line + end for line in lines)
    return text.encode(
        source if document.final_line_end else source.removesuffix(end), document.bom
    )


def _template(section: Section[R]) -> str:
    """The indentation and separator of the section's first row, for new rows."""
    for row in section.rows:
        if not isinstance(row, str) and row.spelling:
            indent, _, gap = _WORD.split(row.spelling, maxsplit=2)[:3]
            return f"{indent}0{gap}0"
    return "0, 0"


def _spell(columns: list[Value], line: str) -> str:
    with suppress(ValueError):  # Nearly all rows are unedited.
        said = [type(value)(word) for value, word in zip(columns, _words(line), strict=True)]
        if said == columns:
            return line
    cut = comment_start(line)
    return respell(line[:cut], _WORD, columns, _spell_name) + line[cut:]


def _spell_name(name: str, old: str) -> str:
    if name != old and not NAME.fullmatch(name):
        cause = f"the name {text.shown(name)} is empty, or has a space, a comma or a comment sign"
        raise FormatError(f"{cause}. Rename it")
    text.refuse_no_break_space(name if name != old else "")
    return name
