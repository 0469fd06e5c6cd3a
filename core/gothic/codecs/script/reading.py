"""Text to statements. Keywords decide the structure, since real scripts misplace their brackets."""

import re
from collections.abc import Iterator, Mapping

from ....errors import FormatError
from ....text.spacing import count_line_ends, last_line_start
from .statement import NUMBER_PATTERN, Argument, Definition, Statement

MAX_WORDS = 1_000_000
MAX_ARGUMENTS = 1000

# One slash is enough to start a comment.
_FILLER = r"(?:[ \t\r\n(),;\x1a\0]++|/[^\r\n]*+)*+"
_WORD = re.compile(
    rf"""({_FILLER})(
        "[^"\r\n]*+" | "[^"\r\n)]*+
        | [{{}}]
        | [a-z]++[ \t]*+:[ \t]*+{NUMBER_PATTERN}
        | {NUMBER_PATTERN}
        | [^ \t\r\n(),;\x1a\0/{{}}"]++
    )""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_OPENS = re.compile(r"[ \t]*+\(")
_COMMENT = re.compile(r"/[^\r\n]*")
# What still belongs to a statement: up to its last ), and the rest of that line.
_TAIL = re.compile(r"(?:[ \t\r\n)]*\))?[^\r\n]*+")

Keywords = Mapping[str, type[Statement]]


def read_statements(text: str, keywords: Keywords) -> tuple[list[Statement], str]:
    """The statements, each animation with its block, and the text after the last one."""
    flat: list[Statement] = []
    position, line = 0, 1
    for _ in range(MAX_WORDS):
        if not (found := _WORD.match(text, position)):
            end = _give_tail(flat, text[position:])
            return list(_nested(flat)), end
        lead, word = found.groups()
        position = found.end()
        line += count_line_ends(lead)
        kind = keywords.get(word.upper())
        is_keyword = word[0] in "*{}" or (word[0].isalpha() and _OPENS.match(text, position))
        if kind or is_keyword or not flat or _has_ended(flat[-1], lead):
            flat.append((kind or Statement)(word, lead=_give_tail(flat, lead), line=line))
        elif len(flat[-1].arguments) < MAX_ARGUMENTS:
            flat[-1].arguments.append(Argument(lead, word))
        else:
            raise FormatError(f"a statement has more than {MAX_ARGUMENTS:,} values", line=line)
    raise FormatError(f"the script has more than {MAX_WORDS:,} words", line=line)


def _has_ended(statement: Statement, lead: str) -> bool:
    if statement.keyword in "{}":
        return True
    return last_line_start(lead) > 0 and ")" in _COMMENT.sub("", lead)


def _give_tail(flat: list[Statement], filler: str) -> str:
    """Give the last statement its share of the text after it, and return the rest."""
    if not flat or not (found := _TAIL.match(filler)):
        return filler
    tail = found[0] if found.end() < len(filler) else found[0].rstrip(" \t")
    flat[-1].tail = tail
    return filler[len(tail) :]


def _nested(flat: list[Statement]) -> Iterator[Statement]:
    owner: Statement | None = None
    is_open = False
    for statement in flat:
        keyword = statement.keyword
        if keyword.startswith("*"):
            belongs = True
        elif keyword == "{":
            belongs = is_open = owner is not None
        else:
            belongs = is_open and type(statement) is Statement
        if owner and belongs:
            owner.block.append(statement)
            if keyword == "}":
                owner, is_open = None, False
        else:
            yield statement
            owner, is_open = statement if isinstance(statement, Definition) else None, False
