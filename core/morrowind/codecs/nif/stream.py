"""Reading and writing a whole file: the header, the blocks and the roots."""

import copy
from collections import Counter
from collections.abc import Callable
from typing import Any

from ....binary import U32, Reader, write
from ....errors import FormatError
from .controllers import KeyedController
from .document import Document
from .extra_data import NiTextKeyExtraData
from .geometry import NiGeometryData, NiTriBasedGeomData
from .header import read_header
from .keys import NiMorphData
from .links import (
    NO_LINK,
    Address,
    Link,
    LinkListKind,
    has_usual_links,
    links,
    owned_by,
    rewrite_links,
)
from .nodes import NiDynamicEffect
from .objects import NiObject, Text
from .skins import NiSkinInstance
from .textures import NiSourceTexture

MAX_BLOCKS = 1_000_000
_SMALLEST_BLOCK = 8
_ROOTS = LinkListKind(owning=True)
_ROOTS.named("roots")


def _family(cls: type[NiObject]) -> list[type[NiObject]]:
    return [cls, *(member for child in cls.__subclasses__() for member in _family(child))]


BLOCK_TYPES = {cls.__name__: cls for cls in _family(NiObject) if cls is not KeyedController}
_STORED_NAMES = {
    cls: len(name).to_bytes(4, "little") + name.encode() for name, cls in BLOCK_TYPES.items()
}
_BY_STORED_NAME = {name: cls for cls, name in _STORED_NAMES.items()}
_READERS: dict[bytes, Callable[[Reader, None], NiObject]] = {}
"""Of the types that were met so far. Compiling them all would take longer than reading a file."""


def _describe(number: int, cls: type, name: str = "") -> str:
    return f"block {number}, {cls.__name__}" + (f' "{name[:80]}"' if name else "")


def _part(document: Document, number: int) -> str:
    block = document.blocks[number]
    return _describe(number, type(block), getattr(block, "name", ""))


def _new_reader(reader: Reader, stored_name: bytes) -> Callable[[Reader, None], NiObject]:
    if stored_name not in _BY_STORED_NAME:
        start, name = reader.offset, reader.read(Text)
        cause = (
            f"unknown block type {name[:40]!r}. Blocks have no sizes, so the rest cannot be read: "
            "the file is damaged, or was not made for Morrowind"
        )
        raise reader.error(cause, start)
    return _READERS.setdefault(stored_name, _BY_STORED_NAME[stored_name].layout().read)


def _mark_addresses(blocks: list[Any]) -> None:
    count = len(blocks)
    for block in (each for each in blocks if isinstance(each, NiDynamicEffect)):
        block.affected_nodes = [
            node if NO_LINK <= node < count else Address(node) for node in block.affected_nodes
        ]


def _read_blocks(reader: Reader, count: int) -> tuple[list[NiObject], list[int]]:
    """The blocks, and the offset of each and of what follows the last."""
    data, start = reader.data, reader.offset
    blocks, offsets = [], [start]
    for number in range(count):
        # No type's name is long enough to need more than the first byte of its length.
        end = start + 4 + (data[start] if start < reader.end else 0)
        name = data[start:end]
        try:
            read = _READERS.get(name) or _new_reader(reader, name)
            reader.offset = end
            blocks.append(read(reader, None))
        except FormatError as error:
            cls = _BY_STORED_NAME.get(name)
            error.part = _describe(number, cls) if cls else f"block {number}"
            raise
        offsets.append(start := reader.offset)
    return blocks, offsets


def _write_block(out: bytearray, block: NiObject) -> bytearray:
    cls = type(block)
    if cls not in _STORED_NAMES:
        raise FormatError("this is not a block type of version 4.0.0.2")
    out += _STORED_NAMES[cls]
    cls.layout().write(out, block, None)
    return out


def _place_of(link: Link, block: NiObject) -> int:
    """Where a link lies in its block: at the first byte that changes when the link does."""
    changed = copy.deepcopy(block)
    rewrite_links(changed, lambda other: other.target ^ (other == link))
    pairs = zip(_write_block(bytearray(), block), _write_block(bytearray(), changed), strict=True)
    return next(place for place, (old, new) in enumerate(pairs) if old != new)


