"""Images for textures, found by the game's own rules."""

import zlib
from pathlib import PureWindowsPath

import bpy
from bpy.types import Image

from ...core.context import Context, FoundImage
from ...core.errors import FormatError
from ...core.formats import game_module
from ...core.game import Game
from ..stored.names import shown_name, storable
from .transaction import Transaction

_CHECKSUM = "oldbones checksum"


class Images:
    def __init__(self, game: Game, context: Context, transaction: Transaction) -> None:
        self.game = game
        self.context = context
        self.transaction = transaction
        self._images: dict[tuple[str, bool], Image] = {}
        self.missing: list[str] = []

    def get(self, name: str, *, is_colour: bool = True) -> Image:
        if (name, is_colour) not in self._images:
            image = self._images[name, is_colour] = self.transaction.made(self._load(name))
            stand_for(image, name)
            if not is_colour:
                image.colorspace_settings.is_data = True
        return self._images[name, is_colour]

    def _find(self, name: str) -> FoundImage | None:
        try:
            return game_module(self.game, "textures").find(name, self.context)
        except FormatError as error:
            self.context.report.warn(str(error))
            return None

    def _load(self, name: str) -> Image:
        found = self._find(name)
        # Only the last part: a path from a file must not lead Blender anywhere.
        last_part = storable(PureWindowsPath(name).name)
        image = bpy.data.images.new(shown_name(last_part, "Texture"), 1, 1)
        image.source = "FILE"
        if found is None:
            self.missing.append(name)
            image.filepath_raw = f"//{last_part}"
        elif found.data is None:
            image.filepath_raw = str(found.path.absolute())
        else:
            image.filepath_raw = f"//{last_part}"
            image.pack(data=found.data, data_len=len(found.data))
            image[_CHECKSUM] = _checksum(found.data)
        image.alpha_mode = "CHANNEL_PACKED"
        return image

    def report_missing(self) -> None:
        if self.missing:
            names = ", ".join(f'"{storable(name)}"' for name in self.missing)
            self.context.report.warn(
                f"{self.context.path.name}: texture not found: {names}. Its name is kept. "
                f"Add {self.game.label}'s data folder in the preferences, or with --data"
            )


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
