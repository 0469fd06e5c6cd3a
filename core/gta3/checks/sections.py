"""What holds for the sections of an IDE as of an IPL."""

from collections.abc import Iterator

from ...game.rules import Findings, Part
from ..codecs.sections import R, Section, SectionFile


def layout(document: SectionFile[R]) -> Findings:
    """Oldbones reads more spellings of a section's first and last line than the game does."""
    for line, section in _numbered_sections(document):
        ends = {line: (section.opening, section.name)}
        ends[line + len(section.rows) + 1] = section.closing, "end"
        for number, (typed, word) in ends.items():
            if typed and not typed.lstrip(" \t,").startswith(word):
                message = f'the game knows "{word}" only in lower case'
                yield Part(f"line {number}").warning(message, "Write it so")
        if document.bom and line == 1:
            message = f'a byte order mark hides the name of the section "{section.name}"'
            yield Part("line 1").warning(message, "Save it as ANSI text")


def numbered_rows(document: SectionFile[R]) -> Iterator[tuple[int, R]]:
    """The typed rows, each with its line."""
    for line, section in _numbered_sections(document):
        for number, row in enumerate(section.rows, line + 1):
            if not isinstance(row, str):
                yield number, row


def _numbered_sections(document: SectionFile[R]) -> Iterator[tuple[int, Section[R]]]:
    line = 0
    for part in document.parts:
        line += 1
        if not isinstance(part, str):
            yield line, part
            line += len(part.rows) + 1
