"""The text of a list, in which only the edited numbers are spelt anew."""

import re
from collections.abc import Sequence

import numpy as np

from ....errors import FormatError
from ....text import spell_float
from ....text.spacing import indent_of
from .layouts import ALL_SMOOTHING_GROUPS, FLOAT_COLUMNS, MAX_ROWS
from .rows import Floats, Table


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
    if kind in FLOAT_COLUMNS:
        return spell_float(value, like or "0")
    if kind == "{groups}":
        return ",".join(str(bit + 1) for bit in range(32) if int(value) >> bit & 1) or "0"
    return str(int(value))


def _spell_column(kind: str, values: Floats) -> list[str]:
    if kind in FLOAT_COLUMNS:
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
        if kind not in FLOAT_COLUMNS:
            low, high = ranges.get(kind, (1 - 10**9, 10**9 - 1))
            fits &= (values == np.trunc(values)) & (values >= low) & (values <= high)
        if not fits.all():
            row = int(fits.argmin())
            raise FormatError(f"row {row} of *{table.key} cannot hold the number {values[row]}")
