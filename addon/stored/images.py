"""Which texture of a file an image stands for, and whether it still shows that."""

import os
import zlib
from pathlib import Path
from posixpath import splitext

import bpy
from bpy.types import Image

from ...core.errors import FormatError
from ...core.files.disk import read_bytes
from ...core.files.saving import digest
from ...core.scene.image_files import WRITERS
from .names import storable

STILL = "oldbones still"
"""On a strip of frames: the image in whose place it plays."""
GAME = "oldbones game"
LOADED_AS = "oldbones texture"
"""On an image that import packed: the texture that it holds."""
STAND_IN = "oldbones stand-in"
"""On a packed image that only takes the place of a texture which import reported missing."""
_CHECKSUM = "oldbones checksum"
_STAMP = "oldbones stamp"
_PNG = b"\x89PNG"

just_imported: set[int] = set()
"""By `session_uid`: those that the update after an import need not read a second time."""


def still_of(image: Image) -> Image:
    return image.get(STILL) or image


def full_path(image: Image) -> str:
    return bpy.path.abspath(image.filepath_raw, library=image.library)


def file_of(image: Image) -> Path:
    return Path(full_path(image))


def image_stem(image: Image) -> str:
    """What stays the same when an image's file moves or is found again."""
    last_part = image.filepath_raw.replace("\\", "/").rpartition("/")[2]
    stem, _, extension = last_part.rpartition(".")
    return (stem if stem and extension else last_part).lower()


def stand_for(image: Image, name: str) -> None:
    """An export will take the image for the texture of this name, whatever it shows."""
    image.oldbones.file_name = storable(name)
    image.oldbones.given_name = image_stem(image)


def name_in_file(image: Image) -> str:
    """The texture that the image stands for. Empty once the user has chosen another picture."""
    stored = image.oldbones
    return stored.file_name if image_stem(image) == stored.given_name else ""


def is_repainted(image: Image) -> bool:
    """Whether it has paint that is unsaved, packed, or saved as another type of file."""
    if image.is_dirty or is_saved_as_another_type(image):
        return True
    if (packed := image.packed_file) is None:
        return False
    if _CHECKSUM in image:
        return not was_packed_from(image, packed.data)
    # Blender packs paint as a PNG, and an untouched file as it is.
    return packed.data.startswith(_PNG) and not image.oldbones.file_name.lower().endswith(".png")


def is_saved_as_another_type(image: Image) -> bool:
    """Blender cannot save a DDS, so that is how paint on one is kept."""
    suffix = image.get(_STAMP, "").partition(" ")[0]
    return GAME in image and not image.filepath_raw.lower().endswith(suffix)


def pack(image: Image, data: bytes) -> None:
    image.pack(data=data, data_len=len(data))
    image[_CHECKSUM] = _checksum(data)


def is_packed_by_import(image: Image) -> bool:
    return _CHECKSUM in image


def was_packed_from(image: Image, data: bytes) -> bool:
    return bool(image.get(_CHECKSUM) == _checksum(data))


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def stamp(image: Image, path: Path | None) -> None:
    """Note what the file holds. Its size and time would not outlast a copy of the project."""
    image[_STAMP] = _stamp(path) if path else splitext(image.filepath_raw)[1].lower()


def _is_followed(image: Image) -> bool:
    """Whether it is a loose file that an export may write paint back to."""
    if image.source != "FILE" or image.library or image.packed_file:
        return False
    return GAME in image or file_of(image).suffix.lower() in WRITERS


def is_stamped(image: Image) -> bool:
    return _STAMP in image


def restamp(image: Image) -> str | None:
    """For when Blender has read or saved the file. Returns the digest of what it holds."""
    if not _is_followed(image) or image.is_dirty:
        return None
    if name_in_file(image) and is_saved_as_another_type(image):
        return None
    is_fresh = image.session_uid in just_imported and is_stamped(image)
    if image.get(_STAMP) != (now := image[_STAMP] if is_fresh else _stamp(file_of(image))):
        image[_STAMP] = now
        if bpy.app.background:
            # No timer runs here, so the pixels may be of an older file. Blender reads them anew.
            image.buffers_free()
    return now.partition(" ")[2]


def is_as_loaded(image: Image, path: Path) -> bool:
    """Whether the file is as it was when the image was read, as far as that is known."""
    return bool(image.get(_STAMP, now := _stamp(path)) == now)


def _stamp(path: Path) -> str:
    try:
        return f"{path.suffix.lower()} {digest(read_bytes(path))}"
    except FormatError:
        return path.suffix.lower()


def missing_textures() -> set[str]:
    """The lower-case names of those that import did not find, and so has reported."""
    images = (each for each in bpy.data.images if not each.packed_file or STAND_IN in each)
    imported = filter(name_in_file, images)
    return {name_in_file(each).lower() for each in imported if not os.path.isfile(full_path(each))}  # noqa: PTH113
