"""Typed values in a block: single rows, and the rows of `Attributes`."""

from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from .... import text
from ....errors import FormatError
from ....text.words import Value, Vector, floats, whole
from .tree import Block, Row, spell_name

Attribute = bool | int | float | str
T = TypeVar("T", str, float, Vector)

_TYPES = ("bool", "int", "float", "string")
_TRUTHS = {"true": "1", "false": "0"}


class View:
    """Typed access to a block. It holds nothing itself, so an edit goes straight to the tree."""

    def __init__(self, block: Block) -> None:
        self.block = block

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and other.block is self.block

    def __hash__(self) -> int:
        return id(self.block)

    @property
    def attributes(self) -> "Attributes":
        return Attributes(self.block)


@dataclass(frozen=True)
class Field(Generic[T]):
    """One row, in the view's block or in a block inside it. Without the row, it is the default."""

    key: str
    default: T
    inside: str | None = None

    def __get__(self, view: View, owner: type) -> T:
        block = view.block.block(self.inside) if self.inside else view.block
        row = block.row(self.key) if block else None
        return self.default if row is None else self.read(row)

    def read(self, row: Row) -> T:
        words = row.words
        count = len(self.default) if isinstance(self.default, tuple) else 1
        try:
            if len(words) != count:
                text.refuse_no_break_space(row.body)
                named = isinstance(self.default, str)
                wanted = "one name, in quotes if it has spaces" if named else f"{count} number(s)"
                raise FormatError(f"{self.key} needs {wanted}, but has {len(words)} values")
            if isinstance(self.default, str):
                return words[0]
            numbers = text.parse_floats(words)
        except FormatError as error:
            raise FormatError(error.cause, offset=row.offset) from None
        return numbers if isinstance(self.default, tuple) else numbers[0]

    def __set__(self, view: View, value: T) -> None:
        values: tuple[Value, ...]
        if isinstance(self.default, tuple):
            values = floats(value, len(self.default), self.key)
        else:
            values = (type(self.default)(value),)
        block = view.block.block(self.inside) if self.inside else view.block
        row = block.row(self.key) if block else None
        if row is None:
            Row(self.key).set(values)  # What does not fit is refused before anything is added.
            block = view.block.need_block(self.inside) if self.inside else view.block
            row = block.need_row(self.key)
        row.set(values)


class Attributes(MutableMapping[str, Attribute]):
    """The `bool`, `int`, `float` and `string` rows by name, in any letter case.

    A value takes the type of its row; a new row takes the type of its value.
    """

    def __init__(self, owner: Block) -> None:
        self._owner = owner

    def _rows(self) -> list[Row]:
        return typed_rows(self._owner.block("Attributes"))

    def _find(self, name: str) -> Row:
        wanted = name.lower()
        for row in self._rows():
            if wanted in row.body.lower() and row.words[0].lower() == wanted:
                return row
        raise KeyError(name)

    def to_dict(self) -> dict[str, Attribute]:
        values: dict[str, Attribute] = {}
        for name, value in map(read_attribute, self._rows()):
            values.setdefault(name, value)
        return values

    def __iter__(self) -> Iterator[str]:
        return iter(self.to_dict())

    def __len__(self) -> int:
        return len(self.to_dict())

    def __getitem__(self, name: str) -> Attribute:
        return read_attribute(self._find(name))[1]

    def __delitem__(self, name: str) -> None:
        row = self._find(name)
        self._owner.need_block("Attributes").remove(row)

    def __setitem__(self, name: str, value: Attribute) -> None:
        try:
            row = self._find(name)
        except KeyError:
            row = attribute_row(name, value)
            self._owner.need_block("Attributes").children.append(row)
            return
        name, old = read_attribute(row)
        if value != old:
            row.set([name, _fitted(name, row.key.lower(), value)])


def typed_rows(attributes: Block | None) -> list[Row]:
    nodes = attributes.children if attributes else ()
    return [node for node in nodes if type(node) is Row and node.key.lower() in _TYPES]


def attribute_row(name: str, value: Attribute) -> Row:
    kinds = zip(_TYPES, (bool, int, float, str), strict=True)
    kind = next((kind for kind, python in kinds if isinstance(value, python)), None)
    if kind is None:
        raise FormatError(f"{text.shown(name)} must be a bool, an int, a float or a string")
    row = Row(kind, f"\t{spell_name(name)}\t{'0.000000' if kind == 'float' else '0'}")
    row.set([name, _fitted(name, kind, value)])
    return row


def _fitted(name: str, kind: str, value: Attribute) -> Value:
    if kind == "string":
        return str(value)
    if isinstance(value, str):
        raise FormatError(f"{text.shown(name)} holds a number, not {text.shown(value)}")
    if kind == "float":
        return float(value)
    return int(bool(value)) if kind == "bool" else whole(value, text.shown(name))


def read_attribute(row: Row) -> tuple[str, Attribute]:
    try:
        return _parse(row)
    except FormatError as error:
        raise FormatError(error.cause, offset=row.offset) from None


def _parse(row: Row) -> tuple[str, Attribute]:
    kind, words = row.key.lower(), row.words
    if len(words) != 2:
        text.refuse_no_break_space(row.body)
    if kind == "string" and len(words) == 1:
        words.append("")
    if len(words) != 2:
        raise FormatError("an attribute needs a name and a value. Quote any that has spaces")
    name, word = words
    if kind == "bool":
        return name, bool(text.parse_int(_TRUTHS.get(word.lower(), word)))
    if kind == "int":
        return name, text.parse_int(word)
    return name, text.parse_float(word) if kind == "float" else word
