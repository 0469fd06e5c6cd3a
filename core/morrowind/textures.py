"""Finding textures as the game does, and naming new ones so that it finds them."""

from pathlib import Path, PureWindowsPath
from posixpath import splitext

from ..context import Context, FoundImage
from ..scene import Texture

LOADABLE = (".dds", ".tga", ".bmp")
_FOLDER = "textures"
_DDS_FORMAT = slice(84, 88)
_LOADABLE_DDS = (bytes(4), b"DXT1", b"DXT3", b"DXT5")


def find(name: str, context: Context) -> FoundImage | None:
    """In the textures folders above the model, then in the data folders, then beside the model."""
    parts = _parts(name)
    if not parts:
        return None
    lookup = context.lookup
    own = (lookup.find(folder, _FOLDER) or folder for folder in context.data_folders)
    folders = [*lookup.above(context.path, _FOLDER), *own, context.path.parent]
    for path in dict.fromkeys(["/".join(_below_textures(parts) or parts), parts[-1]]):
        names = dict.fromkeys([f"{splitext(path)[0]}.dds", path])
        if found := lookup.first_file(folders, names):
            return FoundImage(found)
    return None


def game_name(texture: Texture, context: Context) -> str:
    """What a file should call the texture. Warns if the game would not show it."""
    name = texture.name or _name_of_file(texture.path, context)
    suffix = PureWindowsPath(name).suffix.lower()
    if not suffix:
        return f"{name}.dds"
    file = Path(texture.path)
    if suffix not in LOADABLE and not (file.name and file.with_suffix(".dds").is_file()):
        context.report.warn(
            f'The game cannot load "{name}". Save it as DDS, TGA or BMP in the textures folder'
        )
    elif file.suffix.lower() == ".dds" and file.is_file():
        with file.open("rb") as stream:
            if stream.read(_DDS_FORMAT.stop)[_DDS_FORMAT] not in _LOADABLE_DDS:
                context.report.warn(f'The game cannot load "{name}". Compress it as DXT1, 3 or 5')
    return name


def _name_of_file(path: str, context: Context) -> str:
    parts = _parts(path) or ("texture",)
    below = _below_textures(parts)
    if not below:
        below = parts[-1:]
        context.report.warn(
            f'"{below[0]}" is not in a textures folder. Copy it to Data Files\\textures'
        )
    return "\\".join((_FOLDER, *below))


def stem_of(name: str) -> str:
    return splitext(name.replace("\\", "/").rpartition("/")[2])[0]


def _parts(name: str) -> tuple[str, ...]:
    """As pathlib would split it on Windows, which takes longer than the search itself."""
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))


def _below_textures(parts: tuple[str, ...]) -> tuple[str, ...]:
    """What follows the last folder called textures; nothing if there is none."""
    places = [place for place, part in enumerate(parts[:-1]) if part.lower() == _FOLDER]
    return parts[places[-1] + 1 :] if places else ()
