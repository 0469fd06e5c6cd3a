"""What all lossless text formats share."""

from .lines import (
    count_lines,
    decode,
    encode,
    line_at,
    line_end,
    refuse_no_break_space,
    shown,
    split_lines,
)
from .names import TakenNames, listed
from .numbers import parse_float, parse_floats, parse_int, respell_number, spell_float

__all__ = [
    "TakenNames",
    "count_lines",
    "decode",
    "encode",
    "line_at",
    "line_end",
    "listed",
    "parse_float",
    "parse_floats",
    "parse_int",
    "refuse_no_break_space",
    "respell_number",
    "shown",
    "spell_float",
    "split_lines",
]
