"""Between a TXD's textures and pictures."""

from dataclasses import replace

import numpy as np

from ...errors import FormatError
from ...scene import images
from ...scene.dxt import compress
from ...scene.images import PackedPixel, Pixels
from . import txd
from .renderware import Extension

_PACKED = {
    "1555": PackedPixel(2, 0x7C00, 0x03E0, 0x001F, 0x8000),
    "555": PackedPixel(2, 0x7C00, 0x03E0, 0x001F),
    "565": images.R5G6B5,
    "4444": images.A4R4G4B4,
    "LUM8": PackedPixel(1, 0xFF, 0xFF, 0xFF),
    "8888": images.BGRA,
    "888": replace(images.BGRA, alpha=0),
}
_BLOCKS = {"DXT1": "DXT1", "DXT2": "DXT3", "DXT3": "DXT3", "DXT4": "DXT5", "DXT5": "DXT5"}
"""Blender knows only the odd ones, whose blocks are laid out alike."""
_RASTER_FORMATS = {"DXT1": 0x200, "DXT3": 0x300, "DXT5": 0x300, "8888": 0x500, "888": 0x600}
_DIRECT3D_9_FORMATS = {"8888": 21, "888": 22}


def level_size(raster: txd.Raster) -> int:
    """The bytes that the largest mipmap needs. Refuses a texture that has no picture."""
    width, height, kind = raster.width, raster.height, raster.format
    images.check_size(width, height)
    if kind in _BLOCKS:
        size = -(-width // 4) * -(-height // 4) * images.dxt_block_bytes(kind)
    elif kind in _PACKED or raster.palette:
        size = width * height * (1 if raster.palette else _packing(raster).size)
    else:
        raise FormatError("its pixel format is unknown")
    stored = len(raster.levels[0]) if raster.levels else 0
    if kind == "PAL4" and 2 * stored == size:
        return stored
    if stored < size:
        raise FormatError(f"{width} by {height} pixels need {size:,} bytes, but it has {stored:,}")
    return size


def _packing(raster: txd.Raster) -> PackedPixel:
    packing = _PACKED[raster.format]
    return replace(packing, size=3) if (raster.format, raster.depth) == ("888", 24) else packing


def image_file(raster: txd.Raster) -> bytes:
    """A DDS of the largest mipmap, which Blender decodes when it first draws it."""
    size, width, height = level_size(raster), raster.width, raster.height
    data = raster.levels[0][:size]
    if raster.format in _BLOCKS:
        width, height = (side if side < 4 else side + -side % 4 for side in (width, height))
        return images.dds_of_blocks(data, _BLOCKS[raster.format], width, height)
    if not raster.palette:
        return images.dds_of_pixels(_packing(raster).unpack(data, width, height))
    if size < width * height:
        pairs = np.frombuffer(data, np.uint8)
        data = np.column_stack([pairs >> 4, pairs & 15]).tobytes()
    packing = images.RGBA if raster.has_alpha else replace(images.RGBA, alpha=0)
    palette = raster.palette.ljust(4 * 256, b"\0")
    return images.dds_of_pixels(packing.unpack_indexed(palette, data, width, height))


def new_texture(name: str, pixels: Pixels, into: txd.Document, compressed: bool) -> txd.Texture:
    """With mipmaps, in the version of its dictionary."""
    stamp = into.dictionary.stamp
    platform = into.textures[0].raster.platform if into.textures else txd.DIRECT3D_8
    raster = txd.Raster(stamp=stamp, platform=platform, name=name)
    raster = _filled(raster, images.mipmaps(pixels), "DXT3" if compressed else "")
    return txd.Texture(stamp=stamp, raster=raster, extension=Extension(stamp=stamp))


def repainted(texture: txd.Texture, pixels: Pixels) -> txd.Texture:
    """Compressed if it was, and with mipmaps if it had them."""
    old = texture.raster
    levels = images.mipmaps(pixels) if len(old.levels) > 1 else [pixels]
    if pixels.shape[:2] == (old.height, old.width):
        levels = levels[: len(old.levels) or 1]
    compression = "DXT5" if old.format == "DXT5" else "DXT3" if old.format in _BLOCKS else ""
    return replace(texture, raster=_filled(old, levels, compression))


def _filled(raster: txd.Raster, levels: list[Pixels], compression: str) -> txd.Raster:
    """`compression` is the one for a picture with alpha, or empty for none."""
    height, width, _ = levels[0].shape
    has_alpha = images.has_alpha(levels[0])
    # Direct3D takes no compressed texture that is smaller than a block.
    is_compressed = bool(compression) and min(width, height) >= 4
    if is_compressed:
        kind = compression if has_alpha else "DXT1"
        data = [compress(level, kind) for level in levels]
    else:
        kind = "8888" if has_alpha else "888"
        data = [level[..., [2, 1, 0, 3]].tobytes() for level in levels]
    if raster.platform == txd.DIRECT3D_8:
        first, second = int(has_alpha), int(kind[3]) if is_compressed else 0
    else:
        first = _DIRECT3D_9_FORMATS.get(kind) or int.from_bytes(kind.encode(), "little")
        second = has_alpha + 8 * is_compressed
    return replace(
        raster,
        raster_format=_RASTER_FORMATS[kind] | txd.MIPMAPS * (len(levels) > 1),
        alpha_or_format=first,
        compression_or_flags=second,
        width=width,
        height=height,
        depth=16 if is_compressed else 32,
        palette=b"",
        levels=data,
        rest=b"",
    )


def image_files(document: txd.Document) -> dict[str, bytes]:
    """By the textures' names."""
    return {each.name: image_file(each.raster) for each in document.by_name().values()}
