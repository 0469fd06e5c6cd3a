"""The rows that IDE and IPL keep as text, such as those of `cull` and `2dfx`."""

import re
from collections.abc import Sequence

from ...errors import FormatError
from ...text import parse_float
from ...text.words import Value, respell

_WORD = re.compile(r'("[^"]*"|[^\t-\r ,]+)')
_COMMENT = re.compile(r"(?<![^ \t,])(?:#|//)|\Z")


def _cut(row: str) -> tuple[str, str]:
    comment = _COMMENT.search(row)
    assert comment is not None
    return row[: comment.start()], row[comment.start() :]


def values_of(row: str) -> tuple[Value, ...]:
    """Numbers and words. A comment has none."""
    return tuple(map(_value, _WORD.findall(_cut(row)[0])))


def _value(word: str) -> Value:
    try:
        return parse_float(word)
    except FormatError:
        return word


def spelled(values: Sequence[Value], like: str = "0, 0") -> str:
    """The row `like` with these values. Those that are right already keep their spelling."""
    row, comment = _cut(like)
    return respell(row, _WORD, values, lambda new, _: new) + comment
