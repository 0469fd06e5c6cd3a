"""Images for textures, found by the game's own rules."""

from dataclasses import replace
from pathlib import PureWindowsPath

import bpy
from bpy.types import Image

from ...core.context import Context, FoundImage
from ...core.errors import FormatError
from ...core.files.disk import in_archive
from ...core.formats import code_of
from ...core.game.declaration import Game
from ...core.installations import layout_of
from ..blender.transaction import Transaction
from ..stored.images import GAME, LOADED_AS, STAND_IN, pack, stamp, stand_for
from ..stored.names import shown_name, storable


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
            image[GAME] = self.game.key
            if not is_colour:
                image.colorspace_settings.is_data = True
        return self._images[name, is_colour]

    def _find(self, name: str) -> FoundImage | None:
        find = code_of(self.game).find_texture
        try:
            found = find(name, self.context) if find else None
            if found and found.data is None and in_archive(found.path):
                # Blender cannot load it from there, so it is packed into the .blend.
                return replace(found, data=self.context.lookup.read(found.path))
            return found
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
            stamp(image, None)
        elif found.data is None:
            image.filepath_raw = str(found.path.absolute())
            stamp(image, found.path)
        else:
            image.filepath_raw = f"//{last_part}"
            image[LOADED_AS] = storable(name)
            pack(image, found.data)
        image.alpha_mode = "CHANNEL_PACKED"
        return image

    def report_missing(self) -> None:
        if self.missing:
            for (name, _), image in self._images.items():
                if image.packed_file and name in self.missing:
                    image[STAND_IN] = True
            names = ", ".join(f'"{storable(name)}"' for name in self.missing)
            has_game = layout_of(self.game).files(self.context).has_game
            remedy = (
                "Add the mod that has it" if has_game else f"Choose {self.game.label}'s Game Folder"
            )
            hint = "" if names.isascii() else ". If the letters look wrong, try another Code Page"
            self.context.report.warn(
                f"{self.context.path.name}: texture not found: {names}. Its name is kept. "
                f"{remedy} in the preferences, or with --data{hint}"
            )
