"""Where an image goes for the game to find it. New ones are TGA, which loses nothing."""

from ..context import Context
from ..files.lookup import parts_of
from ..game.texture_folders import below, is_in_use, texture_path
from ..scene import Texture
from ..scene.image_files import OutgoingImage, TextureTarget
from ..scene.material import TextureSlot
from .installation import LAYOUT
from .textures import EXTENSIONS, find, folder_for, name_for

MODEL_SLOTS = {"base": TextureSlot(), "normal": TextureSlot()}
DAT_SLOTS = {"base": TextureSlot(), "dark": TextureSlot(uv_set=1)}
MPK_SLOTS = DAT_SLOTS | {
    "base": TextureSlot(mapping="scale and offset"),
    "blend": TextureSlot(mapping="scale and offset"),
    "mask": TextureSlot(uv_set=1),
}


def target(image: OutgoingImage, context: Context) -> TextureTarget:
    path, is_loadable = image.path, image.path.suffix.lower() in EXTENSIONS
    if image.name and image.is_on_disk:
        return TextureTarget(image.name, path)
    if image.name:
        # An archive of textures stands for the folder Textures.
        parts = tuple("textures" if ".pak" in each.lower() else each for each in path.parts)
        file = "/".join(below("textures", parts))
        folder = "Textures" if "/" in file else folder_for(context.path)
        file = file if is_loadable else f"{parts_of(image.name)[-1]}.tga"
        return TextureTarget(image.name, texture_path(LAYOUT, context, folder, file))
    if is_loadable and image.is_on_disk:
        name = name_for(Texture("", str(path)), context.report)
        if name.lower().rpartition("/")[0] == folder_for(context.path).lower().partition("/")[2]:
            name = name.rpartition("/")[2]
        found = find(name, context)
        if is_in_use(LAYOUT, context, path, found.path if found else None):
            return TextureTarget(name, path)
    name = path.stem.replace(".", "_")
    suffix = path.suffix if is_loadable else ".tga"
    if (found := find(name, context)) and found.path.suffix.lower() == ".dds":
        suffix = ".dds"  # The game would go on showing that one.
    return TextureTarget(
        name, texture_path(LAYOUT, context, folder_for(context.path), name + suffix)
    )
