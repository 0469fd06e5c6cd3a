"""The parts of an ASCII archive: objects, their typed fields, and references to objects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

from ....errors import FormatError
from ....text import code_page, parse_float, parse_int, respell_number, shown, spell_float

NO_NAME = "%"
NEW_HEADER = ("ZenGin Archive", "ver 1", "zCArchiverGeneric", "ASCII", "saveGame 0", "END")

_WORD = re.compile(r"[^ \t]+")
_HEX = re.compile(r"(?:[0-9a-fA-F]{2})*+")
_LENGTHS = {"vec3": 3, "color": 4}


@dataclass(eq=False)
class Field:
    """`name=type:text`. The type of an enum may list its choices: `enum;FT_CORONA;FT_GLOW`."""

    name: str
    type: str
    text: str = ""
    # The spacing before it. None puts it on a new line, indented like its neighbours.
    lead: str | None = field(default=None, repr=False)
    gaps: tuple[str, str] = field(default=("=", ":"), repr=False)
    line: int | None = None

    @classmethod
    def new(cls, name: str, type: str, value: object) -> "Field":
        made = cls(name, type)
        made.text = made._spell(value)
        return made

    @property
    def kind(self) -> str:
        return self.type.partition(";")[0].lower()

    @property
    def value(self) -> Any:
        """An int, bool, float, tuple of numbers or bytes by its type; else the text."""
        kind, words = self.kind, _WORD.findall(self.text)
        if kind in ("int", "enum", "bool"):
            number = parse_int(self.text.strip(" \t"), self.line)
            return bool(number) if kind == "bool" else number
        if kind == "float":
            return parse_float(self.text.strip(" \t"), self.line)
        if kind in ("vec3", "color", "rawfloat"):
            self._check_length(words)
            read = parse_int if kind == "color" else parse_float
            return tuple(read(word, self.line) for word in words)
        if kind == "raw":
            if not _HEX.fullmatch(self.text):
                cause = f"expected pairs of hexadecimal digits, but found {shown(self.text)}"
                raise FormatError(cause, line=self.line)
            return bytes.fromhex(self.text)
        return self.text

    @value.setter
    def value(self, value: Any) -> None:
        try:
            if self.value == value:
                return
        except (FormatError, ValueError):
            pass  # An unreadable value is replaced, and an array is compared number by number.
        self.text = self._spell(value)

    def _spell(self, value: Any) -> str:
        kind = self.kind
        if kind in ("int", "enum", "bool"):
            return self._spell_integer(value, -(2**31), 2**32 - 1)
        if kind == "float":
            return spell_float(value, self.text)
        if kind == "color":
            self._check_length(value)
            return " ".join(self._spell_integer(number, 0, 255) for number in value)
        if kind in ("vec3", "rawfloat"):
            self._check_length(value)
            words = zip(value, chain(_WORD.findall(self.text), repeat("0")), strict=False)
            return " ".join(respell_number(float(number), old) for number, old in words)
        return bytes(value).hex() if kind == "raw" else str(value)

    def _spell_integer(self, value: Any, low: int, high: int) -> str:
        if not low <= value <= high or value != int(value):
            raise FormatError(f"{shown(self.name)} cannot hold the number {value}", line=self.line)
        return str(int(value))

    def _check_length(self, numbers: Sequence[object]) -> None:
        if len(numbers) != (length := _LENGTHS.get(self.kind, len(numbers))):
            cause = f"{shown(self.name)} needs {length} numbers, but has {len(numbers)}"
            raise FormatError(cause, line=self.line)


@dataclass(eq=False)
class Object:
    """`[name class version index]`, its items, and `[]`. With a `target` it is a reference."""

    name: str = NO_NAME
    class_name: str = NO_NAME
    version: int = 0
    items: list["Field | Object"] = field(default_factory=list)
    target: "Object | None" = field(default=None, repr=False)
    index: int | None = None  # as it was read; it is worked out on writing
    lead: str | None = field(default=None, repr=False)
    opening: str = field(default="", repr=False)  # how the two lines were spelt
    closing: str | None = field(default=None, repr=False)
    line: int | None = None

    @classmethod
    def reference(cls, target: "Object", name: str = NO_NAME) -> "Object":
        return cls(name, code_page.decode(b"\xa7"), target=target)

    @property
    def objects(self) -> tuple["Object", ...]:
        return tuple(item for item in self.items if isinstance(item, Object))

    @property
    def is_instance(self) -> bool:
        """Whether it is an object of a class, and not a plain group or a reference."""
        return self.class_name != NO_NAME and self.target is None

    def find(self, name: str) -> Field | None:
        """The first field of that name, in any letter case."""
        fields = (item for item in self.items if isinstance(item, Field))
        return next((item for item in fields if item.name.lower() == name.lower()), None)

    def walk(self) -> Iterator["Object"]:
        """All objects below this one, in the file's order."""
        for child in self.objects:
            yield child
            yield from child.walk()


@dataclass(eq=False)
class Document:
    """An archive. Its content is the items of `root`, which itself is not in the file."""

    root: Object = field(default_factory=Object)
    # Presets such as the lens flares number no objects: each index, and the count, is 0.
    numbered: bool = True
    # The text up to the count, the count with its padding, and the text from there to END.
    header: tuple[str, str, str] | None = field(default=None, repr=False)
    indices_as_read: list[int | None] = field(default_factory=list, repr=False)
    line_end: str = "\r\n"
    indent: str = "\t"
    bom: bool = False

    @property
    def instances(self) -> list[Object]:
        return [found for found in self.root.walk() if found.is_instance]