def _check_links(document: Document, offsets: list[int] | None = None) -> None:
    """Refuse links to blocks that do not exist, and blocks that own themselves."""
    count = len(document.blocks)
    owned_by_later: set[int] = set()
    for number, block in enumerate(document.blocks):
        # Making a Link of each would cost a fifth of a parse.
        if has_usual_links(block, number, count):
            continue
        for link in links(block):
            if not 0 <= link.target < count:
                raise FormatError(
                    f'"{link.field}" links to block {link.target:,}, '
                    f"but there are {count:,} blocks",
                    offset=offsets[number] + _place_of(link, block) if offsets else None,
                    part=_part(document, number),
                )
            if link.owning and link.target <= number:
                owned_by_later.add(link.target)
    _check_cycles(document, owned_by_later, offsets)
    for place, root in enumerate(document.roots):
        if not NO_LINK <= root < count:
            cause = f"a root is block {root:,}, but there are {count:,} blocks"
            raise FormatError(cause, offset=offsets[-1] + 4 * (place + 1) if offsets else None)


def _check_cycles(document: Document, starts: set[int], offsets: list[int] | None) -> None:
    """Every cycle has a link to an earlier block, so it is enough to search from those."""
    finished: set[int] = set()
    path: set[int] = set()
    waiting = [(number, False) for number in sorted(starts)]
    while waiting:
        number, leaving = waiting.pop()
        if leaving:
            path.remove(number)
            finished.add(number)
        elif number in path:
            raise FormatError(
                "the block contains itself, through a cycle of links",
                offset=offsets[number] if offsets else None,
                part=_part(document, number),
            )
        elif number not in finished:
            path.add(number)
            waiting.append((number, True))
            waiting += [(to, False) for to in owned_by(document.blocks[number])]


def _check_block_count(count: int, offset: int | None = None) -> None:
    if count > MAX_BLOCKS:
        raise FormatError(f"{count:,} blocks, but the limit is {MAX_BLOCKS:,}", offset=offset)


def parse(data: bytes) -> Document:
    reader = Reader(data)
    header, version = read_header(reader)
    start, count = reader.offset, reader.read(U32)
    reader.expect(count, _SMALLEST_BLOCK, "blocks", start)
    _check_block_count(count, start)
    blocks, offsets = _read_blocks(reader, count)
    _mark_addresses(blocks)
    roots = reader.read(_ROOTS)
    document = Document(
        blocks=blocks, roots=roots, header=header, version=version, trailing=reader.rest()
    )
    _check_links(document, offsets)
    return document


def serialise(document: Document) -> bytes:
    _check_block_count(len(document.blocks))
    _check_links(document)
    out = bytearray(document.header + b"\n")
    write(out, U32, document.version)
    write(out, U32, len(document.blocks))
    for number, block in enumerate(document.blocks):
        try:
            _write_block(out, block)
        except FormatError as error:
            error.part = _part(document, number)
            raise
    write(out, _ROOTS, document.roots)
    out += document.trailing
    return bytes(out)


def summarise(document: Document) -> dict[str, object]:
    def every(cls: type) -> list[Any]:
        return [block for block in document.blocks if isinstance(block, cls)]

    types = Counter(type(block).__name__ for block in document.blocks)
    text_keys = [key for block in every(NiTextKeyExtraData) for key in block.keys]
    return {
        "blocks": dict(sorted(types.items())),
        "vertices": sum(len(data.vertices) for data in every(NiGeometryData)),
        "triangles": sum(data.triangle_count for data in every(NiTriBasedGeomData)),
        "morph_targets": [len(data.morphs[1:]) for data in every(NiMorphData)],
        "bones": len({bone for skin in every(NiSkinInstance) for bone in skin.bones}),
        "textures": sorted({texture.file_name for texture in every(NiSourceTexture)} - {None}),
        "text_keys": [line for key in text_keys for line in key.text.splitlines() if line],
    }
