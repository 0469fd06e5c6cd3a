"""An archive to text, with its objects numbered and counted."""

import re
from collections.abc import Iterator

from ....errors import FormatError
from ....text import encode, shown
from ....text.spacing import indent_of
from .archive import NEW_HEADER, Document, Field, Object
from .reading import MAX_DEPTH, OPENING

# The game leaves room to write the count in afterwards.
_COUNT_WIDTH = 9
_FIELD_PARTS = re.compile(r"(?!\[)[^=\r\n]*\n[^:\r\n]*\n[^\r\n]*")


def write_archive(document: Document) -> bytes:
    end = document.line_end
    instances = document.instances
    indices = [instance.index or 0 for instance in instances]
    before, count, after = document.header or (
        end.join([*NEW_HEADER, "objects "]),
        "0".ljust(_COUNT_WIDTH),
        f"{end}END",
    )
    if document.numbered and [one.index for one in instances] != document.indices_as_read:
        indices = list(range(len(instances)))
        count = str(len(instances)).ljust(len(count) if count.endswith(" ") else 0)
    writer = _Writer(document, dict(zip(instances, indices, strict=True)))
    body = "".join(writer.items(document.root, "", 0))
    blank_line = end if document.header is None else ""
    closing = end if document.root.closing is None else document.root.closing
    return encode(before + count + after + blank_line + body + closing, document.bom)


class _Writer:
    def __init__(self, document: Document, indices: dict[Object, int]) -> None:
        self.document = document
        self.indices = indices
        self.written: dict[int, Object] = {}

    def items(self, owner: Object, indent: str, depth: int) -> Iterator[str]:
        if depth > MAX_DEPTH:
            raise FormatError(f"objects are nested more than {MAX_DEPTH} deep")
        end = self.document.line_end
        indent = next((indent_of(item.lead, indent) for item in owner.items if item.lead), indent)
        for item in owner.items:
            lead = end + indent if item.lead is None else item.lead
            if isinstance(item, Field):
                yield lead + _field_line(item)
                continue
            own_indent = indent_of(lead, indent)
            yield lead + _opening_line(item, self._index(item))
            yield from self.items(item, own_indent + self.document.indent, depth + 1)
            yield item.closing or f"{end}{own_indent}[]"

    def _index(self, item: Object) -> int:
        if item.target is None:
            if item.is_instance:
                self.written[self.indices[item]] = item
            return self.indices.get(item, item.index or 0)
        index = self.indices.get(item.target, -1)
        if self.written.get(index) is not item.target:
            cause = f"the reference {shown(item.name)} needs its object earlier in the archive"
            raise FormatError(cause, line=item.line)
        return index


def _field_line(field: Field) -> str:
    if not _FIELD_PARTS.fullmatch(f"{field.name}\n{field.type}\n{field.text}"):
        cause = f"the field {shown(field.name)} has a line break, or a name or type"
        raise FormatError(f'{cause} with "[", "=" or ":". Remove it', line=field.line)
    return f"{field.name}{field.gaps[0]}{field.type}{field.gaps[1]}{field.text}"


def _opening_line(item: Object, index: int) -> str:
    values = item.name, item.class_name, item.version, index
    old = OPENING.fullmatch(item.opening)
    if old and (old[1], old[2], int(old[3]), int(old[4])) == values:
        return item.opening
    line = "[{} {} {} {}]".format(*values)
    new = OPENING.fullmatch(line)
    if not new or new.group(1, 2) != values[:2] or "\n" in line or "\r" in line:
        cause = f"{shown(line)} needs a name and a class without spaces, and a version from 0"
        raise FormatError(cause, line=item.line)
    return line
