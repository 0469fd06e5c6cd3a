"""Which texture of a file an image stands for."""

import zlib

from bpy.types import Image

from .names import storable

_CHECKSUM = "oldbones checksum"


def image_stem(image: Image) -> str:
    """What stays the same when an image's file moves or is found again."""
    last_part = image.filepath_raw.replace("\\", "/").rpartition("/")[2]
    stem, _, extension = last_part.rpartition(".")
    return (stem if stem and extension else last_part).lower()


def stand_for(image: Image, name: str) -> None:
    """An export will take the image for the texture of this name, whatever it shows."""
    image.oldbones.file_name = storable(name)
    image.oldbones.given_name = image_stem(image)


def is_repainted(image: Image) -> bool:
    """Whether it has unsaved paint, or was packed anew since import."""
    if image.is_dirty or _CHECKSUM not in image or image.packed_file is None:
        return image.is_dirty
    return bool(image[_CHECKSUM] != _checksum(image.packed_file.data))


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def name_in_file(image: Image) -> str:
    """The texture that the image stands for. Empty once the user has chosen another picture."""
    stored = image.oldbones
    return stored.file_name if image_stem(image) == stored.given_name else ""


def pack(image: Image, data: bytes) -> None:
    image.pack(data=data, data_len=len(data))
    image[_CHECKSUM] = _checksum(data)
