"""Names that a source file or a script can hold."""

import re

from ...report import Report
from ...text import TakenNames, shown

_UNWRITABLE = re.compile(r'[\0-\x1f\x7f"{}]')


def writable(name: str, report: Report) -> str:
    safe = _UNWRITABLE.sub("_", name) or "Unnamed"
    if safe != name:
        cause = "a name holds no quotes, braces or line breaks"
        report.warn(f'{shown(name)} is written as "{safe}": {cause}')
    return safe


def unique(name: str, taken: TakenNames, report: Report) -> str:
    """A writable name, which joins those in `taken`."""
    wanted = writable(name, report)
    if (free := taken.take(wanted)) != wanted:
        report.note(f'A second "{wanted}" is written as "{free}": the game goes by names')
    return free


def file_stem(name: str) -> str:
    """What is safe in a file's name, and to the game's scripts."""
    return re.sub(r"[^\w-]", "_", name)[:100]
