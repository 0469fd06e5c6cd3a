"""Names to bytes and back, in the code page of the game that reads them.

No file says which page it is in. An import, export or command chooses one with `using`, and the
codecs follow it. Where none is chosen, each format has its `default`.
"""

import codecs
import locale
import re
import string
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

from ..errors import FormatError

LATIN_1 = "latin-1"
WINDOWS_1252 = "cp1252"

# No page has a byte below "0" inside a letter, so such a word can be converted by itself.
_WORD = re.compile(r"[^\0-\x7f][^\0-/]*")
# A byte that is no letter is shown as one of private use, since Blender takes no surrogates.
# The five that page 1252 lacks are the control codes which Windows makes of them.
_STAND_INS = {
    0xDC00 + byte: byte if byte in b"\x81\x8d\x8f\x90\x9d" else 0xF700 + byte
    for byte in range(0x80, 0x100)
}
_SURROGATES = {letter: surrogate for surrogate, letter in _STAND_INS.items()}
_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@dataclass
class _Choice:
    reading: str | None = None
    writing: str | None = None
    # Where the two differ, a word that was read keeps its bytes, and a written one its letters.
    bytes_of: dict[str, bytes] = field(default_factory=dict)
    letters_of: dict[bytes, str] = field(default_factory=dict)


_choice = ContextVar[_Choice | None]("code page", default=None)


def system() -> str | None:
    """The ANSI page, in which the games read names on Windows. Other systems have none."""
    return locale.getencoding() if sys.platform == "win32" else None


def checked(name: str) -> str:
    """Python's name for a code page. Refuses what no game could read, such as UTF-16."""
    plain = bytes(range(0x80))
    try:
        if plain.decode(name) == plain.decode() and plain.decode().encode(name) == plain:
            return codecs.lookup(name).name
    except (LookupError, ValueError):
        pass
    raise FormatError(
        f'"{name}" is not a code page that the games can use. '
        "Choose one such as cp1250 (Polish), cp1251 (Russian) or cp1252 (Western)"
    )


def using(page: str | None) -> AbstractContextManager[None]:
    """Read and write in `page`."""
    page = checked(page) if page else None
    return _choosing(_Choice(page, page))


def reading(page: str | None) -> AbstractContextManager[None]:
    """Within `using`, for a file that was imported in `page`. Its names keep their bytes."""
    return _choosing(replace(_current(), reading=page or None))


def chosen() -> str | None:
    """The page in which names are read now."""
    return _current().reading


def _current() -> _Choice:
    return _choice.get() or _Choice()


@contextmanager
def _choosing(choice: _Choice) -> Iterator[None]:
    token = _choice.set(choice)
    try:
        yield
    finally:
        _choice.reset(token)


def decode(data: bytes, default: str = LATIN_1) -> str:
    """Text that `encode` turns into the same bytes, whatever they are."""
    text = data.decode(LATIN_1)
    if text.isascii():
        return text
    return _WORD.sub(lambda word: _decode_word(word[0].encode(LATIN_1), default), text)


def encode(text: str, default: str = LATIN_1) -> bytes:
    """Refuses a letter that the page lacks."""
    if not text.isascii():
        text = _WORD.sub(lambda word: _encode_word(word, default).decode(LATIN_1), text)
    return text.encode(LATIN_1)


def _page(page: str | None, default: str) -> str:
    """A format whose names are not Western keeps its own page on a Western Windows."""
    is_overruled = page == WINDOWS_1252 and default != LATIN_1
    return page if page and not is_overruled else default


def _decode_word(data: bytes, default: str) -> str:
    choice = _current()
    if data in choice.letters_of:
        return choice.letters_of[data]
    page = _page(choice.reading, default)
    letters = data.decode(page, "surrogateescape").translate(_STAND_INS)
    if _spelled(letters, page) != data:  # Page 932 has two spellings of some letters.
        letters = data.decode("ascii", "surrogateescape").translate(_STAND_INS)
    choice.bytes_of[letters] = data
    return letters


def _encode_word(word: re.Match[str], default: str) -> bytes:
    choice = _current()
    page = _page(choice.writing, default)
    if word[0] in choice.bytes_of:
        return choice.bytes_of[word[0]]
    if (data := _spelled(word[0], page)) is None:
        raise MissingLetterError(word, page)
    choice.letters_of[data] = word[0]
    return data


def _spelled(letters: str, page: str) -> bytes | None:
    try:
        return letters.translate(_SURROGATES).encode(page, "surrogateescape")
    except UnicodeEncodeError:
        return None


class MissingLetterError(FormatError):
    """A name cannot be spelled. It stands at `position` of the text that was being encoded."""

    def __init__(self, word: re.Match[str], page: str) -> None:
        self.position = word.start()
        before = re.split(r'[\0-\x1f"]', word.string[: word.start()])[-1]
        after = re.split(r'[\0-\x1f"]', word.string[word.start() :], maxsplit=1)[0]
        letter = next((each for each in word[0] if _spelled(each, page) is None), word[0])
        super().__init__(
            f'"{before[-40:]}{after[:40]}" has the letter "{letter}", which the code page {page} '
            "cannot hold. Rename it, or give File > Export the Code Page (encoding) that the game "
            "uses, such as cp1250 for Polish or cp1251 for Russian"
        )


def length(name: str) -> int:
    """In bytes, as the formats count."""
    return len(encode(name))


def upper(name: str) -> str:
    """From a to z only, as the games do it. `str.upper` would make SS of ß."""
    return name.translate(_UPPER)


def lower(name: str) -> str:
    return name.translate(_LOWER)
