"""Text to the tree of blocks and rows, and back."""

import re
from dataclasses import dataclass

from .... import text
from ....errors import FormatError
from .arrays import KINDS, TAIL
from .tree import BARE_WORD, WORD, Block, Node, Remark, Row, copies

MAX_DEPTH = 64
MAX_STATEMENTS = 1_000_000
"""Rows, braces and comments. A run of `Vertex` or `Face` rows counts once."""

_TOO_LONG = f"the file has more than {MAX_STATEMENTS:,} rows besides Vertex and Face. Split it"
_LINE_ENDS = ("\r", "\n")
_ROW = rf"({BARE_WORD})((?>(?:[ \t,]*+(?:{WORD}))*))"
_BRACE = rf"((?>(?:{TAIL})*)[ \t]*+\{{)"
_STATEMENT = re.compile(rf"([ \t]*+)(?:{_ROW}{_BRACE}?|(\}}))({TAIL})?|(?:{TAIL})+")
_GAP = re.compile(r"[ \t]+")


def read_tree(source: str) -> Block:
    """The statements of a text that ends in a line end. Errors give offsets in the text."""
    if len(source) > 2 * MAX_STATEMENTS and _is_too_long(source):
        raise FormatError(_TOO_LONG)
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        self.statements = 0
        self.stack = [Block("", indent="")]
        self.innermost: dict[tuple[str, str], tuple[list[Node], int, int]] = {}
        """By a block's key and text: its children, and where they start and end."""

    def read(self) -> Block:
        self._read_children(self.stack[0], "")
        return self.stack[0]

    def _read_children(self, block: Block, inside: str) -> None:
        """Up to the closing brace, or the end. `inside` is an innermost block's text."""
        source, children, first = self.source, block.children, self.at
        kind = KINDS.get(block.key.lower())
        while found := _STATEMENT.match(source, self.at):
            start, self.at = found.span()
            self.statements += 1
            if self.statements >= MAX_STATEMENTS:
                raise FormatError(_TOO_LONG, offset=start)
            indent, key, body, brace, close, tail = found.groups("")
            if not key.isascii():
                text.refuse_no_break_space(key, offset=start)
            if brace:
                children.append(opened := Block(key, [], body + brace + tail, "", indent, start))
                self._read_block(opened)
            elif kind and key.lower() == kind.key.lower():
                children.append(run := kind.read_run(source, start, indent))
                self.at = start + len(run.text)
            elif key:
                children.append(Row(key, body, indent, tail, start))
            elif close:
                if len(self.stack) == 1:
                    raise FormatError('this "}" closes no block. Remove it', offset=start)
                block.closing = found[0]
                if start < first + len(inside):
                    self.innermost[block.key, inside] = children, first, start
                return
            else:
                children.append(Remark(found[0]))
        _check_end(source, self.at, self.stack)

    def _read_block(self, block: Block) -> None:
        """A map spells a model's collision and attributes again for each placement of it.

        So an innermost block that has the text of an earlier one is copied from that, which takes
        a quarter off an import.
        """
        self.stack.append(block)
        if len(self.stack) > MAX_DEPTH:
            raise FormatError(f"blocks are nested more than {MAX_DEPTH} deep", offset=block.offset)
        brace = self.source.find("}", self.at)
        is_innermost = self.source.find("{", self.at, brace) < 0
        inside = self.source[self.at : brace + 1] if is_innermost else ""
        if earlier := self.innermost.get((block.key, inside)):
            children, first, end = earlier
            block.children = copies(children, shift=self.at - first)
            self.statements += len(children)
            self.at += end - first
        self._read_children(block, "" if earlier else inside)
        self.stack.pop()


def _is_too_long(source: str) -> bool:
    """A quick estimate, which spares reading such a file up to the limit."""
    lower = source.lower()
    bulk = sum(lower.count(kind.key.lower()) for kind in KINDS.values())
    return max(text.count_lines(source) - bulk, source.count("{") * 2) > MAX_STATEMENTS


def _check_end(source: str, at: int, stack: list[Block]) -> None:
    if at < len(source):
        letter = source[at:].lstrip(" \t,")[:1]
        causes = {'"': "a quote is not closed, or stands before a key", "{": "a block has no key"}
        raise FormatError(causes.get(letter, "a comma is out of place"), offset=at)
    if len(stack) > 1:
        block = _left_open(stack[1]) or stack[-1]
        cause = f'the block {text.shown(block.key)} is not closed. Add "}}" where it ends'
        raise FormatError(cause, offset=block.offset)


def _left_open(block: Block) -> Block | None:
    """The innermost block that took the brace of another, going by the indentation."""
    for node in block.children:
        if isinstance(node, Block) and (culprit := _left_open(node)):
            return culprit
    closed_at = block.closing.find("}")
    on_one_line = not block.opening.endswith(_LINE_ENDS)
    return block if 0 <= closed_at < len(block.indent or "") and not on_one_line else None


@dataclass
class _Writer:
    line_end: str
    step: str
    gap: str
    pieces: list[str]

    def write(self, block: Block, indent: str) -> None:
        """Write the children of a block. New ones take `indent`, or that of their siblings."""
        for node in block.children:
            if not isinstance(node, Remark) and node.indent is not None:
                indent = node.indent
                break
        pieces, after_row = self.pieces, False
        for node in block.children:
            if isinstance(node, Remark):
                pieces.append(node.text)
                self.end_line()
                continue
            if node.indent is None or (after_row and not pieces[-1].endswith(_LINE_ENDS)):
                self.end_line()
            after_row = True
            if isinstance(node, Row):
                if node.indent is None:
                    self.write_new(node.key + node.body + node.tail, indent)
                else:
                    pieces.append(f"{node.indent}{node.key}{node.body}{node.tail}")
            elif isinstance(node, Block):
                self.write_block(node, indent)
                after_row = False
            elif node.indent is None:
                self.write_new(node.text, indent)
            else:
                pieces.append(node.text)

    def write_block(self, block: Block, indent: str) -> None:
        if block.indent is None:
            self.write_new(block.key + block.opening, indent)
            self.write(block, indent + self.step)
            self.end_line()
            self.write_new(block.closing, indent)
        else:
            self.pieces.append(block.indent + block.key + block.opening)
            self.write(block, block.indent + self.step)
            self.pieces.append(block.closing)

    def write_new(self, lines: str, indent: str) -> None:
        for line in lines.replace("\t", self.gap).removesuffix("\n").split("\n"):
            self.pieces.append(indent + line + self.line_end)

    def end_line(self) -> None:
        if self.pieces and not self.pieces[-1].endswith(_LINE_ENDS):
            self.pieces.append(self.line_end)


def write_tree(root: Block, line_end: str) -> str:
    writer = _Writer(line_end, *_spacing(root), [])
    writer.write(root, "")
    return "".join(writer.pieces)


def _spacing(root: Block) -> tuple[str, str]:
    """One level of indentation and the gap after a key, as the file's first inner row has them."""
    for block in root.children:
        if isinstance(block, Block):
            for row in block.children:
                if isinstance(row, Row) and row.indent is not None:
                    gap = _GAP.match(row.body)
                    return row.indent.removeprefix(block.indent or ""), gap[0] if gap else "\t"
    return "\t", "\t"
