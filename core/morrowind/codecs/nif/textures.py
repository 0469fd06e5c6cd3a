"""Textures: a file's name, or pixels stored in the model."""

from typing import Annotated

import numpy as np

from ....binary import (
    U8,
    U32,
    Array,
    Count,
    Flag,
    Integers,
    Record,
    Rows,
    String,
    Vector,
    When,
    empty,
)
from .links import NO_LINK, Ref
from .objects import NiObject, NiObjectNET


class ImageSource(Record):
    """`file_name` is None for an image that is not in a file of its own."""

    external: Annotated[int, Flag(U8, "file_name")] = 1
    file_name: Annotated[str | None, String(), When("external")] = None
    has_pixel_data: Annotated[U8, When(lambda s: not s.external)] = 1
    pixel_data: Annotated[Ref, When(lambda s: not s.external and s.has_pixel_data)] = NO_LINK


class NiTexture(NiObjectNET): ...


class NiRenderedTexture(NiTexture): ...


class NiRenderedCubeMap(NiRenderedTexture): ...


class NiBltSource(ImageSource, NiObject): ...


class NiSourceTexture(ImageSource, NiTexture):
    pixel_layout: U32 = 5
    use_mipmaps: U32 = 2
    alpha_format: U32 = 3
    is_static: U8 = 1


class NiPalette(NiObject):
    has_alpha: U8 = 0
    colors: Annotated[Integers, Array("u1", 4)] = empty("u1", 4)


MIPMAP = np.dtype([("width", "<u4"), ("height", "<u4"), ("offset", "<u4")])


class NiPixelData(NiObject):
    pixel_format: U32 = 0
    color_masks: Annotated[tuple[int, ...], Vector(4, "I")] = (0xFF, 0xFF00, 0xFF0000, 0)
    bits_per_pixel: U32 = 24
    compare_bits: Annotated[tuple[int, ...], Vector(2, "I")] = (0, 0)
    palette: Ref = NO_LINK
    mipmap_count: Annotated[int, Count(U32, "mipmaps")] = 0
    bytes_per_pixel: U32 = 3
    mipmaps: Annotated[Rows, Array(MIPMAP, count="mipmap_count")] = empty(MIPMAP)
    pixels: Annotated[Integers, Array("u1")] = empty("u1")
