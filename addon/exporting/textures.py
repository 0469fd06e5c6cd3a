"""Writes the images that a game does not have yet, as files of the model."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath

import bpy
import numpy as np
from bpy.types import Image

from ...core.context import Context
from ...core.errors import FormatError, about_file
from ...core.files.disk import read_bytes
from ...core.files.plan import UNSEEN
from ...core.files.saving import digest
from ...core.formats import code_of
from ...core.game.declaration import Game
from ...core.scene import Texture
from ...core.scene.colours import to_srgb
from ...core.scene.image_files import WRITERS, OutgoingImage, TextureTarget, is_modern_dds
from ...core.scene.images import Pixels, check_size, has_alpha, power_of_two, resized
from ..stored import images
from ..stored.history import key_of
from ..stored.names import without_suffix
from ..stored.source import Source


def pixels_of(image: Image, *, fit: bool = True) -> Pixels:
    """As Blender shows it, paint included. `fit` makes each side a power of two."""
    width, height = image.size
    with about_file(image.name):
        check_size(width, height)
    values = np.empty((height, width, 4), np.float32)
    image.pixels.foreach_get(values.ravel())
    if image.is_float and not image.colorspace_settings.is_data:
        if image.alpha_mode != "CHANNEL_PACKED":  # Blender keeps such pixels premultiplied.
            np.divide(values[..., :3], values[..., 3:], values[..., :3], where=values[..., 3:] > 0)
        values = to_srgb(values)
    pixels: Pixels = np.rint(np.nan_to_num(values[::-1], copy=False).clip(0, 1) * 255).astype("u1")
    return resized(pixels, power_of_two(width), power_of_two(height)) if fit else pixels


class TextureWriter:
    def __init__(self, game: Game, context: Context) -> None:
        self.game = game
        self.code = code_of(game)
        self.context = context
        self._names: dict[Image, str] = {}
        self._taken: set[str] = set()

    def brought_along(self, texture: Texture, material: str) -> Texture:
        """The texture under the name that the game will find it by."""
        is_sequence = any(each.path and not each.image for each in texture.frames[:1])
        frames = tuple(self.brought_along(each, material) for each in texture.frames)
        texture = replace(texture, frames=frames) if frames else texture
        if (texture.name or texture.pixels) and not texture.image:
            return texture
        if texture.image and not is_sequence:
            image = next(each for each in bpy.data.images if each.name_full == texture.image)
            return self._with_image(texture, image, material)
        if frames:  # An image sequence, which Blender reads only at the current frame.
            return replace(texture, name=frames[0].name)
        image = bpy.data.images.new(Path(texture.path).name, 1, 1)
        try:
            image.source, image.filepath = "FILE", texture.path
            return self._with_image(texture, image, material)
        finally:
            self._names.pop(image, None)
            bpy.data.images.remove(image)

    def opaque_copy(self, texture: Texture, image: Image) -> Texture:
        """For a game that sees through any alpha. Other materials may still need the original."""
        if not image.size[0] or not has_alpha(pixels := pixels_of(image)):
            return texture
        pixels[..., 3] = 255
        path = Path(f"{PureWindowsPath(without_suffix(image.name)).stem}_opaque.tga")
        copy = replace(texture, name="", path=path.name, image="", repainted=False)
        if self.code.texture_target is None:
            return replace(copy, pixels=lambda: pixels)
        self._write(target := self._target(OutgoingImage(path)), pixels)
        return replace(copy, name=target.name)

    def _with_image(self, texture: Texture, image: Image, material: str) -> Texture:
        source = _source_of(material)
        game = image.get(images.GAME) or (source.kind.game.key if source else self.game.key)
        is_own = bool(texture.name) and game == self.game.key
        if is_own and not texture.repainted:
            # Where each model has textures of its own, a borrowed one must come along.
            is_borrowed = self.code.texture_target is None and image.packed_file
            return replace(texture, pixels=partial(pixels_of, image)) if is_borrowed else texture
        if not image.size[0]:
            if not texture.name:
                self.context.report.warn(
                    f'The image "{image.name}" is missing, so only its name is exported', material
                )
            return texture
        if self.code.texture_target is None:
            name, pixels = texture.name if is_own else "", partial(pixels_of, image)
            return replace(texture, name=name, pixels=pixels)
        if image not in self._names:
            written = self._repainted(image, texture, source) if is_own else self._new(image)
            self._names[image] = written
        return replace(texture, name=self._names[image], path="", repainted=False)

    def _target(self, image: OutgoingImage) -> TextureTarget:
        assert self.code.texture_target
        return self.code.texture_target(image, self.context)

    def _repainted(self, image: Image, texture: Texture, source: Source | None) -> str:
        """It goes back to its own file, or becomes a loose one if that lies in an archive."""
        name, path = image.get(images.LOADED_AS, texture.name), images.file_of(image)
        is_known = images.is_as_loaded(image, path)
        if images.is_packed_by_import(image) or images.is_saved_as_another_type(image):
            found = self.code.find_texture(name, self.context) if self.code.find_texture else None
            path = found.path if found else Path(PureWindowsPath(name).name)
            is_known = images.is_as_loaded(image, path)
            if images.is_packed_by_import(image):
                is_known = bool(found and found.data and images.was_packed_from(image, found.data))
        # In a copy of the project, the copy's file is meant.
        own = source.locate(str(path)) if source and path.is_absolute() else path
        is_in_use = _is_file(path) and self._is_in_use(name, own, source)
        target = self._target(OutgoingImage(own, is_in_use, name))
        if _is_file(path) and _is_file(target.path) and (target.path == own or not is_in_use):
            self.context.originals[target.path] = digest(read_bytes(path) if is_known else b"")
        self._write(target, pixels_of(image, fit=False))
        return texture.name

    def _is_in_use(self, name: str, path: Path, source: Source | None) -> bool:
        """False for the original's texture, where the model is saved out of its reach."""
        find = self.code.find_texture
        if not (find and source) or key_of(source.path.parent) == key_of(self.context.path.parent):
            return True
        found = find(name, replace(self.context, source=None))
        return found is not None and key_of(found.path) == key_of(path)

    def _new(self, image: Image) -> str:
        path = Path(os.path.normpath(images.file_of(image)))
        is_on_disk = image.source != "GENERATED" and _is_file(path)
        data = read_bytes(path) if is_on_disk and path.suffix.lower() in WRITERS else None
        if images.is_packed_by_import(image) or image.oldbones.file_name:
            path, is_on_disk = self._own_name(image, path.suffix if data else ""), False
        elif data and is_modern_dds(data):
            path, is_on_disk, data = Path(f"{path.stem}_dxt"), False, None
        elif not is_on_disk and path.suffix.lower() not in WRITERS:
            path = self._own_name(image, "")
        target, stem, number = self._target(OutgoingImage(path, is_on_disk)), path.stem, 1
        while str(target.path.with_suffix("")).lower() in self._taken:
            number += 1
            target = self._target(OutgoingImage(path.with_name(f"{stem}_{number}{path.suffix}")))
        self._taken.add(str(target.path.with_suffix("")).lower())
        packed = image.packed_file
        is_saved = data and not image.is_dirty and (packed is None or packed.data == data)
        if is_on_disk and target.path == path:
            if is_saved:
                if not images.is_stamped(image):
                    images.restamp(image)
                return target.name
            if image.is_dirty and not images.is_stamped(image):
                self.context.originals[path] = UNSEEN
            elif images.is_stamped(image):
                is_known = images.is_as_loaded(image, path)
                self.context.originals[path] = digest(read_bytes(path) if is_known else b"")
        sides = image.size[:]
        if sides != (fitted := tuple(map(power_of_two, sides))):
            self.context.report.note(
                f'"{image.name}" is scaled to {fitted[0]} by {fitted[1]}: each side of a texture '
                "must be a power of two"
            )
        elif is_saved and target.path.suffix.lower() == path.suffix.lower():
            self.context.outputs[target.path] = data
            return target.name
        self._write(target, pixels_of(image))
        return target.name

    def _own_name(self, image: Image, suffix: str) -> Path:
        """A game's textures share one folder, so the name starts with the model's."""
        model, label = self.context.path.stem, PureWindowsPath(without_suffix(image.name)).stem
        stem = label if label.lower().startswith(model.lower()) else f"{model}_{label}"
        return Path(
            "".join(each if each.isalnum() or each == "-" else "_" for each in stem) + suffix
        )

    def _write(self, target: TextureTarget, pixels: Pixels) -> None:
        if (write := target.write or WRITERS.get(target.path.suffix.lower())) is None:
            raise FormatError(f'"{target.path.name}" is painted, but cannot be written. Save it')
        self.context.outputs[target.path] = write(pixels)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises for a name that is too long.


def _source_of(material: str) -> Source | None:
    found = bpy.data.materials.get(material)
    return Source(found.oldbones.source) if found and found.oldbones.source else None
