"""Typed attributes that read and write the entries of a block."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from ....text.spacing import quoted
from .layouts import LAYOUTS
from .rows import Table
from .tree import Entry

T = TypeVar("T")


@dataclass(unsafe_hash=True)
class View:
    """A block, seen through attributes. Views of the same block are equal."""

    entry: Entry

    # The order of the block's keywords, which decides where a new one goes.
    ORDER: ClassVar[Sequence[str]] = ()

    def insert(self, child: Entry) -> Entry:
        """Add an entry before the first one that belongs after it."""
        if self.entry.children is None:
            self.entry.children = []
        children = self.entry.children
        later = self.ORDER[self.ORDER.index(child.key) + 1 :] if child.key in self.ORDER else ()
        places = (index for index, other in enumerate(children) if other.key in later)
        children.insert(next(places, len(children)), child)
        return child

    def ensure(self, key: str) -> Entry:
        """The entry with that keyword, which is added if it is missing."""
        return self.entry.find(key) or self.insert(Entry(key))

    def ensure_block(self, key: str) -> Entry:
        block = self.ensure(key)
        if block.children is None:
            block.children = []
        return block

    def discard(self, *keys: str) -> None:
        self.entry.children = [old for old in self.entry.children or () if old.key not in keys]

    def table(self, key: str) -> Table:
        """The rows of a list; none if the list is missing."""
        block = self.entry.find(key)
        return block.table if block and block.table else Table.empty(key)

    def resized_table(self, key: str, count: int) -> Table:
        block = self.ensure_block(key)
        block.table = block.table or Table.empty(key)
        block.table.resize(count)
        if counter := LAYOUTS[key].count:
            self.ensure(counter).set_numbers([count], "0")
        return block.table

    def read_values(self) -> None:
        """Raise FormatError if one of the single values cannot be read."""
        for attribute in vars(type(self)).values():
            if isinstance(attribute, Value):
                attribute.__get__(self)


class Value(Generic[T]):
    """The value of one keyword: `default` where it is missing. Setting None removes it."""

    def __init__(self, key: str, default: T) -> None:
        self.key = key
        self.default = default

    def read(self, entry: Entry) -> T:
        raise NotImplementedError

    def write(self, entry: Entry, value: T) -> None:
        raise NotImplementedError

    def __get__(self, view: View, owner: type | None = None) -> T:
        entry = view.entry.find(self.key)
        return self.read(entry) if entry else self.default

    def __set__(self, view: View, value: T) -> None:
        entry = view.entry.find(self.key)
        if value is None:
            view.discard(self.key)
        elif entry:
            self.write(entry, value)
        else:
            entry = Entry(self.key)
            self.write(entry, value)
            view.insert(entry)


class Text(Value[str]):
    def __init__(self, key: str) -> None:
        super().__init__(key, "")

    def read(self, entry: Entry) -> str:
        return " ".join([word.strip('"') for word in entry.words])

    def write(self, entry: Entry, value: str) -> None:
        if not entry.arguments or self.read(entry) != value:
            entry.set_words([quoted(value)])


class Integer(Value[int]):
    def read(self, entry: Entry) -> int:
        return entry.integer()

    def write(self, entry: Entry, value: int) -> None:
        entry.set_numbers([value], "0")


class Number(Value[float]):
    def read(self, entry: Entry) -> float:
        return entry.numbers(1)[0]

    def write(self, entry: Entry, value: float) -> None:
        entry.set_numbers([value], "0")


class Triple(Value[Sequence[float]]):
    def read(self, entry: Entry) -> Sequence[float]:
        return tuple(entry.numbers(3))

    def write(self, entry: Entry, value: Sequence[float]) -> None:
        first, second, third = value
        entry.set_numbers([first, second, third])
