"""Where Parkan keeps its files: in libraries, which a reference names, so that none overrides."""

from pathlib import Path

from ..archives import nres
from ..context import Context
from ..files.installation import Installation, Mount
from ..files.lookup import Lookup
from ..game.installation import FolderLayout


def _mount(library: Path) -> Mount:
    return Mount(library, library.name)


def _read(root: Path, lookup: Lookup) -> Installation:
    libraries = lookup.ending_with(root, *nres.EXTENSIONS)
    readable = (each for each in libraries if lookup.read(each, 2) != nres.RSLI_MAGIC)
    mounts = [Mount(root), *map(_mount, readable)]
    return Installation(root, mounts, root, is_mod=not LAYOUT.is_installed_in(root, lookup))


LAYOUT = FolderLayout(
    marks=("iron_3d.exe", "objects.rlb"),
    read=_read,
    archives=nres.EXTENSIONS,
    store_names=("Parkan Iron Strategy", "Parkan - Iron Strategy"),
    mount=_mount,
    ignores_loose_files="Parkan reads its models from libraries alone",
    after_packing="Keep a copy of the game's own {name}, and put this one in its place",
)


def library_folders(context: Context) -> list[Path]:
    """Where the libraries that a file needs may lie: beside it, above it, or in the game."""
    files = LAYOUT.files(context)
    near = [files.folder, *files.folder.parents] if files.folder else []
    return files.in_order(near, (each.loose for each in files.installations))
