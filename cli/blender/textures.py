"""Takes a model's textures along to another game."""

from itertools import count
from pathlib import Path

import bpy
from bpy.types import Image

from ...addon.ui.sections import game_of
from ...core.formats import FileType, code_of
from .materials import image_nodes, save_image

FOLDER = "textures"
"""Every game looks in a folder of this name, and loads TGA."""

_GAME_PICTURES = (".tga", ".dds", ".bmp")


def save_foreign_textures(kind: FileType, folder: Path, model_name: str) -> list[Path]:
    """Save what the game could not load or find, and give the materials the new files.

    A game's textures share one folder, so each name starts with the model's.
    """
    if not kind.role.has_geometry or not code_of(kind.game).find_texture:
        return []
    copies: dict[Image, Image] = {}
    paths: dict[str, Path] = {}
    for material in bpy.data.materials:
        for node in image_nodes([material]):
            image = node.image
            if not image or not _is_foreign(image, game_of(material) is kind.game):
                continue
            if image not in copies:
                stem = bpy.path.clean_name(f"{model_name}_{Path(image.name).stem}")
                names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
                name = next(name for name in names if name.lower() not in paths)
                paths[name.lower()] = folder / FOLDER / f"{name}.tga"
                copies[image] = save_image(image, paths[name.lower()])
            node.image = copies[image]
    return list(paths.values())


def _is_foreign(image: Image, is_same_game: bool) -> bool:
    if image.oldbones.file_name:
        return not is_same_game and bool(image.size[0])
    is_ready = not image.packed_file and image.filepath_raw.lower().endswith(_GAME_PICTURES)
    return not is_ready and bool(image.size[0])
