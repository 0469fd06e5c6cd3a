"""The syntax of an ASC file: a tree of `*KEYWORD values { }` that keeps its spacing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ....errors import FormatError
from ....text import parse_floats, parse_int, respell_number, shown
from ....text.spacing import FILE_PADDING, SPACE, count_line_ends, indent_of
from .layouts import LAYOUTS
from .row_writing import write_table
from .rows import Table, read_table
from .skin import Skin, read_skins, write_skin

MAX_DEPTH = 48
MAX_ENTRIES = 1_000_000
MAX_VALUES = 1000
SKINS = "MESH_SOFTSKINVERTS"

_WORD = re.compile(r'"[^"\r\n]*+"|[^ \t\r\n{}*"]++')
_ARGUMENTS = re.compile(rf"(?>(?:[ \t]*+(?:{_WORD.pattern})){{0,{MAX_VALUES}}})")
_ENTRY = re.compile(
    rf"([ \t\r\n]*+)(?:\*(\w++)({_ARGUMENTS.pattern})(?:([ \t\r\n]*+)\{{)?|\}})", re.ASCII
)
_UP_TO_BRACE = re.compile(r'(?:"[^"\r\n]*+"|[^"}]++|")*+')


@dataclass(eq=False, slots=True)
class Entry:
    """One keyword with its values. A block has `children`, and a list also a `table` or `skins`."""

    keyword: str
    arguments: str = ""  # the values, each with the spacing before it
    children: list["Entry"] | None = None
    table: Table | None = None
    skins: list[Skin] | None = None
    # The spacing before the keyword, the { and the }. None copies that of the neighbours.
    lead: str | None = field(default=None, repr=False)
    opening: str = field(default=" ", repr=False)
    closing: str | None = field(default=None, repr=False)
    line: int | None = None
    # The checks, the adapter and the writer each ask for every node's matrix.
    _parsed: tuple[str, tuple[float, ...]] = field(default=("", ()), init=False, repr=False)

    @property
    def key(self) -> str:
        return self.keyword.upper()

    @property
    def words(self) -> list[str]:
        """The values as they are spelt, with their quotes."""
        return _WORD.findall(self.arguments)

    def set_words(self, words: Sequence[str]) -> None:
        gaps = _WORD.split(self.arguments)[:-1] or [" "]
        gaps += ["\t"] * (len(words) - len(gaps))
        self.arguments = "".join(
            (gap or " ") + word for gap, word in zip(gaps, words, strict=False)
        )

    def first_words(self, count: int) -> list[str]:
        words = self.words
        if len(words) < count:
            cause = f"*{self.key} has {len(words)} values, but needs {count}"
            raise FormatError(cause, line=self.line)
        return words[:count]

    def numbers(self, count: int) -> list[float]:
        if self._parsed[0] != self.arguments or len(self._parsed[1]) != count:
            self._parsed = self.arguments, parse_floats(self.first_words(count), self.line)
        return list(self._parsed[1])

    def integer(self) -> int:
        return parse_int(self.first_words(1)[0], self.line)

    def set_numbers(self, values: Iterable[float], like: str = "0.000000") -> None:
        """Set the first values. One that stays the same keeps its spelling."""
        words = self.words
        for index, value in enumerate(values):
            old = words[index] if index < len(words) else like
            words[index : index + 1] = [respell_number(float(value), old)]
        self.set_words(words)

    def find(self, *keys: str) -> "Entry | None":
        for child in self.children or ():
            if child.keyword.upper() in keys:
                return child
        return None

    def find_all(self, *keys: str) -> list["Entry"]:
        return [child for child in self.children or () if child.keyword.upper() in keys]

    def walk(self) -> Iterator["Entry"]:
        """This entry and all below it, in the file's order."""
        yield self
        for child in self.children or ():
            yield from child.walk()


