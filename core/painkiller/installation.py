"""Where Painkiller keeps its files: loose ones win, then PKMs, then PAKs by falling number."""

from pathlib import Path
from string import digits

from ..files.installation import Installation, Mount
from ..files.lookup import Lookup
from ..game.installation import FolderLayout


def _mount(archive: Path) -> Mount:
    """A PAK stands for the folder of its name, and Textures2.pak patches Textures.pak."""
    return Mount(archive, archive.stem.rstrip(digits) if archive.suffix.lower() == ".pak" else "")


def _patch_number(pak: Path) -> int:
    return int(pak.stem[len(pak.stem.rstrip(digits)) :] or 0)


def _read(root: Path, lookup: Lookup) -> Installation:
    data = lookup.find(root, "Data") or root
    mods = reversed(lookup.ending_with(data, ".pkm"))
    paks = sorted(lookup.ending_with(data, ".pak"), key=_patch_number, reverse=True)
    mounts = [Mount(data), *map(_mount, [*mods, *paks])]
    return Installation(root, mounts, data, is_mod=not LAYOUT.is_installed_in(root, lookup))


LAYOUT = FolderLayout(
    marks=("Bin/Painkiller.exe", "Data/Models.pak", "Data/Textures.pak"),
    read=_read,
    archives=(".pkm", ".pak"),
    store_names=("Painkiller Black Edition", "Painkiller Black", "Painkiller"),
    data_folder="data",
    top_folders=("models", "maps", "items"),
    mount=_mount,
    installing_a_mod="copy the Mod Folder's files into the game's Data folder, or pack them",
    after_packing="Put {name} into the game's Data folder",
)
