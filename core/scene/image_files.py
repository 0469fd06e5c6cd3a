"""Pixels as the image files that the games read."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .dxt import compress
from .images import Pixels, dds_of_mipmaps, has_alpha, mipmaps

_BGRA = [2, 1, 0, 3]
_DDS_COMPRESSION = slice(84, 88)


def tga(pixels: Pixels) -> bytes:
    """Uncompressed and bottom row first, the one form that every old reader takes."""
    height, width, _ = pixels.shape
    size = 4 if has_alpha(pixels) else 3
    header = struct.pack("<2xB9x2H2B", 2, width, height, 8 * size, 8 * (size - 3))
    return header + pixels[::-1, :, _BGRA[:size]].tobytes()


def bmp(pixels: Pixels) -> bytes:
    """With 24 bits a pixel."""
    height, width, _ = pixels.shape
    rows = pixels[::-1, :, _BGRA[:3]].reshape(height, -1)
    data = np.pad(rows, ((0, 0), (0, -3 * width % 4))).tobytes()
    header = struct.pack("<2sI4x4I2H24x", b"BM", 54 + len(data), 54, 40, width, height, 1, 24)
    return header + data


def dds(pixels: Pixels) -> bytes:
    """With mipmaps: DXT5 if any of it is see-through, and otherwise DXT1."""
    height, width, _ = pixels.shape
    compression = "DXT5" if has_alpha(pixels) else "DXT1"
    levels = [compress(level, compression) for level in mipmaps(pixels)]
    return dds_of_mipmaps(levels, compression, width, height)


WRITERS: dict[str, Callable[[Pixels], bytes]] = {".dds": dds, ".tga": tga, ".bmp": bmp}


def is_modern_dds(data: bytes) -> bool:
    """Whether the file is compressed in a way that came after these games."""
    old = (bytes(4), b"DXT1", b"DXT3", b"DXT5")
    return data.startswith(b"DDS ") and data[_DDS_COMPRESSION] not in old


@dataclass(frozen=True)
class OutgoingImage:
    """An image that an export has to bring into the game."""

    path: Path
    """Its file, or else only a name for one."""
    is_on_disk: bool = False
    """Whether there is a loose file at `path`."""
    name: str = ""
    """What the model calls it already, if it is one of the game's that was painted on."""


@dataclass(frozen=True)
class TextureTarget:
    """Where and how a game wants an image."""

    name: str
    """What the model calls it."""
    path: Path
    write: Callable[[Pixels], bytes] | None = None
    """For a format of the game's own. Otherwise the extension picks one of `WRITERS`."""
