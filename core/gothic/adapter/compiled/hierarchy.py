"""Finding the hierarchy that an MDM or a MAN was compiled for, and the MANs of a model."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from ....context import Context, by_extension
from ....errors import FormatError
from ....scene.transforms import inverse
from ...codecs import asc, man, mdh, mdl, mdm
from ...folders import compiled_file, compiled_folders, find_source, own_folder
from ...installation import LAYOUT
from .axes import HALF_TURN, bounded, swapped_matrices
from .node_order import compiled_orders

MAX_ANIMATION_FILES = 300
"""The humans have thousands, which nobody wants all at once."""
MAX_SOURCE_HINTS = 20
"""How many MANs are asked for the ASC that they were compiled from."""

_COMPANION = "hierarchy"
_parse = by_extension(asc=asc.parse, man=man.parse, mdh=mdh.parse, mdl=mdl.parse)


def _mentions(data: bytes, checksum: int) -> bool:
    """A compiled file that does not is of another hierarchy, and need not be parsed."""
    return checksum.to_bytes(4, "little") in data


def _found_in(path: Path, checksum: int, context: Context) -> tuple[mdh.Document | None, bytes]:
    """The hierarchy, and as much of the file as it needs."""
    data = context.lookup.read(path)
    if path.suffix.lower() == ".asc":
        data = asc.without_samples(data)
    elif not _mentions(data, checksum):
        return None, data
    return _as_hierarchy(_parse(data, path), checksum), data


def hierarchy_in(path: Path, checksum: int, context: Context) -> mdh.Document | None:
    return _found_in(path, checksum, context)[0]


def _as_hierarchy(document: Any, checksum: int) -> mdh.Document | None:
    """The hierarchy with this checksum that an MDH, an MDL or an ASC holds."""
    if isinstance(document, mdl.Document):
        document = document.hierarchy
    if isinstance(document, mdh.Document):
        return document if document.checksum == checksum else None
    return _compiled(document, checksum)


def _compiled(source: asc.Document, checksum: int) -> mdh.Document | None:
    nodes, parents = source.nodes, source.parent_indices()
    listed = ((at, -1 if up is None else up, nodes[at].name) for at, up in enumerate(parents))
    for order, keys in compiled_orders(listed, -1):
        if keys and order.has_checksum(checksum):
            world = HALF_TURN @ bounded(asc.matrices([nodes[key] for key in keys]))
            above = np.concatenate([world, np.eye(4)[None]])[order.parents]
            local = swapped_matrices(inverse(above) @ world)
            made = zip(order.names, order.parents, local, strict=True)
            return mdh.Document(
                nodes=[mdh.Node(name=name, parent=up, matrix=at) for name, up, at in made],
                checksum=checksum,
            )
    return None


def _beside(context: Context, ending: str, start: str = "") -> list[Path]:
    return list(LAYOUT.files(context).neighbours(start, ending).values())


def candidates(context: Context, checksum: int, source: str) -> Iterator[Path]:
    """Files that may hold the hierarchy: compiled ones, and then sources that can stand in."""
    folders = compiled_folders(context)
    for ending in (".mdh", ".mdl"):
        for folder in folders:
            names = context.lookup.listing(folder).items()
            yield from (folder / name for key, name in names if key.endswith(ending))
    tried = set()
    for each in _sources(context, checksum, source):
        name = PureWindowsPath(each).name.lower()
        if name.endswith(".asc") and name not in tried and (path := find_source(context, name)):
            yield path
        tried.add(name)


def _sources(context: Context, checksum: int, own: str) -> Iterator[str]:
    """An animation's source has the whole skeleton, and a mesh's may have only a part."""
    if context.path.suffix.lower() == ".man":
        yield own
    for path in islice(_beside(context, ".man"), MAX_SOURCE_HINTS):
        with suppress(FormatError):
            data = context.lookup.read(path)
            if _mentions(data, checksum) and (animation := _parse(data, path)).checksum == checksum:
                yield animation.source.path
    yield own


def mismatch(path: Path, found: int, wanted: int) -> str:
    return (
        f"the checksum of {path.name} is {found:#010x}, but this file was compiled for a hierarchy "
        f"with {wanted:#010x}: their nodes differ. Delete both and let the game compile them again"
    )


def hierarchy_of(meshes: mdm.Document, context: Context) -> mdh.Document | None:
    """Only a file with skins has a checksum. The others go by their name alone."""
    own = context.companion(
        _COMPANION, lambda: compiled_file(context, f"{context.path.stem}.mdh"), _parse
    )
    if not meshes.skins:
        return own
    found = own and _as_hierarchy(own, meshes.checksum)
    if found or context.replaying:
        return found or None
    if own:
        path, _ = context.companions.pop(_COMPANION)
        context.report.warn(f"{context.path.name}: {mismatch(path, own.checksum, meshes.checksum)}")
    for path in candidates(context, meshes.checksum, meshes.source.path):
        with suppress(FormatError):
            found, data = _found_in(path, meshes.checksum, context)
            if found:
                context.companions[_COMPANION] = path.absolute(), data
                context.report.note(f"{context.path.name}: its hierarchy is taken from {path.name}")
                return found
    return None


def animation_files(context: Context) -> list[Path]:
    paths = _beside(context, ".man", f"{context.path.stem}-")
    if len(paths) > MAX_ANIMATION_FILES:
        # A mod's own may be few.
        paths = [path for path in paths if path.parent == own_folder(context)] or paths
    if len(paths) <= MAX_ANIMATION_FILES:
        return paths
    context.report.warn(
        f"{context.path.name} has {len(paths):,} animations, too many to open at once. "
        "Import the MAN files that you need"
    )
    return []
