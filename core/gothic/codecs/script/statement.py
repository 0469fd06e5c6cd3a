"""One statement of a script, and the typed attributes that read and write its arguments."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

from ....errors import FormatError
from ....text import parse_float, shown, spell_float
from ....text.spacing import quoted, unquoted

T = TypeVar("T")

NUMBER_PATTERN = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?"


@dataclass(slots=True)
class Argument:
    lead: str  # the spacing, parentheses and comments before it
    word: str


@dataclass(eq=False)
class Statement:
    """`keyword (arguments)`, or a brace. Subclasses name the arguments."""

    keyword: str
    arguments: list[Argument] = field(default_factory=list)
    # The spacing and comments before it. None puts it on a new line, indented like its neighbours.
    lead: str | None = field(default=None, repr=False)
    tail: str = field(default="", repr=False)  # the ) and the rest of its last line
    block: list["Statement"] = field(default_factory=list)  # an animation's braces and events
    line: int | None = None

    KEYWORD: ClassVar[str] = ""
    FIELDS: ClassVar[dict[str, "Value[Any]"]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Value)}
        cls.FIELDS = cls.FIELDS | own

    @classmethod
    def new(cls, **values: object) -> Self:
        """A statement with those values, and defaults for the others that it needs."""
        statement = cls(cls.KEYWORD, tail=")")
        fields = cls.FIELDS
        if unknown := values.keys() - fields.keys():
            raise TypeError(f"{cls.KEYWORD} has no {', '.join(sorted(unknown))}")
        for name, value in fields.items():
            if name in values or not value.optional:
                setattr(statement, name, values.get(name, value.default))
        return statement

    def values(self) -> dict[str, object]:
        """All named arguments. Raises FormatError if one that is needed is missing."""
        places = self.places()
        for name, value in self.FIELDS.items():
            if name not in places and not value.optional:
                before = max(places.get(other, -1) for other in ["", *value.earlier(self)])
                rest = self.arguments[before + 1 :]
                cause = f"{self.KEYWORD} needs {value.kind.label} for its {name.replace('_', ' ')}"
                found = shown(rest[0].word) if rest else "nothing"
                raise FormatError(f"{cause}, but found {found}", line=self.line)
        return {name: value.at(self, places.get(name)) for name, value in self.FIELDS.items()}

    def places(self) -> dict[str, int]:
        """Which argument holds each of the values that are present."""
        free = {index: argument.word for index, argument in enumerate(self.arguments)}
        places = {}
        for name, value in sorted(self.FIELDS.items(), key=lambda item: not item[1].kind.anywhere):
            for index, word in free.items():
                if value.kind.pattern.fullmatch(word):
                    places[name] = index
                    del free[index]
                    break
                if not value.kind.anywhere:
                    break
        return places

    def insert_argument(self, index: int, word: str) -> None:
        arguments = self.arguments
        if not arguments:
            arguments.append(Argument(" (", word))
            self.tail = self.tail.replace("(", "", 1)
        elif index == 0:
            arguments.insert(0, Argument(arguments[0].lead, word))
            arguments[1].lead = " "
        else:
            before = arguments[index - 1]
            if before.word.count('"') == 1:  # an open string would swallow the new word
                before.word = quoted(_read_string(before.word))
            arguments.insert(index, Argument("\t" if arguments[-1].lead == "\t" else " ", word))

    def replace_argument(self, index: int, word: str) -> None:
        self.arguments[index].word = word
        # Words that touched, as in 0.0M., might now read as one.
        for argument in self.arguments[index : index + 2]:
            argument.lead = argument.lead or " "

    def remove_argument(self, index: int) -> None:
        removed = self.arguments.pop(index)
        # The lead may hold a parenthesis or a comment.
        if removed.lead.strip(" \t"):
            if index < len(self.arguments):
                self.arguments[index].lead = removed.lead + self.arguments[index].lead.lstrip(" \t")
            else:
                self.tail = removed.lead + self.tail


@dataclass(frozen=True)
class Kind(Generic[T]):
    """A way to spell a value. `spell` also gets the word that it replaces, if any."""

    label: str
    pattern: re.Pattern[str]
    read: Callable[[str], T]
    spell: Callable[[T, str], str]
    anywhere: bool = False  # known by its word, and not by its place


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII | re.IGNORECASE)


def _read_string(word: str) -> str:
    return unquoted(word) if word.endswith('"') else word[1:].rstrip(" \t")


STRING = Kind("a name in quotes", _pattern('".*'), _read_string, lambda name, _: quoted(name))
NUMBER = Kind(
    "a number",
    _pattern(NUMBER_PATTERN),
    parse_float,
    lambda value, old: spell_float(value, old or "0.0"),
)
INTEGER = Kind(
    "a whole number",
    _pattern(r"[-+]?\d{1,10}(?:\.0*)?"),
    lambda word: int(float(word)),
    lambda value, _: spell_float(value, "0"),
)
FLAGS = Kind(
    "flags such as M.",
    _pattern("[a-z.:]+"),
    lambda word: "".join(filter(str.isalpha, word.upper())),
    lambda letters, old: letters.ljust(min(len(old), 2) or 1, "."),
)
REVERSE = Kind(
    "F or R", _pattern("[FR]"), lambda word: word in "Rr", lambda back, _: "R" if back else "F"
)


def labelled(label: str) -> Kind[float]:
    """A number such as FPS:25."""
    return Kind(
        f"{label}: and a number",
        _pattern(rf"{label}[ \t]*:[ \t]*{NUMBER_PATTERN}"),
        lambda word: parse_float(word.partition(":")[2].strip()),
        lambda value, old: f"{label}:{spell_float(value, old)}",
        anywhere=True,
    )


def switch(*spellings: str) -> Kind[bool]:
    """A word such as ATTACH, which is there or not."""
    word = spellings[0]
    return Kind(word, _pattern("|".join(spellings)), bool, lambda on, _: word * on, anywhere=True)


class Value(Generic[T]):
    """One argument. Declare them in the order in which a script has them."""

    def __init__(self, kind: Kind[T], default: T, *, optional: bool = False) -> None:
        self.kind = kind
        self.default = default
        self.optional = optional or kind.anywhere

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def earlier(self, statement: Statement) -> list[str]:
        names = list(statement.FIELDS)
        return names[: names.index(self.name)]

    def __get__(self, statement: Statement, owner: type | None = None) -> T:
        return self.at(statement, statement.places().get(self.name))

    def at(self, statement: Statement, index: int | None) -> T:
        if index is None:
            return self.default
        try:
            return self.kind.read(statement.arguments[index].word)
        except FormatError as error:
            error.line = statement.line
            raise

    def __set__(self, statement: Statement, value: T) -> None:
        index = statement.places().get(self.name)
        if index is not None and self.at(statement, index) == value:
            return
        if index is None and self.optional and value == self.default and statement.line:
            return
        word = self.kind.spell(value, "" if index is None else statement.arguments[index].word)
        if word and not self.kind.pattern.fullmatch(word):
            cause = f"{statement.KEYWORD} needs {self.kind.label} for its {self.name}"
            raise FormatError(f"{cause}, not {shown(word)}", line=statement.line)
        if index is None:
            if word:
                self._insert(statement, word)
        elif word:
            statement.replace_argument(index, word)
        else:
            statement.remove_argument(index)

    def _insert(self, statement: Statement, word: str) -> None:
        places, earlier = statement.places(), self.earlier(statement)
        index = 1 + max((places[name] for name in earlier if name in places), default=-1)
        before = statement.FIELDS[earlier[-1]] if earlier else None
        # Without the like value before it, this one would be read in that one's place.
        if before and before.name not in places and before.kind is self.kind:
            statement.insert_argument(index, before.kind.spell(before.default, ""))
            index += 1
        statement.insert_argument(index, word)


class Opening(Statement):
    """The statement with which a script starts."""

    name = Value(STRING, "")


class Definition(Statement):
    """A statement that defines an animation, and may be followed by its events."""

    name = Value(STRING, "")


class Event(Statement):
    """Something that happens at a frame of the animation's source file."""

    frame = Value(INTEGER, 0)
