"""The lists of an ASC file, such as vertices and samples, read and written as whole arrays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ....errors import FormatError
from ....text import parse_float, shown, spell_float
from ..syntax import SPACE, count_line_ends, indent_of

MAX_ROWS = 2_000_000
ALL_SMOOTHING_GROUPS = 2**32 - 1

Floats = NDArray[np.float64]

# What a column holds. A loose float may be an old C library's NaN, "1.#QNAN0", and then reads as 0.
_COLUMNS = {
    "{row}": r"(\d{1,9}+)",
    "{int}": r"([-+]?\d{1,9}+)",
    "{edge}": r"(\d)",
    "{float}": r"([-+.\de]++)",
    "{loose}": r"([-+.\de]++(?:#\w++)?)",
    "{groups}": r"(\d{1,10}+(?:, ?\d{1,10}+){0,31})",
}
_FLOATS = ("{float}", "{loose}")
_COLUMN = re.compile(r"\{\w+\}")
_BEFORE_KEYWORD = re.compile(r"(?<=:)\s+|\s+(?=\*)")


@dataclass(frozen=True)
class Layout:
    """A row as 3ds Max writes it. Other exporters leave out what is in brackets."""

    template: str
    count: str | None = None  # the keyword that declares the number of rows

    @cached_property
    def columns(self) -> list[str]:
        return _COLUMN.findall(self.template)

    @cached_property
    def defaults(self) -> list[float]:
        return [float(kind == "{edge}") for kind in self.columns]

    @cached_property
    def blank_row(self) -> str:
        return _COLUMN.sub("{}", self.template).replace("[", "").replace("]", "")

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        source = re.sub(r"\s+", " ", _BEFORE_KEYWORD.sub("~", self.template))
        marks = {"*": r"\*", "[": "(?:", "]": ")?", "~": r"\s*+", " ": r"[ \t]++"}
        source = _COLUMN.sub(lambda kind: _COLUMNS[kind[0]], source.translate(str.maketrans(marks)))
        return re.compile(source, re.ASCII | re.IGNORECASE)

    @cached_property
    def plain_lines(self) -> re.Pattern[str] | None:
        """A whole list with a keyword and its numbers on each line, if rows have no other parts."""
        keyword, *columns = self.template.split()
        if columns != self.columns:
            return None
        row = "".join(r"[ \t]++" + _COLUMNS[kind].replace("(", "(?:", 1) for kind in columns)
        return re.compile(rf"(?:[ \t\r]*+\n[ \t\r\n]*+{re.escape(keyword)}{row})++", re.ASCII)


_XYZ = "\t{float}\t{float}\t{float}"
_ABC = "\t{int}\t{int}\t{int}"
_NORMAL = "\t{loose}\t{loose}\t{loose}"
LAYOUTS = {
    "MESH_VERTEX_LIST": Layout("*MESH_VERTEX {row}" + _XYZ, "MESH_NUMVERTEX"),
    "MESH_FACE_LIST": Layout(
        "*MESH_FACE    {row}:    A:    {int} B:    {int} C:    {int}"
        "[ AB:    {edge} BC:    {edge} CA:    {edge}]"
        "[\t *MESH_SMOOTHING[ {groups}]][ \t*MESH_MTLID {int}]",
        "MESH_NUMFACES",
    ),
    "MESH_TVERTLIST": Layout("*MESH_TVERT {row}\t{loose}\t{loose}[\t{loose}]", "MESH_NUMTVERTEX"),
    "MESH_TFACELIST": Layout("*MESH_TFACE {row}" + _ABC, "MESH_NUMTVFACES"),
    "MESH_CVERTLIST": Layout("*MESH_VERTCOL {row}" + _XYZ, "MESH_NUMCVERTEX"),
    "MESH_CFACELIST": Layout("*MESH_CFACE {row}" + _ABC, "MESH_NUMCVFACES"),
    "MESH_NORMALS": Layout(
        "*MESH_FACENORMAL {row}" + _NORMAL + 3 * ("\n\t*MESH_VERTEXNORMAL {int}" + _NORMAL)
    ),
    "CONTROL_POS_TRACK": Layout("*CONTROL_POS_SAMPLE {int}" + _XYZ),
    "CONTROL_ROT_TRACK": Layout("*CONTROL_ROT_SAMPLE {int}" + _XYZ + "\t{float}"),
    "CONTROL_SCALE_TRACK": Layout("*CONTROL_SCALE_SAMPLE {int}" + 2 * _XYZ + "\t{float}"),
}


@dataclass(eq=False)
class Table:
    """A list's numbers, one row of `values` for each of its rows, and how the file spelt them."""

    key: str
    values: Floats
    spelling: str = field(default="", repr=False)
    spelt_values: Floats = field(default_factory=lambda: np.empty((0, 0)), repr=False)
    first_line: int | None = None

    @classmethod
    def empty(cls, key: str) -> "Table":
        return cls(key, np.empty((0, len(LAYOUTS[key].columns))))

    @property
    def layout(self) -> Layout:
        return LAYOUTS[self.key]

    def resize(self, count: int) -> None:
        """Drop rows from the end, or add rows of defaults there."""
        added = np.tile(self.layout.defaults, (max(count - len(self.values), 0), 1))
        self.values = np.concatenate([self.values[:count], added])
        if self.layout.columns[0] == "{row}":
            self.values[:, 0] = np.arange(count)

    def line_of(self, row: int) -> int | None:
        """The line that held a row when the file was read."""
        found = next(islice(self.layout.pattern.finditer(self.spelling), row, None), None)
        if found is None or self.first_line is None:
            return None
        return self.first_line + count_line_ends(self.spelling[: found.start()])