def read_tree(text: str) -> Entry:
    """A nameless block that holds the whole file, and closes with what follows the last entry."""
    siblings: list[Entry] = []
    blocks = [Entry("", children=siblings)]
    tables: dict[tuple[str, str], Table] = {}
    position, line = 0, 1
    for _ in range(MAX_ENTRIES):
        if not (found := _ENTRY.match(text, position)):
            blocks[0].closing = _read_end(text[position:], line, blocks)
            return blocks[0]
        lead, keyword, arguments, opening = found.groups()
        position = found.end()
        line += count_line_ends(lead)
        if keyword is None:
            if len(blocks) == 1:
                raise FormatError("this } closes no block. Remove it", line=line)
            blocks.pop().closing = lead
            siblings = blocks[-1].children or []
            continue
        entry = Entry(keyword, arguments)
        entry.lead, entry.line = lead, line
        siblings.append(entry)
        if opening is not None:
            if len(blocks) > MAX_DEPTH:
                raise FormatError(f"blocks are nested more than {MAX_DEPTH} deep", line=line)
            entry.opening = opening
            entry.children = siblings = []
            blocks.append(entry)
            line += count_line_ends(opening)
            if rows := _read_rows(entry, text, position, line, tables):
                position += len(rows)
                line += count_line_ends(rows)
    raise FormatError(f"the file has more than {MAX_ENTRIES:,} entries", line=line)


def _read_rows(
    entry: Entry, text: str, start: int, line: int, tables: dict[tuple[str, str], Table]
) -> str:
    """Take the body of a list in one go, and return its text. Other blocks have none."""
    key = entry.key
    if key in LAYOUTS:
        end = text.find("}", start)
    elif key == SKINS and (body := _UP_TO_BRACE.match(text, start)):
        end = body.end()
    else:
        return ""
    if end in (-1, len(text)):
        raise _unclosed(entry)
    rows = text[start:end].rstrip(SPACE)
    if key == SKINS:
        entry.skins = read_skins(rows, line)
    elif same := tables.get((key, rows)):  # Each frame of a mesh repeats its faces.
        entry.table = replace(same, values=same.values.copy(), first_line=line)
    else:
        entry.table = tables[key, rows] = read_table(key, rows, line)
    return rows


def _read_end(rest: str, line: int, blocks: list[Entry]) -> str:
    if rest.strip(FILE_PADDING):
        stray = rest.lstrip(SPACE)
        line += count_line_ends(rest[: len(rest) - len(stray)])
        found = shown(stray[:80].splitlines()[0])
        if stray.startswith('"'):
            raise FormatError(f"the quote before {found} is out of place or not closed", line=line)
        raise FormatError(f"expected a *KEYWORD or a }}, but found {found}", line=line)
    if len(blocks) > 1:
        raise _unclosed(blocks[-1])
    return rest


def _unclosed(block: Entry) -> FormatError:
    cause = f"the block {shown('*' + block.keyword)} is never closed"
    return FormatError(f"{cause}. The file is cut off, or a }} is missing", line=block.line)


def write_tree(root: Entry, line_end: str, step: str) -> str:
    pieces: list[str] = []

    def write_children(block: Entry, indent: str) -> None:
        children = block.children or []
        indent = next((indent_of(old.lead, indent) for old in children if old.lead), indent)
        for entry in children:
            if not _ARGUMENTS.fullmatch(entry.arguments):
                cause = f"*{entry.keyword} cannot hold the values {shown(entry.arguments)}"
                raise FormatError(cause)
            lead = entry.lead
            if lead is None:
                lead = line_end + indent if pieces else ""
            pieces.append(f"{lead}*{entry.keyword}{entry.arguments}")
            if entry.children is not None:
                write_block(entry, indent_of(lead, indent))

    def write_block(block: Entry, indent: str) -> None:
        pieces.append(block.opening + "{")
        if block.table:
            pieces.append(write_table(block.table, line_end, indent + step))
        pieces.extend(write_skin(skin, line_end) for skin in block.skins or ())
        write_children(block, indent + step)
        pieces.append((line_end + indent if block.closing is None else block.closing) + "}")

    write_children(root, "")
    return "".join(pieces) + (line_end if root.closing is None else root.closing)
