"""Numbers as text files spell them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

from ..errors import FormatError
from .lines import shown

# Narrower than float() and int(), which also take "1_000", "nan" and thousands of digits.
_FLOAT = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_OF_NUMBERS = re.compile(r"[-+.0-9eE]*")
_INTEGER = re.compile(r"[-+]?\d{1,18}", re.ASCII)
_DECIMALS = re.compile(r"\.(\d{0,17})", re.ASCII)


def parse_float(word: str, line: int | None = None) -> float:
    if _FLOAT.fullmatch(word) and math.isfinite(value := float(word)):
        return value
    raise FormatError(f"expected a number such as 1.5, but found {shown(word)}", line=line)


def parse_floats(words: Sequence[str], line: int | None = None) -> tuple[float, ...]:
    if _OF_NUMBERS.fullmatch("".join(words)):
        with suppress(ValueError):
            if math.isfinite(sum(values := tuple(map(float, words)))):
                return values
    return tuple(parse_float(word, line) for word in words)


def parse_int(word: str, line: int | None = None) -> int:
    if _INTEGER.fullmatch(word):
        return int(word)
    raise FormatError(f"expected a whole number, but found {shown(word)}", line=line)


def spell_float(value: float, like: str) -> str:
    """`value` with as many decimals as the number `like`, and up to six if it needs them."""
    if not math.isfinite(value):
        raise FormatError(f"the file cannot hold the number {value}")
    found = _DECIMALS.search(like)
    least = len(found[1]) if found else 0
    places = max(least, 6)
    whole, fraction = f"{value:z.{places}f}".split(".")
    fraction = fraction.rstrip("0").ljust(least, "0")
    return f"{whole}.{fraction}" if fraction else whole


def respell_number(value: float, old: str) -> str:
    """The word `old` if it says `value` already, and else a word like it. An int has no point."""
    with suppress(FormatError):
        if (parse_int(old) if isinstance(value, int) else parse_float(old)) == value:
            return old
    return str(value) if isinstance(value, int) else spell_float(value, old)
