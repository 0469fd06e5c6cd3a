"""Where Gothic keeps its files: the newest archive wins, and any archive beats a loose file."""

from fnmatch import fnmatchcase
from pathlib import Path

from ..files.installation import Installation, Mount
from ..files.lookup import Lookup, parts_of
from ..game.installation import FolderLayout, ini_section, ini_values

_ARCHIVES = (".mod", ".vdf")
_USUAL_PATTERNS = ["Data/*.vdf", "Data/*.mod"]


def _read(path: Path, lookup: Lookup) -> Installation:
    """A mod's INI in `System` stands for the game as the starter runs it with that mod."""
    root = path.parent if lookup.is_file(path) else path
    if root.name.lower() == "system" and LAYOUT.is_installed_in(root.parent, lookup):
        root = root.parent
    is_mod = not LAYOUT.is_installed_in(root, lookup)
    patterns = ini_section(lookup.first_file([root], ["vdfs.cfg"]), "vdfs", lookup)
    patterns = patterns or _USUAL_PATTERNS + ["*.vdf", "*.mod", "Data/modvdf/*.mod"] * is_mod
    if path.suffix.lower() == ".ini" and lookup.is_file(path):
        names = ini_values(path, "files", lookup).get("vdf", "").split()
        patterns += [f"Data/modvdf/{name}" for name in names]
    paths = {each for pattern in patterns for each in _matching(root, pattern, lookup)}
    dates = {each: archive.time for each in sorted(paths) if (archive := lookup.archive(each))}
    newest_first = sorted(dates, key=lambda each: -dates[each])
    return Installation(root, [Mount(each) for each in (*newest_first, root)], root, is_mod)


def _matching(root: Path, pattern: str, lookup: Lookup) -> list[Path]:
    *folders, name = parts_of(pattern.lower().replace("[", "[[]")) or ("",)
    folder = lookup.find(root, "/".join(folders))
    archives = lookup.ending_with(folder, *_ARCHIVES) if folder else []
    return [each for each in archives if fnmatchcase(each.name.lower(), name)]


LAYOUT = FolderLayout(
    marks=(
        "vdfs.cfg",
        "System/Gothic.exe",
        "System/Gothic2.exe",
        "System/Gothic.ini",
        "Data/Anims.vdf",
        "Data/Meshes.vdf",
        "Data/Textures.vdf",
    ),
    read=_read,
    archives=_ARCHIVES,
    store_names=("Gothic", "Gothic II", "Gothic 2 Gold", "Gothic II Gold"),
    settings=(".ini", ".cfg"),
    data_folder="data",
    top_folders=("_work",),
    by_file_name=True,
    ignores_loose_files="Gothic prefers any archive to a loose file",
    compiled_as={".3ds": ".mrm"},
    after_packing="Put {name} into the game's Data folder",
)
