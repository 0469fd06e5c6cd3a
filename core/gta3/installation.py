"""Where GTA III and Vice City keep their files: those that gta3.dat lists, and the IMG archives."""

from collections.abc import Iterator
from pathlib import Path

from ..context import Context
from ..files.installation import Installation, Mount
from ..files.lookup import Lookup, parts_of
from ..game.installation import FolderLayout
from .codecs import dat

DEFAULT_LIST = "data/default.dat"
MAIN_LISTS = ("data/gta3.dat", "data/gta_vc.dat")
_MAIN_IMAGE = "models/gta3.img"
KEYWORDS = {".ide": "IDE", ".col": "COLFILE", ".ipl": "IPL"}
MAX_NEIGHBOURS = 5000
"""How many files of one kind in a folder are looked into."""
_LOOSE_KEYWORDS = ("TEXDICTION", "MODELFILE", "HIERFILE")


def _read(path: Path, lookup: Lookup) -> Installation:
    root = path.parents[1] if lookup.is_file(path) and path.parent.name else path
    lists = [lookup.first_file([root], names) for names in ([DEFAULT_LIST], MAIN_LISTS)]
    lines = (line for each in lists if each for line in dat.lines(lookup.read(each)))
    names = [_MAIN_IMAGE, *(line.path for line in lines if line.keyword == "CDIMAGE")]
    images = [image for name in names if (image := lookup.first_file([root], [name]))]
    if not any(lists):
        folders = filter(None, (root, lookup.find(root, "models")))
        images += [each for folder in folders for each in lookup.ending_with(folder, ".img")]
    # txd.img is the game's own cache of converted textures.
    images = [each for each in dict.fromkeys(images) if each.name.lower() != "txd.img"]
    mounts = [Mount(each) for each in (root, *reversed(images))]
    return Installation(root, mounts, root, is_mod=not lookup.first_file([root], [_MAIN_IMAGE]))


LAYOUT = FolderLayout(
    marks=(*MAIN_LISTS, DEFAULT_LIST, _MAIN_IMAGE),
    read=_read,
    archives=(".img", ".dir"),
    store_names=("Grand Theft Auto 3", "GTAIII", "Grand Theft Auto Vice City"),
    settings=(".dat",),
    data_folder="data",
    top_folders=("data", "models"),
    ignores_loose_files="GTA III reads no loose model or texture that gta3.dat does not name",
    packed_endings=(".dff", ".txd"),
    after_packing="Put {name} and its DIR into the game's models folder, "
    "and add the line CDIMAGE MODELS\\{name} at the top of data\\gta3.dat",
)


def own_folder(context: Context) -> Path:
    """The one that holds the context's file."""
    return LAYOUT.files(context).folder or context.path.parent


def beside(context: Context, extension: str) -> Path:
    """The context's file with another extension, spelled as on disk."""
    path = context.path
    spelled = path.with_suffix(extension.upper() if path.suffix.isupper() else extension)
    return context.lookup.place(own_folder(context), spelled.name)


def load_lists(context: Context) -> list[Path]:
    """default.dat and gta3.dat, as the game reads them. A mod's own replaces the game's."""
    files = LAYOUT.files(context)
    main = context.lookup.first_file((each.loose for each in files.installations), MAIN_LISTS)
    return [path for path in (files.find(DEFAULT_LIST), main) if path]


def dat_lines(context: Context, *keywords: str) -> list[tuple[dat.Line, Path | None]]:
    """The lists' lines with these keywords, in their order, each with its file if that is there."""
    files = LAYOUT.files(context)
    lines = (line for path in load_lists(context) for line in dat.lines(context.lookup.read(path)))
    return [(line, files.find(line.path)) for line in lines if line.keyword in keywords]


def loaded(context: Context, extension: str) -> list[Path]:
    """The IDE, IPL or COL files that the game loads, as far as they are there."""

    def find() -> list[Path]:
        return [path for _, path in dat_lines(context, KEYWORDS[extension]) if path]

    return context.lookup.once((loaded, extension, id(LAYOUT.files(context))), find)


def tables(context: Context, extension: str) -> list[Path]:
    """Those, then the others beside the context's file. In both, the nearest come first."""
    own, folder, games = context.path, own_folder(context), loaded(context, extension)
    near = context.lookup.ending_with(folder, extension)[:MAX_NEIGHBOURS]

    def remoteness(path: Path) -> tuple[bool, ...]:
        return path not in games, path.stem.lower() != own.stem.lower(), path.parent != folder

    return sorted(dict.fromkeys([*games, *near]), key=remoteness)


def copies(context: Context, file_name: str) -> Iterator[Path]:
    """Each DFF or TXD of this name, the one to show first: loose ones, then the last IMG's."""
    lookup, files = context.lookup, LAYOUT.files(context)
    named = lookup.once((copies, id(files)), lambda: _named_loose_files(context))
    own = [files.folder] if files.folder and not lookup.is_file(files.folder) else []
    mods = [each.loose for each in files.installations if each.is_mod]
    images = [mount.path for mount in files.mounts if lookup.is_file(mount.path)]
    found = [lookup.first_file([folder], [file_name]) for folder in (*own, *mods)]
    found.append(named.get(file_name.lower()))
    found += [lookup.first_file([image], [file_name]) for image in images]
    return iter(dict.fromkeys(filter(None, found)))


def _named_loose_files(context: Context) -> dict[str, Path]:
    lines = dat_lines(context, *_LOOSE_KEYWORDS)
    return {parts_of(line.path)[-1].lower(): path for line, path in lines if path}
