"""Typed attributes that read and write the entries of a block."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from ....text.spacing import quoted
from .layouts import LAYOUTS
from .rows import Table
from .tree import Entry

T = TypeVar("T", str, int, float, tuple[float, ...])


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
    """The value of one keyword, of the type of `default`, which stands where it is missing."""

    def __init__(self, key: str, default: T) -> None:
        self.key = key
        self.default: T = default

    def __get__(self, view: View, owner: type | None = None) -> T:
        if not (entry := view.entry.find(self.key)):
            return self.default
        if isinstance(self.default, str):
            return " ".join([word.strip('"') for word in entry.words])
        if isinstance(self.default, tuple):
            return tuple(entry.numbers(len(self.default)))
        return entry.integer() if isinstance(self.default, int) else entry.numbers(1)[0]

    def __set__(self, view: View, value: T) -> None:
        old = view.entry.find(self.key)
        entry = old or Entry(self.key)
        if isinstance(value, str):
            if not entry.arguments or self.__get__(view) != value:
                entry.set_words([quoted(value)])
        elif isinstance(self.default, tuple):
            entry.set_numbers(value)
        else:
            entry.set_numbers([value], "0")
        if not old:
            view.insert(entry)
