"""Pixels, and the DDS in which Blender loads them from memory. Rows run top to bottom."""

import struct
from dataclasses import dataclass
from math import log2

import numpy as np
from numpy.typing import NDArray

from ..errors import FormatError

MAX_IMAGE_SIDE = 8192

Pixels = NDArray[np.uint8]
"""Height, width, and red, green, blue and alpha."""

# Magic, size, flags, height, width, pitch, mipmaps; then the pixel format: size, flags, FourCC,
# bits and the four channel masks; then the capabilities.
_DDS_HEADER = struct.Struct("<4s5I4xI44x2I4s5II16x")
_HAS_SIZE_AND_FORMAT, _HAS_PITCH, _HAS_LINEAR_SIZE = 0x1007, 0x8, 0x80000
_FOURCC, _RGB_WITH_ALPHA = 0x4, 0x41
_HAS_MIPMAP_COUNT = 0x20000
_IS_TEXTURE, _HAS_MIPMAPS = 0x1000, 0x400008


@dataclass(frozen=True)
class PackedPixel:
    """A little-endian pixel of `size` bytes, with a bit mask for each channel."""

    size: int
    red: int
    green: int
    blue: int
    alpha: int = 0
    """0 for an opaque format."""

    def unpack(self, data: bytes, width: int, height: int) -> Pixels:
        padded = np.zeros((height, width, 4), np.uint8)
        padded[..., : self.size] = np.frombuffer(data, np.uint8).reshape(height, width, self.size)
        words = padded.view("<u4")[..., 0]
        pixels = np.full((height, width, 4), 255, np.uint8)
        for channel, mask in enumerate((self.red, self.green, self.blue, self.alpha)):
            if mask:
                shift = (mask & -mask).bit_length() - 1
                pixels[..., channel] = _widened(mask.bit_count())[(words & mask) >> shift]
        return pixels

    def unpack_indexed(self, palette: bytes, indices: bytes, width: int, height: int) -> Pixels:
        """Pixels that each name one of a palette's 256 colours."""
        colours = self.unpack(palette, 256, 1)[0]
        return colours[np.frombuffer(indices, np.uint8).reshape(height, width)]


RGBA = PackedPixel(4, 0xFF, 0xFF00, 0xFF0000, 0xFF000000)
BGRA = PackedPixel(4, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
R5G6B5 = PackedPixel(2, 0xF800, 0x07E0, 0x001F)
A4R4G4B4 = PackedPixel(2, 0x0F00, 0x00F0, 0x000F, 0xF000)


def _widened(bits: int) -> Pixels:
    """Each value of a short channel in 8 bits. Repeating its bits keeps white white."""
    repeated = (int((f"{value:0{bits}b}" * 8)[:8], 2) for value in range(1 << bits))
    return np.fromiter(repeated, np.uint8)


def check_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_IMAGE_SIDE and 0 < height <= MAX_IMAGE_SIDE):
        raise FormatError(
            f"the image is {width:,} by {height:,} pixels; a side is 1 to {MAX_IMAGE_SIDE:,}"
        )


def mipmap_size(width: int, height: int, level: int) -> tuple[int, int]:
    return max(1, width >> level), max(1, height >> level)


def has_alpha(pixels: Pixels) -> bool:
    return bool(pixels[..., 3].min() < 255)


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    """Each new pixel is the average of the area that it covers."""
    for axis, new in enumerate((height, width)):
        old = pixels.shape[axis]
        if old == new:
            continue
        rows = np.moveaxis(pixels, axis, 0)
        edges = np.arange(new + 1) * old / new
        starts, ends = edges[:-1], edges[1:]
        total = np.zeros((new, *rows.shape[1:]), np.float32)
        for step in range(-(-old // new) + bool(old % new)):
            row = starts.astype(np.intp) + step
            share = (np.minimum(row + 1, ends) - np.maximum(row, starts)).clip(0) * new / old
            total += rows[np.minimum(row, old - 1)] * share.astype(np.float32)[:, None, None]
        pixels = np.moveaxis(np.rint(total).astype(np.uint8), 0, axis)
    return pixels


def power_of_two(side: int) -> int:
    """The nearest. The games draw no other size."""
    return 1 << round(log2(side))


def mipmaps(pixels: Pixels) -> list[Pixels]:
    """The image and each half of it, down to one pixel."""
    height, width, _ = pixels.shape
    levels = [pixels]
    for level in range(1, max(width, height).bit_length()):
        levels.append(resized(levels[-1], *mipmap_size(width, height, level)))
    return levels


def dxt_block_bytes(compression: str) -> int:
    """The size of 4 by 4 pixels."""
    return 8 if compression == "DXT1" else 16


def dds_of_blocks(blocks: bytes, compression: str, width: int, height: int) -> bytes:
    """A DDS around undecoded blocks of DXT1 to DXT5. The sides cover whole blocks, or just one."""
    return dds_of_mipmaps([blocks], compression, width, height)


def dds_of_mipmaps(levels: list[bytes], compression: str, width: int, height: int) -> bytes:
    """The same for the blocks of each mipmap, the largest first."""
    flags = _HAS_SIZE_AND_FORMAT | _HAS_LINEAR_SIZE
    pixel_format = (_FOURCC, compression.encode(), 0, 0, 0, 0, 0)
    count = len(levels) if len(levels) > 1 else 0
    return _dds_header(flags, width, height, len(levels[0]), pixel_format, count) + b"".join(levels)


def dds_of_pixels(pixels: Pixels) -> bytes:
    """An uncompressed DDS."""
    height, width, _ = pixels.shape
    flags = _HAS_SIZE_AND_FORMAT | _HAS_PITCH
    pixel_format = (_RGB_WITH_ALPHA, b"", 32, RGBA.red, RGBA.green, RGBA.blue, RGBA.alpha)
    return _dds_header(flags, width, height, width * 4, pixel_format) + pixels.tobytes()


def _dds_header(
    flags: int,
    width: int,
    height: int,
    pitch: int,
    pixel_format: tuple[int | bytes, ...],
    mipmap_count: int = 0,
) -> bytes:
    flags |= _HAS_MIPMAP_COUNT if mipmap_count else 0
    kind = _IS_TEXTURE | (_HAS_MIPMAPS if mipmap_count else 0)
    return _DDS_HEADER.pack(
        b"DDS ", 124, flags, height, width, pitch, mipmap_count, 32, *pixel_format, kind
    )
