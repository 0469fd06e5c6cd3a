"""Collision models, and whether the definitions beside them name them."""

import numpy as np

from ...context import Context
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...text import listed
from ..codecs import col
from . import collision, objects
from .collision import Collision, Shapes
from .ide import other_definitions


def check(document: col.Document, context: Context) -> Findings:
    models = document.models
    parts = [Part("model", model.name) for model in models]
    defined = {each.model.lower() for _, each in other_definitions(context)}
    for part, model in zip(parts, models, strict=True):
        yield from objects.model_name(part, model.name)
        if len(model.lines):
            yield part.warning("it has collision lines, which no map model has", "Remove them")
    if defined and (strays := [part.name for part in parts if part.name.lower() not in defined]):
        message = f"no IDE beside the file or in gta3.dat defines {listed(strays)}"
        yield FILE.warning(message, "Match the names, unless the game's own files define them")
    for name in rules.repeated(model.name.lower() for model in models):
        message = "several models have this name, and the game keeps only one"
        yield Part("model", name).warning(message, "Rename or remove the others")
    blank = col.Model()
    spheres = Shapes.of([model.spheres for model in models], blank.spheres)
    boxes = Shapes.of([model.boxes for model in models], blank.boxes)
    faces = Shapes.of([model.faces for model in models], blank.faces)
    for rows, owners in (spheres, boxes, faces):
        for row in np.flatnonzero(rows["surface"] > collision.LAST_SURFACE):
            yield from collision.unknown_surface(parts[owners[row]], rows["surface"][row])
    bounds = [(model.radius, *model.centre, *model.minimum, *model.maximum) for model in models]
    yield from collision.check(
        Collision(
            parts,
            np.array(bounds, np.float32).reshape(-1, 10),
            _columns(spheres, "radius", "centre"),
            _columns(boxes, "minimum", "maximum"),
            Shapes.of([np.asarray(model.vertices, "<f4") for model in models], blank.vertices),
            _columns(faces, "indices"),
        )
    )


def _columns(shapes: Shapes, *names: str) -> Shapes:
    return Shapes(np.column_stack([shapes.rows[name] for name in names]), shapes.owners)
