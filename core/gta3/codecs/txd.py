"""TXD: a dictionary of named textures, as Direct3D takes them."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from ...binary import U8, U16, U32, Bytes, Count, Kind, ListOf, Reader
from ...text import code_page
from .renderware import (
    EXTENSION,
    HEADER,
    Child,
    Chunk,
    Extension,
    OptionalChild,
    Text,
    bytes_of,
    next_type,
    read_chunk,
    version_text,
    write_chunk,
)

NAME_BYTES = 32
DIRECT3D_8, DIRECT3D_9 = 8, 9
PIXEL_FORMATS = {1: "1555", 2: "565", 3: "4444", 4: "LUM8", 5: "8888", 6: "888", 10: "555"}
"""By bits 8 to 11 of the raster format."""
PALETTE_8, PALETTE_4, MIPMAPS = 0x2000, 0x4000, 0x8000

Name = Annotated[str, Text(lambda length: NAME_BYTES - length, NAME_BYTES)]


class _Platform(Kind):
    min_size = 4

    def read(self, reader: Reader, record: Any) -> int:
        if (platform := reader.read(U32)) not in (DIRECT3D_8, DIRECT3D_9):
            cause = "this texture is for a console or a phone. Take the file from the PC's game"
            raise reader.error(cause, reader.offset - self.min_size)
        return platform

    def write(self, out: bytearray, value: int, record: Any) -> None:
        out += value.to_bytes(self.min_size, "little")


def _palette_size(raster: Any) -> int:
    if raster.raster_format & PALETTE_8:
        return 4 * 256
    return 4 * (16 if raster.depth == 4 else 32) if raster.raster_format & PALETTE_4 else 0


class Raster(Chunk):
    noun = "texture"

    platform: Annotated[int, _Platform()] = DIRECT3D_8
    filter: U8 = 6
    addressing: U8 = 0x11
    unused: U16 = 0
    name: Name = ""
    mask: Name = ""
    raster_format: U32 = 0
    alpha_or_format: U32 = 0
    """For Direct3D 8, whether it has alpha. For 9, the format's letters or number."""
    width: U16 = 0
    height: U16 = 0
    depth: U8 = 32
    level_count: Annotated[int, Count(U8, "levels")] = 0
    raster_type: U8 = 4
    compression_or_flags: U8 = 0
    """For Direct3D 8, the number of its DXT. For 9, 1 for alpha and 8 for compressed."""
    palette: Annotated[bytes, Bytes(_palette_size)] = b""
    levels: Annotated[list[bytes], ListOf(Bytes(U32), count="level_count")] = field(
        default_factory=list
    )

    @property
    def format(self) -> str:
        """Such as DXT1, PAL8 or 8888. The raster format of a compressed one is often untrue."""
        letters = self.alpha_or_format.to_bytes(4, "little")
        if self.platform == DIRECT3D_8 and self.compression_or_flags:
            return f"DXT{self.compression_or_flags}"
        if self.platform == DIRECT3D_9 and letters[:3] == b"DXT" and letters[3:].isdigit():
            return letters.decode()
        if self.palette:
            return "PAL8" if self.raster_format & PALETTE_8 else "PAL4"
        return PIXEL_FORMATS.get(self.raster_format >> 8 & 15, "unknown")

    @property
    def has_alpha(self) -> bool:
        is_old = self.platform == DIRECT3D_8
        return bool(self.alpha_or_format if is_old else self.compression_or_flags & 1)


class Texture(Chunk):
    TYPE = 0x15
    noun = "texture"

    raster: Annotated[Raster, Child(Raster)]
    extension: Annotated[Extension | None, OptionalChild(Extension)] = None
    strays: list[Extension] = field(default_factory=list)
    """An Extension that an exporter put after the texture, not inside it."""

    @property
    def name(self) -> str:
        return str(self.raster.name) if "raster" in vars(self) else ""


class _Textures(Kind):
    def read(self, reader: Reader, record: Any) -> list[Texture]:
        count = record.counts.textures
        reader.expect(count, HEADER.size, "textures")
        textures: list[Texture] = []
        for _ in range(count):
            if textures and next_type(reader) == EXTENSION:
                textures[-1].strays.append(read_chunk(reader, Extension))
            textures.append(read_chunk(reader, Texture))
        return textures

    def write(self, out: bytearray, value: list[Texture], record: Any) -> None:
        for texture in value:
            for chunk in (texture, *texture.strays):
                write_chunk(out, chunk)


class Counts(Chunk):
    textures: U16 = 0
    device: U16 = 0


class Dictionary(Chunk):
    """Its Extension stays in `rest`, since some programs sign their name there."""

    TYPE = 0x16
    noun = "texture dictionary"

    counts: Annotated[Counts, Child(Counts)] = field(default_factory=Counts)
    textures: Annotated[list[Texture], _Textures()] = field(default_factory=list)


@dataclass
class Document:
    dictionary: Dictionary = field(default_factory=lambda: Dictionary(rest=bytes_of(Extension())))
    trailing: bytes = b""

    @property
    def textures(self) -> list[Texture]:
        return self.dictionary.textures

    def by_name(self) -> dict[str, Texture]:
        """In lower case, as the game ignores it. Of two namesakes, the first."""
        return {code_page.lower(each.name): each for each in reversed(self.textures)}

    def holding(self, textures: list[Texture]) -> "Document":
        """The same file with these textures."""
        counts = replace(self.dictionary.counts, textures=len(textures))
        return replace(self, dictionary=replace(self.dictionary, counts=counts, textures=textures))


def parse(data: bytes) -> Document:
    reader = Reader(data)
    if not data.startswith(Dictionary.TYPE.to_bytes(4, "little")):
        raise reader.error("this is not a TXD file: it does not start with a texture dictionary")
    return Document(read_chunk(reader, Dictionary), reader.rest())


def serialise(document: Document) -> bytes:
    return bytes_of(document.dictionary) + document.trailing


def summarise(document: Document) -> dict[str, object]:
    rasters = (each.raster for each in document.textures)
    return {
        "version": version_text(document.dictionary.stamp),
        "textures": {
            str(each.name): {
                "width": each.width,
                "height": each.height,
                "mipmaps": len(each.levels),
                "format": each.format,
            }
            for each in rasters
        },
        "trailing_bytes": len(document.trailing),
    }
