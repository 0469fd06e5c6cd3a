"""Text to an archive."""

import re

from ....errors import FormatError
from ....text import code_page, decode, line_end, shown
from ....text.spacing import FILE_PADDING, LEAD_AND_LINE, count_line_ends, first_indent
from .archive import Document, Field, Object

MAX_DEPTH = 64
MAX_LINES = 2_000_000
MAX_HEADER_LENGTH = 4096

OPENING = re.compile(
    r"\[[ \t]*+([^ \t]++)[ \t]++([^ \t]++)[ \t]++(\d{1,10})[ \t]++(\d{1,10})[ \t]*\]", re.ASCII
)

_FLAGS = re.ASCII | re.IGNORECASE
_SIGNATURE = re.compile(r"\s*ZenGin[ \t]+Archive", _FLAGS)
_BINARY = re.compile(r"[\r\n][ \t]*+(BINARY|BIN_SAFE)[ \t]*[\r\n]", _FLAGS)
_HEADER = re.compile(
    r"(.*?[\r\n][ \t]*+END\s++objects[ \t]++)(\d{1,10} *+)(\s*+END)\b", _FLAGS | re.DOTALL
)
_CLOSING = re.compile(r"\[[ \t]*\]")
_FIELD = re.compile(r"([^=]*+)=([ \t]*+)([^:]*+):(.*)", re.DOTALL)
# The section sign, also as an editor saves it in UTF-8.
_REFERENCE_MARKS = (b"\xa7", b"\xc2\xa7")


def read_archive(data: bytes) -> Document:
    text, bom = decode(data)
    header = _read_header(text[:MAX_HEADER_LENGTH])
    body = text.rstrip(FILE_PADDING)
    root = _read_items(body, header.end())
    root.closing = text[len(body) :]
    leads = (item.lead for owner in root.objects for item in owner.items)
    document = Document(root, line_end=line_end(text), indent=first_indent(leads), bom=bom)
    document.header = header[1], header[2], header[3]
    document.indices_as_read = [instance.index for instance in document.instances]
    document.numbered = int(header[2]) > 0
    return document


def _read_header(start: str) -> re.Match[str]:
    if not _SIGNATURE.match(start):
        raise FormatError('this is not a ZEN archive, which starts with "ZenGin Archive"', line=1)
    if binary := _BINARY.search(start.partition("END")[0]):
        kind = "binary" if binary[1].upper() == "BINARY" else "BinSafe"
        cause = f"this is a {kind} ZEN archive, which Oldbones does not open"
        raise FormatError(f"{cause}. Save it as an ASCII archive", offset=binary.start(1))
    if not (header := _HEADER.match(start)):
        cause = 'the header is damaged: it must end with the lines "END", "objects 0" and "END"'
        raise FormatError(cause, line=1)
    return header


def _read_items(text: str, position: int) -> Object:
    root = Object()
    owners = [root]
    instances: dict[int | None, Object] = {}
    line = 1 + count_line_ends(text[:position])
    for found in LEAD_AND_LINE.finditer(text, position):
        lead, content = found.groups()
        line += count_line_ends(lead)
        if line > MAX_LINES:
            raise FormatError(f"the archive has more than {MAX_LINES:,} lines", line=line)
        if not content.startswith("["):
            owners[-1].items.append(_read_field(lead, content, line))
        elif _CLOSING.fullmatch(content):
            if len(owners) == 1:
                raise FormatError("this [] closes no object. Remove it", line=line)
            owners.pop().closing = lead + content
        elif len(owners) > MAX_DEPTH:
            raise FormatError(f"objects are nested more than {MAX_DEPTH} deep", line=line)
        else:
            opened = _read_opening(lead, content, line, instances)
            owners[-1].items.append(opened)
            owners.append(opened)
    if len(owners) > 1:
        cause = f"the object {shown(owners[-1].opening)} is never closed"
        raise FormatError(f"{cause}. The file is cut off, or a [] is missing", line=owners[-1].line)
    return root


def _read_field(lead: str, content: str, line: int) -> Field:
    if not (found := _FIELD.fullmatch(content)):
        raise FormatError(f"expected name=type:value, but found {shown(content)}", line=line)
    spaced_name, after_equals, spaced_type, text = found.groups()
    name, kind = spaced_name.rstrip(" \t"), spaced_type.rstrip(" \t")
    gaps = f"{spaced_name[len(name) :]}={after_equals}", f"{spaced_type[len(kind) :]}:"
    return Field(name, kind, text, lead, gaps, line)


def _read_opening(
    lead: str, content: str, line: int, instances: dict[int | None, Object]
) -> Object:
    if not (found := OPENING.fullmatch(content)):
        cause = f"expected [name class version index], but found {shown(content)}"
        raise FormatError(cause, line=line)
    name, class_name, version, index = found.groups()
    if name.lower() == "meshandbsp":
        cause = "the compiled mesh of this world is damaged, as happens when a text editor saves it"
        raise FormatError(cause, line=line)
    opened = Object(name, class_name, int(version), index=int(index), line=line)
    opened.lead, opened.opening = lead, content
    if code_page.encode(class_name) in _REFERENCE_MARKS:
        opened.target = instances.get(opened.index)
        if opened.target is None:
            raise FormatError(
                f"this refers to object {index}, but none before it has that index", line=line
            )
    elif opened.is_instance:
        instances[opened.index] = opened
    return opened
