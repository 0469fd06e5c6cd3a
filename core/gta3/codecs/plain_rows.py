"""The rows that IDE and IPL keep as text, such as those of `cull` and `2dfx`."""

import re
from collections.abc import Sequence

from ...errors import FormatError
from ...text import parse_float
from ...text.words import Value, respell
from .sections import comment_start

_WORD = re.compile(r'("[^"]*"|[^\t-\r ,]+)')


def values_of(row: str) -> tuple[Value, ...]:
    """Numbers and words. A comment has none."""
    return tuple(map(_value, _WORD.findall(row[: comment_start(row)])))


def _value(word: str) -> Value:
    try:
        return parse_float(word)
    except FormatError:
        return word


def spelled(values: Sequence[Value], like: str) -> str:
    """The row `like` with these values. Those that are right already keep their spelling."""
    cut = comment_start(like)
    return respell(like[:cut], _WORD, values, lambda new, _: new) + like[cut:]
