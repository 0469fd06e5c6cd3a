"""Rows of words between commas or spaces."""

import re
from collections.abc import Callable, Iterable, Sequence

from ..errors import FormatError
from .lines import decode, line_at, line_end
from .numbers import respell_number

Value = int | float | str
Vector = tuple[float, ...]

MAX_INTEGER = 2**32 - 1


def open_text(data: bytes) -> tuple[str, bool, bool]:
    """The text with every line ended; whether it had a BOM; whether its last line had an end."""
    source, bom = decode(data)
    if (at := source.find("\0")) >= 0:
        raise FormatError("this is binary data, not text", line=line_at(source, at))
    ended = not source or source.endswith(("\r", "\n"))
    return source if ended else source + line_end(source), bom, ended


def floats(values: Iterable[float], count: int, label: str) -> Vector:
    vector = tuple(map(float, values))
    if len(vector) != count:
        raise FormatError(f"{label} needs {count} numbers, not {len(vector)}")
    return vector


def whole(value: float, label: str) -> int:
    if not abs(value) <= MAX_INTEGER or value != int(value):
        raise FormatError(f"{label} must be a whole number of 32 bits, not {value}")
    return int(value)


def respell(
    row: str, word: re.Pattern[str], values: Sequence[Value], spell_name: Callable[[str, str], str]
) -> str:
    """`row` with its words set to `values`. Gaps stay, and so does a word that is right already."""
    pieces = word.split(row)
    gaps, olds = pieces[:-1:2], pieces[1::2]
    missing = len(values) - len(olds)
    gaps += [gaps[-1] if len(gaps) > 1 else ", "] * missing
    olds += [""] * missing
    spelled = (
        gap + (spell_name(value, old) if isinstance(value, str) else respell_number(value, old))
        for gap, old, value in zip(gaps, olds, values, strict=False)
    )
    return "".join(spelled) + pieces[-1]
