"""TEX: a texture with its mipmaps, compiled from a TGA."""

from dataclasses import field
from typing import Annotated, Any

from ...binary import U32, Bytes, Derived, Kind, Reader, Record, Rest, When, write
from ...errors import FormatError
from ...scene import images
from ...scene.images import PackedPixel

MAX_MIPMAPS = 32

_MAGIC = b"ZTEX"
_PALETTE_BYTES = 256 * 4
_INDEXED = "P8"
# The names of formats with 8-bit channels give the order of the bytes; the others, of the bits.
_PACKED = {
    "B8G8R8A8": images.BGRA,
    "R8G8B8A8": images.RGBA,
    "A8B8G8R8": PackedPixel(4, 0xFF000000, 0xFF0000, 0xFF00, 0xFF),
    "A8R8G8B8": PackedPixel(4, 0xFF00, 0xFF0000, 0xFF000000, 0xFF),
    "B8G8R8": PackedPixel(3, 0xFF0000, 0xFF00, 0xFF),
    "R8G8B8": PackedPixel(3, 0xFF, 0xFF00, 0xFF0000),
    "A4R4G4B4": images.A4R4G4B4,
    "A1R5G5B5": PackedPixel(2, 0x7C00, 0x03E0, 0x001F, 0x8000),
    "R5G6B5": images.R5G6B5,
}
FORMATS = (*_PACKED, _INDEXED, "DXT1", "DXT2", "DXT3", "DXT4", "DXT5")
"""In the order of their numbers."""


class _Format(Kind):
    def read(self, reader: Reader, record: Any) -> str:
        start, number = reader.offset, reader.read(U32)
        if number >= len(FORMATS):
            raise reader.error(f"unknown pixel format {number:,}. The file is damaged", start)
        return FORMATS[number]

    def write(self, out: bytearray, value: str, record: Any) -> None:
        if value not in FORMATS:
            raise FormatError(f'unknown pixel format "{value}". Use one of {", ".join(FORMATS)}')
        write(out, U32, FORMATS.index(value))


class _Mipmaps(Kind):
    """The file has the smallest first."""

    def read(self, reader: Reader, record: "Document") -> list[bytes]:
        sizes = reversed(_mipmap_sizes(record))
        return [reader.take(size, "a mipmap") for size in sizes][::-1]

    def write(self, out: bytearray, value: list[bytes], record: "Document") -> None:
        sizes, needed = [len(mipmap) for mipmap in value], _mipmap_sizes(record)
        if sizes != needed:
            raise FormatError(f"the mipmaps have {sizes} bytes, but this image needs {needed}")
        out += b"".join(reversed(value))


def _stored_count(document: "Document") -> int:
    """A single image may be counted as 0 or as 1."""
    count = len(document.mipmaps)
    return min(document.mipmap_count, 1) if count == 1 else count


class Document(Record):
    magic: Annotated[bytes, Bytes(4)] = _MAGIC
    version: U32 = 0
    format: Annotated[str, _Format()] = "B8G8R8A8"
    width: U32 = 1
    height: U32 = 1
    mipmap_count: Annotated[int, Derived(U32, _stored_count)] = 1
    source_width: U32 = 1
    source_height: U32 = 1
    average_colour: U32 = 0xFFFFFFFF
    """0xAARRGGBB."""
    palette: Annotated[
        bytes, Bytes(_PALETTE_BYTES), When(lambda document: document.format == _INDEXED)
    ] = b""
    mipmaps: Annotated[list[bytes], _Mipmaps()] = field(default_factory=lambda: [b"\xff" * 4])
    """The largest first."""
    trailing: Annotated[bytes, Rest()] = b""


def _blocks(side: int) -> int:
    return max(1, side // 4)


def _mipmap_sizes(document: Document) -> list[int]:
    images.check_size(document.width, document.height)
    if document.mipmap_count > MAX_MIPMAPS:
        raise FormatError(f"{document.mipmap_count:,} mipmaps; the limit is {MAX_MIPMAPS}")
    levels = range(max(1, document.mipmap_count))
    sides = [images.mipmap_size(document.width, document.height, level) for level in levels]
    if document.format.startswith("DXT"):
        size = images.dxt_block_bytes(document.format)
        return [_blocks(width) * _blocks(height) * size for width, height in sides]
    size = 1 if document.format == _INDEXED else _PACKED[document.format].size
    return [width * height * size for width, height in sides]


def parse(data: bytes) -> Document:
    if not data.startswith(_MAGIC + bytes(4)):
        raise FormatError('a compiled texture starts with "ZTEX" and the version 0', offset=0)
    return Reader(data).read(Document)


def serialise(document: Document) -> bytes:
    out = bytearray()
    write(out, Document, document)
    return bytes(out)


def to_image_file(document: Document) -> bytes:
    """The largest mipmap as a DDS, which Blender loads from memory."""
    data, width, height = document.mipmaps[0], document.width, document.height
    if document.format == _INDEXED:
        pixels = images.BGRA.unpack_indexed(document.palette, data, width, height)
    elif document.format in _PACKED:
        pixels = _PACKED[document.format].unpack(data, width, height)
    else:
        width, height = (min(side, 4 * _blocks(side)) for side in (width, height))
        return images.dds_of_blocks(data, document.format, width, height)
    return images.dds_of_pixels(pixels)


def summarise(document: Document) -> dict[str, object]:
    return {
        "width": document.width,
        "height": document.height,
        "mipmaps": len(document.mipmaps),
        "format": document.format,
    }
