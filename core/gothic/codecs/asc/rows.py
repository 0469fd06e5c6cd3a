"""The lists of an ASC file, such as vertices and samples, read as whole arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ....errors import FormatError
from ....text import parse_float, shown
from ....text.spacing import SPACE, count_line_ends
from .layouts import LAYOUTS, MAX_ROWS, Layout

Floats = NDArray[np.float64]

_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)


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


def read_table(key: str, text: str, line: int) -> Table:
    table = Table.empty(key)
    table.spelling, table.first_line = text, line
    if text.count("*") > MAX_ROWS * table.layout.template.count("*"):
        raise FormatError(f"*{key} has more than {MAX_ROWS:,} rows", line=line)
    try:
        table.spelt_values = _read_usual(table.layout, text)
    except ValueError:
        table.spelt_values = _read_any(table)
    table.values = table.spelt_values.copy()
    return table


def _read_usual(layout: Layout, text: str) -> Floats:
    """Whole rows, one a line: a seventh off an import. Raises ValueError for anything else."""
    # But for their digits most lines are alike, so few have to be matched.
    shapes = {line.strip(SPACE) for line in set(text.translate(_DIGITS_TO_ZERO).split("\n"))} - {""}
    if not shapes or not all(map(layout.pattern.fullmatch, shapes)):
        raise ValueError
    places = [at for at, word in enumerate(layout.blank_row.split()) if "{}" in word]
    lines = text.replace(":", " ").split("\n")
    rows = np.asarray_chkfinite(np.loadtxt(lines, comments=None, usecols=places, ndmin=2))
    if "{groups}" in layout.columns:
        groups = rows[:, layout.columns.index("{groups}")]
        groups[:] = np.where(groups, 1 << (groups.astype(np.int64) - 1) % 32, 0)
    return rows


def _read_any(table: Table) -> Floats:
    layout, text = table.layout, table.spelling
    stride = len(layout.columns) + 1
    parts = layout.pattern.split(text)
    if "".join(parts[::stride]).strip(SPACE):
        raise _misfit(table.key, text, table.first_line or 1)
    values = np.empty((len(parts) // stride, stride - 1))
    for column in range(stride - 1):
        values[:, column] = _read_column(table, column, parts[column + 1 :: stride])
    return values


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
