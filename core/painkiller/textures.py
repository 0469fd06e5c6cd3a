"""Where Painkiller looks for a texture, and what a file calls one."""

from pathlib import Path, PureWindowsPath

from ..context import Context, FoundImage
from ..report import Report
from ..scene import Texture
from .installation import LAYOUT

NO_TEXTURE = "notex"
EXTENSIONS = (".dds", ".tga", ".bmp")


def _without_extension(name: str) -> str:
    suffix = PureWindowsPath(name).suffix
    return name.removesuffix(suffix) if 2 <= len(suffix) <= 5 and suffix[1].isalpha() else name


def is_texture(name: str) -> bool:
    return name.lower() not in ("", NO_TEXTURE)


def material_name(texture: str) -> str:
    """The files name no materials, so each is called after its texture."""
    return texture.replace("\\", "/").rpartition("/")[2].partition(".")[0] or NO_TEXTURE


def folder_for(model: Path) -> str:
    """Where, in the game, the textures that a file names without a folder belong."""
    if model.suffix.lower() == ".pkmdl":
        return "Textures/Models"
    is_map = model.suffix.lower() == ".mpk" or model.parent.name.lower().startswith("maps")
    return f"Textures/Levels/{model.stem}" if is_map else "Textures/Items"


def find(name: str, context: Context) -> FoundImage | None:
    lookup, files = context.lookup, LAYOUT.files(context)
    roots = files.folders("Textures")
    own = [folder_for(context.path).partition("/")[2]]
    if context.path.suffix.lower() == ".dat":
        own += [f"Levels/{context.path.stem}", "Items", "Models"]
    below = filter(None, (lookup.find(root, each) for each in own for root in roots))
    stem = _without_extension(name)
    stems = dict.fromkeys([stem, name, PureWindowsPath(stem).name])
    names = [each + extension for each in stems for extension in EXTENSIONS]
    folders = files.in_order([context.path.absolute().parent], [*below, *roots, *files.chosen])
    path = lookup.first_file(folders, [*names, name])
    return FoundImage(path) if path else None


def name_for(texture: Texture, report: Report) -> str:
    """The name under which the game finds an image that the user chose."""
    path = PureWindowsPath(texture.path or texture.name)
    if path.suffix.lower() not in EXTENSIONS and not texture.name:
        report.warn(
            f'Painkiller cannot load "{path.name}". Save it as DDS, TGA or BMP '
            "in Data/Textures/Models"
        )
    folders = [part.lower() for part in path.parts[:-1]]
    for start in range(len(folders) - 1):
        is_root = folders[start : start + 2] == ["data", "textures"]
        if is_root and folders[start + 2 :] != ["models"]:
            return _without_extension("/".join(path.parts[start + 2 :]))
    return _without_extension(path.name)
