"""What all lossless text formats share."""

from .lines import decode, encode, line_at, line_end, shown, split_lines
from .numbers import parse_float, parse_int, spell_float

__all__ = [
    "decode",
    "encode",
    "line_at",
    "line_end",
    "parse_float",
    "parse_int",
    "shown",
    "spell_float",
    "split_lines",
]
