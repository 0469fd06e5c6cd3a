"""NIF models."""

from pathlib import Path

import numpy as np

from ...changes import Changes
from ...context import Context
from ...scene import Scene
from ..codecs import nif
from ..installation import LAYOUT
from .blocks.tree import read_tree
from .creature_files.file_set import FileSet, store_other_files
from .reading import SceneReader


def to_scene(document: nif.Document, context: Context) -> Scene:
    store_other_files(context)
    with np.errstate(all="ignore"):
        return SceneReader(document, read_tree(document), context).read()


def animation_files(context: Context) -> list[Path]:
    """xname.nif plays xname.kf, while name.nif holds its animation itself."""
    found = LAYOUT.files(context).beside(f"{context.path.stem}.kf")
    return [found] if found else []


def apply(changes: Changes, document: nif.Document | None, context: Context) -> nif.Document:
    with np.errstate(all="ignore"):
        files = FileSet(changes, document or nif.Document(), context).write()
    document = files.pop(context.path)
    context.outputs |= files
    return document
