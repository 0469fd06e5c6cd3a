"""The strings of models, levels and items."""

from typing import Annotated, Any

from ...binary import U32, Reader, String
from ...errors import FormatError
from ...text import code_page


class _OddlyEnded(str):
    """A name that does not end as usual: with no NUL, or with more bytes after it."""

    ending: str


class _ClosedString(String):
    """The length counts a closing NUL, which an empty string does without."""

    def read(self, reader: Reader, record: Any) -> str:
        stored = super().read(reader, record)
        text = stored.partition("\0")[0]
        ending = stored[len(text) :]
        if ending == ("\0" if text else ""):
            return text
        name = _OddlyEnded(text)
        name.ending = ending
        return name

    def write(self, out: bytearray, value: str, record: Any) -> None:
        if "\0" in value:
            raise FormatError(f"{value!r} has a NUL character, which would end it. Rename it")
        super().write(out, value + getattr(value, "ending", "\0" if value else ""), record)


Name = Annotated[str, _ClosedString(U32, code_page.LATIN_1)]
