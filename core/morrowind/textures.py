"""Finding textures as the game does, and naming new ones so that it finds them."""

from collections import defaultdict
from pathlib import Path, PureWindowsPath
from posixpath import normpath, splitext

from ..context import Context, FoundImage
from ..files.lookup import parts_of
from ..scene import Texture
from .installation import LAYOUT

LOADABLE = (".dds", ".tga", ".bmp")
_FOLDER = "textures"
_BOOK_ART = "bookart"
_DDS_FORMAT = slice(84, 88)
_LOADABLE_DDS = (bytes(4), b"DXT1", b"DXT3", b"DXT5")


def find(name: str, context: Context) -> FoundImage | None:
    """In the textures folders of the mod and the game, and then beside the model."""
    return find_as_the_game(name, context, context.path.parent)


def find_as_the_game(name: str, context: Context, *last: Path) -> FoundImage | None:
    """`last` are further folders to try."""
    parts = parts_of(name)
    if not parts:
        return None
    lookup, files = context.lookup, LAYOUT.files(context)
    for top, ways in _readings(parts).items():
        folders = files.folders(top)
        for path in dict.fromkeys(map("/".join, ways)):
            names = f"{splitext(path)[0]}.dds", path
            # The game takes a DDS from anywhere before a file of the extension that is named.
            found = lookup.first_file(folders, names[:1]) if files.has_game else None
            if found := found or lookup.first_file([*folders, *last], names):
                return FoundImage(found)
    return None


def _readings(parts: tuple[str, ...]) -> dict[str, list[tuple[str, ...]]]:
    """By folder of Data Files, the paths in it that the name can mean, the game's own first."""
    if len(parts) == 1:
        return {_FOLDER: [parts]}
    below = _paths_below(_FOLDER, parts)
    art = [] if below else _paths_below(_BOOK_ART, parts)
    readings = defaultdict(list)
    for top, ways in ((_BOOK_ART, art), (_FOLDER, [*(below or [parts]), parts[-1:]])):
        for way in ways:
            # Windows follows "..", also out of the textures folder. We stop at Data Files.
            folder, *rest = normpath("/".join((top, *way))).split("/")
            if rest and folder != "..":
                readings[folder.lower()].append(tuple(rest))
    return readings


def game_name(texture: Texture, context: Context) -> str:
    """What a file should call the texture. Warns if the game would not show it."""
    name = texture.name or _name_of_file(texture.path, context)
    suffix = PureWindowsPath(name).suffix.lower()
    if not suffix:
        return f"{name}.dds"
    file = Path(texture.path)
    if suffix not in LOADABLE and not (
        file.name and context.lookup.is_file(file.with_suffix(".dds"))
    ):
        context.report.warn(
            f'The game cannot load "{name}". Save it as DDS, TGA or BMP in the textures folder'
        )
    elif file.suffix.lower() == ".dds" and context.lookup.is_file(file):
        compression = context.lookup.read(file, _DDS_FORMAT.stop)[_DDS_FORMAT]
        if compression not in _LOADABLE_DDS:
            context.report.warn(f'The game cannot load "{name}". Compress it as DXT1, 3 or 5')
    return name


def _name_of_file(path: str, context: Context) -> str:
    parts = parts_of(path) or ("texture",)
    paths = _paths_below(_FOLDER, parts)
    if not paths:
        paths = [parts[-1:]]
        context.report.warn(
            f'"{parts[-1]}" is not in a textures folder. Copy it to Data Files\\textures'
        )
    return "\\".join((_FOLDER, *paths[-1]))


def stem_of(name: str) -> str:
    return splitext(name.replace("\\", "/").rpartition("/")[2])[0]


def _paths_below(top: str, parts: tuple[str, ...]) -> list[tuple[str, ...]]:
    """What follows the first and the last folder of this name."""
    places = [place for place, part in enumerate(parts[:-1]) if part.lower() == top]
    return [parts[place + 1 :] for place in places[:1] + places[1:][-1:]]
