"""Where an image goes for the game to find it: a TGA, or the compiled texture that it came from."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..context import Context
from ..errors import about_file
from ..game.texture_folders import is_in_use, texture_path
from ..scene.dxt import compress
from ..scene.image_files import OutgoingImage, TextureTarget
from ..scene.images import Pixels, has_alpha, mipmaps
from ..scene.material import TextureSlot
from .codecs import tex
from .installation import LAYOUT
from .texture_names import game_name, stem_of
from .textures import locate

SOURCE_SLOTS = {"base": TextureSlot()}
COMPILED_SLOTS = {"base": TextureSlot(), "detail": TextureSlot(mapping="tiling")}
_FOLDER = "_work/Data/Textures"


def target(image: OutgoingImage, context: Context) -> TextureTarget:
    path, suffix = image.path, image.path.suffix.lower()
    name = image.name or game_name(path.name)
    if context.path.suffix.lower() == ".tex" and context.source and context.source.path:
        write = partial(_compiled, context.source.document)
        return TextureTarget(image.name or game_name(context.source.path.name), context.path, write)
    if image.name and suffix == ".tex":
        with about_file(path):
            old = tex.parse(context.lookup.read(locate(name, context) or path))
        if not image.is_on_disk:
            path = texture_path(LAYOUT, context, _FOLDER, f"_compiled/{path.name}")
            context.report.note(f"{LAYOUT.ignores_loose_files}, so pack {path.name} with your mod")
        return TextureTarget(name, path, partial(_compiled, old))
    if image.is_on_disk and suffix == ".tga":
        found = locate(name, context)
        if image.name or is_in_use(LAYOUT, context, path, found):
            return TextureTarget(name, path)
    stem = stem_of(name) if image.name else path.stem
    return TextureTarget(name, texture_path(LAYOUT, context, _FOLDER, f"{stem}.tga"))


def _compiled(old: tex.Document, pixels: Pixels) -> bytes:
    """With as many mipmaps as before, and compressed if it was."""
    height, width, _ = pixels.shape
    levels = mipmaps(pixels)[: len(old.mipmaps)]
    if old.format.startswith("DXT"):
        kind = "DXT5" if old.format == "DXT5" else "DXT3" if has_alpha(pixels) else "DXT1"
        data = [compress(level, kind) for level in levels]
    else:
        kind, data = "B8G8R8A8", [level[..., [2, 1, 0, 3]].tobytes() for level in levels]
    red, green, blue, alpha = np.rint(pixels.mean(axis=(0, 1))).astype(int).tolist()
    return tex.serialise(
        replace(
            old,
            format=kind,
            width=width,
            height=height,
            average_colour=alpha << 24 | red << 16 | green << 8 | blue,
            palette=b"",
            mipmaps=data,
        )
    )
