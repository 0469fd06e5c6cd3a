"""Finding the hierarchy that an MDM or a MAN was compiled for, and the MANs of a model."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from ...context import Context
from ...errors import FormatError
from ...files import read
from ...scene.transforms import inverse
from ..codecs import mdh, mdl, mdm
from .compiled_axes import HALF_TURN, sane, swapped_matrices
from .compiled_outline import compiled_outlines

MAX_ANIMATION_FILES = 300
"""The humans have thousands, which nobody wants all at once."""
MAX_SOURCE_HINTS = 20
"""How many MANs are asked for the ASC that they were compiled from."""

_COMPANION = "hierarchy"


def as_hierarchy(document: Any, checksum: int) -> mdh.Document | None:
    """The hierarchy with this checksum that an MDH, an MDL or an ASC holds."""
    if isinstance(document, mdl.Document):
        document = document.hierarchy
    if isinstance(document, mdh.Document):
        return document if document.checksum == checksum else None
    return _compiled(document, checksum)


def _compiled(source: Any, checksum: int) -> mdh.Document | None:
    nodes, parents = source.nodes, source.parent_indices()
    listed = ((at, -1 if up is None else up, nodes[at].name) for at, up in enumerate(parents))
    for outline, keys in compiled_outlines(listed, -1):
        if keys and outline.has_checksum(checksum):
            world = HALF_TURN @ sane([nodes[key].matrix for key in keys])
            above = np.concatenate([world, np.eye(4)[None]])[outline.parents]
            local = swapped_matrices(inverse(above) @ world)
            made = zip(outline.names, outline.parents, local, strict=True)
            return mdh.Document(
                nodes=[mdh.Node(name=name, parent=up, matrix=at) for name, up, at in made],
                checksum=checksum,
            )
    return None


def beside(context: Context, ending: str, start: str = "") -> list[Path]:
    folder = context.path.absolute().parent
    names = context.lookup.listing(folder).items()
    start = start.lower()
    return [folder / name for key, name in names if key.startswith(start) and key.endswith(ending)]


def _compiled_folders(context: Context) -> list[Path]:
    inside = ("_work/data/anims/_compiled", "data/anims/_compiled", "anims/_compiled", "_compiled")
    found = (
        context.lookup.find(top, name) for top in context.data_folders for name in (*inside, "")
    )
    return list(dict.fromkeys([context.path.absolute().parent, *filter(None, found)]))


def named(context: Context, *names: str) -> Path | None:
    return context.lookup.first_file(_compiled_folders(context), names)


def candidates(context: Context, checksum: int, source: str) -> Iterator[Path]:
    """Files that may hold the hierarchy: compiled ones, and then sources that can stand in."""
    for ending in (".mdh", ".mdl"):
        for folder in _compiled_folders(context):
            names = context.lookup.listing(folder).items()
            yield from (folder / name for key, name in names if key.endswith(ending))
    sources = [source] if context.path.suffix.lower() == ".man" else []
    for path in islice(beside(context, ".man"), MAX_SOURCE_HINTS):
        with suppress(FormatError):
            if (animation := read(path)).checksum == checksum:
                sources.append(animation.source.path)
    trees = [context.path.absolute().parent, *context.lookup.above(context.path, "anims")]
    for name in dict.fromkeys(PureWindowsPath(each).name.lower() for each in (*sources, source)):
        found = (context.lookup.anywhere_under(tree, name) for tree in trees)
        if name.endswith(".asc"):
            yield from islice(filter(None, found), 1)


def mismatch(path: Path, found: int, wanted: int) -> str:
    return (
        f"the checksum of {path.name} is {found:#010x}, but this file was compiled for a hierarchy "
        f"with {wanted:#010x}: their nodes differ. Delete both and let the game compile them again"
    )


def hierarchy_of(meshes: mdm.Document, context: Context) -> mdh.Document | None:
    """Only a file with skins has a checksum. The others go by their name alone."""
    own = context.companion(_COMPANION, lambda: named(context, f"{context.path.stem}.mdh"))
    if not meshes.skins:
        return own
    found = own and as_hierarchy(own, meshes.checksum)
    if found or context.replaying:
        return found or None
    if own:
        path, _ = context.companions.pop(_COMPANION)
        context.report.warn(f"{context.path.name}: {mismatch(path, own.checksum, meshes.checksum)}")
    for path in candidates(context, meshes.checksum, meshes.source.path):
        with suppress(FormatError):
            if found := as_hierarchy(context.companion(_COMPANION, path.absolute), meshes.checksum):
                context.report.note(f"{context.path.name}: its hierarchy is taken from {path.name}")
                return found
        context.companions.pop(_COMPANION, None)
    return None


def animation_files(context: Context) -> list[Path]:
    paths = beside(context, ".man", f"{context.path.stem}-")
    if len(paths) <= MAX_ANIMATION_FILES:
        return paths
    context.report.warn(
        f"{context.path.name} has {len(paths):,} animations, too many to open at once. "
        "Import the MAN files that you need"
    )
    return []
