"""The lists of an ASC file, such as vertices and samples, read as whole arrays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from itertools import accumulate, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from ....errors import FormatError
from ....text import parse_float, shown
from ..syntax import SPACE, count_line_ends
from .digits import read_numbers, with_zeros
from .layouts import LAYOUTS, MAX_ROWS, Layout

Floats = NDArray[np.float64]

_PIECE_LENGTH = 1 << 18
"""Of text that is read at once. Its arrays then stay in the processor's cache."""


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


def read_tables(tables: Sequence[Table]) -> None:
    """Give each the values that it spells. Frames repeat their faces, which are read once."""
    kinds: dict[str, dict[str, None]] = defaultdict(dict)
    for table in tables:
        kinds[table.key][table.spelling] = None
    read = {key: _read_plain(LAYOUTS[key], list(texts)) for key, texts in kinds.items()}
    for table in tables:
        known = read[table.key]
        if table.spelling not in known:
            known[table.spelling] = _read_any(table)
        table.spelt_values = known[table.spelling]
        table.values = table.spelt_values.copy()


def _read_plain(layout: Layout, texts: list[str]) -> dict[str, Floats]:
    """The rows of each text, if all have the usual spelling and no fault; else of none."""
    spelt = [text.encode("latin-1") for text in texts]
    counts = [_count(text, "*") // layout.template.count("*") for text in spelt]
    if max(counts) > MAX_ROWS:
        return {}
    numbers, shapes = [np.empty(0)], set[bytes]()
    for piece in _pieces(b"\n".join(spelt)):
        # But for their digits most lines are alike, so few have to be matched.
        new_shapes = set(BytesIO(with_zeros(piece))) - shapes
        if not all(map(layout.plain_line.fullmatch, new_shapes)):
            return {}
        shapes |= new_shapes
        numbers.append(read_numbers(piece))
    rows = np.concatenate(numbers).reshape(-1, len(layout.columns))
    if not np.isfinite(rows).all():
        return {}
    if "{groups}" in layout.columns:
        groups = rows[:, layout.columns.index("{groups}")]
        groups[:] = np.where(groups, 1 << (groups.astype(np.int64) - 1) % 32, 0)
    spans = pairwise(accumulate(counts, initial=0))
    return {text: rows[start:end] for text, (start, end) in zip(texts, spans, strict=True)}


def _count(text: bytes, letter: str) -> int:
    """Several times as quick as `bytes.count`."""
    return np.count_nonzero(np.frombuffer(text, np.uint8) == ord(letter))


def _pieces(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + _PIECE_LENGTH) + 1 or len(text)
        yield text[start:end]
        start = end


def _read_any(table: Table) -> Floats:
    layout, text = table.layout, table.spelling
    if text.count("*") > MAX_ROWS * layout.template.count("*"):
        raise FormatError(f"*{table.key} has more than {MAX_ROWS:,} rows", line=table.first_line)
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
