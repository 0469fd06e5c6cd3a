"""Where an image goes for the game to find it. The game prefers a DDS, so new ones are that."""

from pathlib import Path

from ..context import Context
from ..files.lookup import parts_of
from ..game.texture_folders import below, is_in_use, texture_path
from ..scene.image_files import OutgoingImage, TextureTarget
from .installation import LAYOUT
from .textures import LOADABLE, find


def target(image: OutgoingImage, context: Context) -> TextureTarget:
    path, is_loadable = image.path, image.path.suffix.lower() in LOADABLE
    if image.name:
        if image.is_on_disk:
            return TextureTarget(image.name, path if is_loadable else path.with_suffix(".dds"))
        parts = [part for part in parts_of(image.name) if part != ".."]
        top = "bookart" if parts[0].lower() == "bookart" and parts[1:] else "textures"
        file = Path(*below(top, (top, *parts))).with_suffix(".dds")
        return TextureTarget(image.name, texture_path(LAYOUT, context, top, str(file)))
    file = Path(*below("textures", path.parts))
    found = find(_name(file), context)
    if (
        is_loadable
        and image.is_on_disk
        and is_in_use(LAYOUT, context, path, found.path if found else None)
    ):
        return TextureTarget(_name(file), path)
    if not is_loadable or (found and found.path.suffix.lower() == ".dds"):
        file = file.with_suffix(".dds")
    return TextureTarget(_name(file), texture_path(LAYOUT, context, "textures", str(file)))


def _name(file: Path) -> str:
    return "\\".join(("textures", *file.parts))
