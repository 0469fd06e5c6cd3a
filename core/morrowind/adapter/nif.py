"""NIF models."""

from pathlib import Path

import numpy as np

from ...changes import Changes
from ...context import Context
from ...scene import Scene
from ..codecs import nif
from ..installation import LAYOUT
from ..properties import CREATURE_FILES
from . import kf
from .creature import animation_of, keyed_twice, with_animation, without_animation
from .reading import SceneReader
from .writing import write_model


def to_scene(document: nif.Document, context: Context) -> Scene:
    with np.errstate(all="ignore"):
        return SceneReader(document, context).read()


def animation_files(context: Context) -> list[Path]:
    """xname.nif plays xname.kf, while name.nif holds its animation itself."""
    found = LAYOUT.files(context).beside(f"{context.path.stem}.kf")
    return [found] if found else []


def apply(changes: Changes, document: nif.Document | None, context: Context) -> nif.Document:
    document = document or nif.Document()
    with np.errstate(all="ignore"):
        write_model(changes, document, context)
    if not CREATURE_FILES.of(context.options):
        return document
    files = _creature_files(document, context)
    document = files.pop(context.path)
    context.outputs |= files
    return document


def _creature_files(model: nif.Document, context: Context) -> dict[Path, nif.Document]:
    edits = [edit for edit in context.animations() if edit.document]
    if edits:
        animation = kf.apply(edits[0].changes, edits[0].document, context)
        whole = with_animation(model, animation, context)
        for other in edits[1:]:
            context.report.warn(f"A creature has one KF, so {other.path} is not written")
        bare = model
        if twice := keyed_twice(model, animation):
            context.report.warn("The keys of the KF take the place of the model's own")
            bare = without_animation(model, context, twice)
    else:
        animation, whole = animation_of(model, context), model
        bare = without_animation(model, context)
    path, source = context.path, context.source and context.source.path
    # A creature's own name can begin with an x too.
    is_own_name = source and source.stem.lower() == path.stem.lower() and not edits
    if path.stem[:1] in "xX" and len(path.stem) > 1 and not is_own_name:
        whole_path, bare_path = path.with_name(path.name[1:]), path
    else:
        whole_path, bare_path = path, path.with_name(f"x{path.name}")
    return {whole_path: whole, bare_path: bare, bare_path.with_suffix(".kf"): animation}
