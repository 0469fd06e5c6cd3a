"""An A3D as it is spelled: blocks, rows and comments, whatever their keys mean.

A node whose `indent` is None is new, and is laid out like the rest of the file on writing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from numpy.typing import NDArray

from .... import text
from ....errors import FormatError
from ....text.words import Value, respell

# Groups are atomic, not possessive: Python before 3.11.5 matches possessive groups wrongly.
BARE_WORD = r'(?!#)(?>(?:[^ \t\r\n,{}"/]++|/(?!/))+)'
WORD = rf'"[^"\r\n]*+"|{BARE_WORD}'

_WORD = re.compile(r'("[^"]*+"|[^ \t,"]++)')
"""For a row's body, which holds no brace, comment or line end outside quotes."""
_NEEDS_NO_QUOTES = re.compile(r"[\w.-]+", re.ASCII)
_UNQUOTABLE = re.compile(r'["\0-\x1f]')


@dataclass(slots=True)
class Remark:
    """Comment lines and blank lines, with their line ends."""

    text: str


@dataclass(slots=True)
class Row:
    key: str
    body: str = ""
    """The values as spelled, from the gap after the key."""
    indent: str | None = None
    tail: str = ""
    """Spaces, a comment and the line end."""
    offset: int | None = field(default=None, compare=False)

    @property
    def words(self) -> list[str]:
        """The values, without their quotes."""
        return [word.strip('"') for word in _WORD.findall(self.body)]

    def set(self, values: Sequence[Value]) -> None:
        """Rewrite those words that differ from `values`."""
        self.body = respell(self.body or "\t0", _WORD, values, spell_name)


@dataclass(slots=True, eq=False)
class Run:
    """Consecutive `Vertex` or `Face` rows: their numbers, and the lines that spell them."""

    values: NDArray[Any]
    text: str
    indent: str | None = None
    offset: int | None = None


@dataclass(slots=True)
class Block:
    key: str
    children: list["Node"] = field(default_factory=list)
    opening: str = " {"
    """From the key to the end of the line with the opening brace."""
    closing: str = "}"
    indent: str | None = None
    offset: int | None = field(default=None, compare=False)

    def blocks(self, key: str) -> list["Block"]:
        key = key.lower()
        return [node for node in self.children if type(node) is Block and node.key.lower() == key]

    def row(self, key: str) -> Row | None:
        return self._only(Row, key.lower())

    def block(self, key: str) -> "Block | None":
        return self._only(Block, key.lower())

    def _only(self, kind: "type[Keyed]", key: str) -> "Keyed | None":
        found = None
        for node in self.children:
            if type(node) is kind and node.key.lower() == key:
                if found is not None:
                    raise given_twice(node)
                found = node
        return found

    def need_row(self, key: str) -> Row:
        """The row with that key, which is added after the leading rows if there is none."""
        row = self.row(key)
        if row is None:
            nested = (at for at, node in enumerate(self.children) if isinstance(node, Block | Run))
            self.children.insert(next(nested, len(self.children)), row := Row(key))
        return row

    def need_block(self, key: str) -> "Block":
        """The block with that key, which is added at the end if there is none."""
        block = self.block(key)
        if block is None:
            self.children.append(block := Block(key))
        return block

    def copy(self) -> "Block":
        """Arrays are shared, as an edit replaces them whole."""
        children = copies(self.children)
        return Block(self.key, children, self.opening, self.closing, self.indent, self.offset)

    def remove(self, *nodes: "Node") -> None:
        """Remove these very children, and not others that equal them."""
        gone = set(map(id, nodes))
        self.children = [node for node in self.children if id(node) not in gone]


Node = Remark | Row | Run | Block
Keyed = TypeVar("Keyed", Row, Block)


def copies(nodes: list[Node], shift: int = 0) -> list[Node]:
    """Duplicates, whose rows stand `shift` letters further on in the text."""
    made: list[Node] = []
    for node in nodes:
        if isinstance(node, Row):
            offset = node.offset and node.offset + shift
            made.append(Row(node.key, node.body, node.indent, node.tail, offset))
        elif isinstance(node, Run):
            offset = node.offset and node.offset + shift
            made.append(Run(node.values, node.text, node.indent, offset))
        else:
            made.append(node.copy() if isinstance(node, Block) else Remark(node.text))
    return made


def given_twice(node: Row | Block) -> FormatError:
    return FormatError(f"{node.key} is given twice in one block. Remove one", offset=node.offset)


def spell_name(name: str, old: str = "") -> str:
    """The name as a word, in quotes if it needs them or the old word had them."""
    if old and name == old.strip('"'):
        return old
    if _UNQUOTABLE.search(name):
        cause = f"the name {text.shown(name)} has a quote or a control character. Rename it"
        raise FormatError(cause)
    return name if _NEEDS_NO_QUOTES.fullmatch(name) and not old.startswith('"') else f'"{name}"'