def read_table(key: str, text: str, first_line: int) -> Table:
    layout = LAYOUTS[key]
    if text.count("*") > MAX_ROWS * layout.template.count("*"):
        raise FormatError(f"*{key} has more than {MAX_ROWS:,} rows", line=first_line)
    if (plain := _read_plain_lines(layout, text)) is not None:
        return Table(key, plain, text, plain.copy(), first_line)
    stride = len(layout.columns) + 1
    parts = layout.pattern.split(text)
    if "".join(parts[::stride]).strip(SPACE):
        raise _misfit(key, text, first_line)
    values = np.empty((len(parts) // stride, stride - 1))
    table = Table(key, values, text, first_line=first_line)
    for column in range(stride - 1):
        values[:, column] = _read_column(table, column, parts[column + 1 :: stride])
    table.spelt_values = values.copy()
    return table


def _read_plain_lines(layout: Layout, text: str) -> Floats | None:
    """The quick way for the usual spelling. Other spellings, and all faults, give None."""
    if not layout.plain_lines or not layout.plain_lines.fullmatch(text):
        return None
    columns = range(1, len(layout.columns) + 1)
    try:
        values = np.loadtxt(text.splitlines(), comments=None, usecols=columns, ndmin=2)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def _misfit(key: str, text: str, first_line: int) -> FormatError:
    """The error for the first text that is not a row."""
    layout = LAYOUTS[key]
    end = 0
    for row in layout.pattern.finditer(text):
        if text[end : row.start()].strip(SPACE):
            break
        end = row.end()
    rest = text[end:].lstrip(SPACE)
    found = shown(" ".join(rest[:80].splitlines()[0].split()))
    example = " ".join(layout.blank_row.replace("{}", "0").split())
    return FormatError(
        f'expected a row such as "{example}" or the }} of *{key}, but found {found}',
        line=first_line + count_line_ends(text[: len(text) - len(rest)]),
    )


def _read_column(table: Table, column: int, words: Sequence[str]) -> Floats | list[float]:
    kind = table.layout.columns[column]
    if kind != "{groups}":
        try:
            numbers = np.fromiter(map(float, words), np.float64, len(words))
            if np.isfinite(numbers).all():
                return numbers
        except (TypeError, ValueError):
            pass
    meanings = dict.fromkeys(words, table.layout.defaults[column])
    for word in filter(None, meanings):
        try:
            meanings[word] = _read_word(kind, word)
        except FormatError as error:
            error.line = table.line_of(words.index(word))
            raise
    return [meanings[word] for word in words]


def _read_word(kind: str, word: str) -> float:
    if kind == "{groups}":
        return sum({1 << (group - 1) % 32 for group in map(int, word.split(",")) if group})
    return 0.0 if "#" in word else parse_float(word)


def write_table(table: Table, line_end: str, indent: str) -> str:
    """The rows, in which each unchanged number is spelt as it was. New lists get `indent`."""
    if np.array_equal(table.values, table.spelt_values):
        return table.spelling
    _check_fit(table)
    layout = table.layout
    old_rows = list(layout.pattern.finditer(table.spelling))
    kept = old_rows[: len(table.values)]
    if old_rows:
        indent = indent_of(table.spelling[: old_rows[-1].start()], indent)
    blank_row = layout.blank_row.replace("\n", line_end + indent)
    if old_rows and None not in old_rows[-1].groups():
        blank_row = _with_words(old_rows[-1], ["{}"] * len(layout.columns))
    added = table.values[len(kept) :]
    columns = [_spell_column(kind, added[:, index]) for index, kind in enumerate(layout.columns)]
    new_rows = map((line_end + indent + blank_row).format, *columns)
    return "".join([*_edited_rows(table, old_rows, blank_row), *new_rows])


def _edited_rows(table: Table, old_rows: list[re.Match[str]], blank_row: str) -> list[str]:
    count = min(len(old_rows), len(table.values))
    if not count:
        return []
    # A number that only moved to another row keeps all of its digits.
    spellings = [
        dict(zip(numbers, words, strict=True))
        for numbers, words in zip(
            table.spelt_values.T.tolist(),
            zip(*(row.groups() for row in old_rows), strict=True),
            strict=True,
        )
    ]
    changed = table.values[:count] != table.spelt_values[:count]
    pieces: list[str] = []
    end = 0
    for index in np.flatnonzero(changed.any(axis=1)).tolist():
        row = old_rows[index]
        words = list(row.groups())
        fits = None not in words or not any(changed[index] & [word is None for word in words])
        for column, value in enumerate(table.values[index].tolist()):
            if changed[index, column] or (words[column] is None and not fits):
                kind = table.layout.columns[column]
                words[column] = spellings[column].get(value) or _spell(kind, value, words[column])
        pieces.append(table.spelling[end : row.start()])
        pieces.append(_with_words(row, words) if fits else blank_row.format(*words))
        end = row.end()
    return [*pieces, table.spelling[end : old_rows[count - 1].end()]]


def _with_words(row: re.Match[str], words: Sequence[str | None]) -> str:
    pieces: list[str] = []
    end = row.start()
    for group, word in enumerate(words, 1):
        if word is not None:
            pieces += row.string[end : row.start(group)], word
            end = row.end(group)
    return "".join(pieces) + row.string[end : row.end()]


def _spell(kind: str, value: float, like: str | None = None) -> str:
    if kind in _FLOATS:
        return spell_float(value, like or "0")
    if kind == "{groups}":
        return ",".join(str(bit + 1) for bit in range(32) if int(value) >> bit & 1) or "0"
    return str(int(value))


def _spell_column(kind: str, values: Floats) -> list[str]:
    if kind in _FLOATS:
        return list(map("{:.6f}".format, values.tolist()))
    words = {value: _spell(kind, value) for value in np.unique(values).tolist()}
    return [words[value] for value in values.tolist()]


def _check_fit(table: Table) -> None:
    columns = table.layout.columns
    if table.values.shape[1:] != (len(columns),) or len(table.values) > MAX_ROWS:
        raise FormatError(f"*{table.key} holds up to {MAX_ROWS:,} rows of {len(columns)} numbers")
    ranges = {"{edge}": (0, 1), "{groups}": (0, ALL_SMOOTHING_GROUPS)}
    for kind, values in zip(columns, table.values.T, strict=True):
        fits = np.isfinite(values)
        if kind not in _FLOATS:
            low, high = ranges.get(kind, (1 - 10**9, 10**9 - 1))
            fits &= (values == np.trunc(values)) & (values >= low) & (values <= high)
        if not fits.all():
            row = int(fits.argmin())
            raise FormatError(f"row {row} of *{table.key} cannot hold the number {values[row]}")
