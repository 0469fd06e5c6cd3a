"""Texm, an entry of Textures.lib or LightMap.lib: an image, its mipmaps and its rectangles."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ...binary import U32, Array, Bytes, Reader, Record, Rows, Vector
from ...errors import FormatError
from ...scene import images
from ...scene.images import PackedPixel

MAX_MIPMAPS = 32
PAGE = np.dtype([("x", "<i2"), ("width", "<i2"), ("y", "<i2"), ("height", "<i2")])

_MAGIC, _PAGES_MAGIC = b"Texm", b"Page"
_INDEXED = 0
_PALETTE_BYTES = 256 * 4
_BGRX = PackedPixel(4, 0xFF0000, 0xFF00, 0xFF)
# As in Direct3D, the first channel that a format names has the highest bits.
_PACKED = {
    565: images.R5G6B5,
    556: PackedPixel(2, 0xF800, 0x07C0, 0x003F),
    4444: images.A4R4G4B4,
    88: PackedPixel(2, 0xFF00, 0xFF00, 0xFF00, 0x00FF),
    888: _BGRX,
    8888: images.BGRA,
}


class Header(Record):
    magic: Annotated[bytes, Bytes(4)]
    width: U32
    height: U32
    mipmap_count: U32
    flags: Annotated[tuple[int, ...], Vector(3, "I")]
    format: U32
    """The channels' widths written as one decimal number, or 0 for a palette."""

    def check(self) -> None:
        if self.magic != _MAGIC:
            raise FormatError('a texture starts with "Texm"')
        images.check_size(self.width, self.height)
        if not 0 < self.mipmap_count <= MAX_MIPMAPS:
            raise FormatError(f"{self.mipmap_count:,} mipmaps; a texture has 1 to {MAX_MIPMAPS}")
        if self.format != _INDEXED and self.format not in _PACKED:
            raise FormatError(f"unknown pixel format {self.format}")


@dataclass
class Texture:
    header: Header
    palette: bytes
    pixels: bytes
    """The largest mipmap."""
    pages: Rows
    """Rectangles, in pixels, of which a material may show one."""


def read(data: bytes) -> Texture:
    reader = Reader(data)
    header = reader.read(Header)
    indexed = header.format == _INDEXED
    palette = reader.take(_PALETTE_BYTES if indexed else 0, "the palette")
    size = 1 if indexed else _PACKED[header.format].size
    levels = range(header.mipmap_count)
    sides = [images.mipmap_size(header.width, header.height, level) for level in levels]
    pixels, *_ = [reader.take(width * height * size, "a mipmap") for width, height in sides]
    pages = np.zeros(0, PAGE)
    if data.startswith(_PAGES_MAGIC, reader.offset):
        reader.skip(len(_PAGES_MAGIC))
        pages = reader.read(Array(PAGE, noun="rectangles"))
    return Texture(header, palette, pixels, pages)


def to_image_file(texture: Texture) -> bytes:
    """The image as a DDS, which Blender loads from memory."""
    header = texture.header
    if header.format == _INDEXED:
        pixels = _BGRX.unpack_indexed(texture.palette, texture.pixels, header.width, header.height)
    else:
        pixels = _PACKED[header.format].unpack(texture.pixels, header.width, header.height)
    return images.dds_of_pixels(pixels)
