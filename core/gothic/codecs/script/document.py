"""A script as a list of statements, and the edits that keep its layout."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Self, TypeVar

from ....errors import FormatError
from ....text import decode, encode, line_end
from ....text.spacing import first_indent, indent_of
from .reading import read_statements
from .statement import Definition, Opening, Statement

S = TypeVar("S", bound=Statement)

_OWN_LINE = re.compile(r"(?:\r\n?|\n)[ \t]*+\Z")


@dataclass(eq=False)
class Script:
    """The outer braces are statements like any other, so that stray and missing ones survive."""

    statements: list[Statement] = field(default_factory=list)
    end: str | None = None  # the text after the last statement; None is one line end
    line_end: str = "\r\n"
    indent: str = "\t"
    bom: bool = False

    # The statements that the format knows. The first one opens the file.
    KINDS: ClassVar[tuple[type[Statement], ...]] = ()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        text, bom = decode(data)
        statements, end = read_statements(text, {kind.KEYWORD.upper(): kind for kind in cls.KINDS})
        indent = first_indent(statement.lead for statement in statements)
        script = cls(statements, end, line_end(text), indent, bom)
        script.check()
        return script

    def to_bytes(self) -> bytes:
        self.check()
        text = "".join(self._pieces(self.statements, ""))
        if self.statements[0].lead is None:
            text = text.removeprefix(self.line_end)
        return encode(text + (self.line_end if self.end is None else self.end), self.bom)

    def _pieces(self, statements: list[Statement], indent: str) -> Iterator[str]:
        """`indent` is what a new statement gets; it follows the statements that came before."""
        for index, statement in enumerate(statements):
            keyword, lead = statement.keyword, statement.lead
            if keyword == "}":
                indent = indent.removesuffix(self.indent)
            if lead is None:
                if keyword not in "{}" and index and statements[index - 1].keyword == "{":
                    following = statements[index + 1 : index + 2]
                    if following and following[0].keyword != "}":
                        indent = indent_of(following[0].lead, indent)
                lead = self.line_end + indent
            indent = indent_of(lead, indent)
            yield lead + keyword
            yield from (argument.lead + argument.word for argument in statement.arguments)
            yield statement.tail
            yield from self._pieces(statement.block, indent)
            if keyword == "{":
                indent += self.indent

    def check(self) -> None:
        opening = self.KINDS[0]
        if not self.first(opening):
            cause = f'expected {opening.KEYWORD} ("name"), with which this kind of script starts'
            raise FormatError(cause, line=self.statements[0].line if self.statements else 1)
        for statement in self.statements:
            for part in (statement, *statement.block):
                if part.FIELDS:
                    part.values()

    @property
    def name(self) -> str:
        return self.all(Opening)[0].name

    @name.setter
    def name(self, name: str) -> None:
        self.all(Opening)[0].name = name

    def all(self, kind: type[S]) -> tuple[S, ...]:
        return tuple(statement for statement in self.statements if isinstance(statement, kind))

    def first(self, kind: type[S]) -> S | None:
        return next((found for found in self.statements if isinstance(found, kind)), None)

    def animation(self, name: str) -> Definition | None:
        """The last definition of that name, in any letter case."""
        named = (found for found in self.all(Definition) if found.name.upper() == name.upper())
        return next(reversed(list(named)), None)

    @property
    def unknown(self) -> tuple[Statement, ...]:
        """The statements that are kept without being understood."""
        parts = (part for whole in self.statements for part in (whole, *whole.block))
        return tuple(part for part in parts if type(part) is Statement and part.keyword not in "{}")

    def insert_after(self, kinds: Iterable[type[Statement]], statement: S) -> S:
        """Add it after the last statement of the first of `kinds` that the script has."""
        index = len(self.statements)
        if anchors := next(filter(None, map(self.all, kinds)), None):
            index = self.statements.index(anchors[-1]) + 1
            if index < len(self.statements) and self.statements[index].keyword == "{":
                index += 1
        self.statements.insert(index, statement)
        return statement

    def remove(self, statement: Statement) -> None:
        """Remove an event, or a statement with its events. Comments above it stay."""
        for index, whole in enumerate(self.statements):
            if whole is statement:
                del self.statements[index]
                self._keep_lead(statement, self.statements[index : index + 1])
                return
            if statement in whole.block:
                place = whole.block.index(statement)
                del whole.block[place]
                self._keep_lead(statement, whole.block[place:] + self.statements[index + 1 :])
                return
        raise ValueError("the statement is not in this script")

    def _keep_lead(self, removed: Statement, following: list[Statement]) -> None:
        if not removed.lead:
            return
        lead = following[0].lead if following else self.end
        if lead is None:
            lead = self.line_end + (indent_of(removed.lead) if following else "")
        # What shared the removed line must not move up into a comment.
        shared_line = following and "\n" not in lead and "\r" not in lead
        kept = removed.lead if shared_line else _OWN_LINE.sub("", removed.lead) + lead
        if following:
            following[0].lead = kept
        else:
            self.end = kept
