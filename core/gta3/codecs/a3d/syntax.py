"""Text to the tree of blocks and rows, and back."""

import re
from dataclasses import dataclass

from .... import text
from ....errors import FormatError
from .arrays import KINDS, TAIL
from .tree import BARE_WORD, WORD, Block, Remark, Row, Run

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
    if len(source) > MAX_STATEMENTS and _is_too_long(source):
        raise FormatError(_TOO_LONG)
    stack = [Block("", indent="")]
    block, kind, at = stack[0], None, 0
    for _ in range(MAX_STATEMENTS):
        found = _STATEMENT.match(source, at)
        if found is None:
            _check_end(source, at, stack)
            return block
        start, at = found.span()
        indent, key, body, brace, close, tail = found.groups("")
        if not key.isascii():
            text.refuse_no_break_space(key, offset=start)
        if brace:
            opened = Block(key, [], body + brace + tail, "", indent, start)
            block.children.append(opened)
            stack.append(block := opened)
            kind = KINDS.get(key.lower())
            if len(stack) > MAX_DEPTH:
                raise FormatError(f"blocks are nested more than {MAX_DEPTH} deep", offset=start)
        elif kind and key.lower() == kind.key.lower():
            block.children.append(run := kind.read_run(source, start, indent))
            at = start + len(run.text)
        elif key:
            block.children.append(Row(key, body, indent, tail, start))
        elif close:
            if len(stack) == 1:
                raise FormatError('this "}" closes no block. Remove it', offset=start)
            stack.pop().closing = found[0]
            block = stack[-1]
            kind = KINDS.get(block.key.lower())
        else:
            block.children.append(Remark(found[0]))
    raise FormatError(_TOO_LONG, offset=at)


def _is_too_long(source: str) -> bool:
    """A quick estimate, which spares reading such a file up to the limit."""
    if source.count("\n") + source.count("\r") + source.count("{") * 2 <= MAX_STATEMENTS:
        return False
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
        indents = (node.indent for node in block.children if not isinstance(node, Remark))
        indent = next((each for each in indents if each is not None), indent)
        after_row = False
        for node in block.children:
            if isinstance(node, Remark):
                self.pieces.append(node.text)
                if not node.text.endswith(_LINE_ENDS):
                    self.end_line()
                continue
            if after_row or node.indent is None:
                self.end_line()
            after_row = not isinstance(node, Block)
            if isinstance(node, Block):
                self.write_block(node, indent)
            else:
                spelled = node.text if isinstance(node, Run) else node.key + node.body + node.tail
                if node.indent is None:
                    self.write_new(spelled, indent)
                else:
                    self.pieces.append(spelled if isinstance(node, Run) else node.indent + spelled)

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
