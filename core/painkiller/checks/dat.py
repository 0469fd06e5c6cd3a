"""An item's or a map's meshes, zones, portals and antiportals."""

import numpy as np

from ...context import Context
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ..codecs import dat
from ..properties import ANTIPORTAL, PORTAL
from .levels import check_indices, check_mesh, check_shape


def check(document: dat.Document, context: Context) -> Findings:
    if not document.objects:
        yield FILE.warning("the file has no object", "Add a mesh")
    for shape in (item.shape for item in document.objects):
        part = Part(shape.noun, shape.name)
        if isinstance(shape, dat.Mesh):
            names = [shape.light_map, *(run.texture for run in shape.runs)]
            yield from check_mesh(part, shape, names, context)
            if len(shape.indices) % 3 and not len(shape.strip):
                message = f"its {len(shape.indices):,} indices make no whole number of triangles"
                yield part.warning(message, "Model its faces again")
        elif isinstance(shape, dat.Zone):
            yield from rules.finite(part, box=shape.box)
            if not np.less(shape.box[:3], shape.box[3:]).all():
                message = "its box is empty or inside out"
                yield part.warning(message, "Move it slightly and export it")
        elif isinstance(shape, dat.Portal):
            yield from rules.finite(part, box=shape.box, corners=shape.points)
            yield from check_shape(part, PORTAL, shape.points, np.zeros(0, np.intp))
            if len(shape.points) not in (4, 6):
                yield part.warning(f"it has {len(shape.points):,} corners", "Make it from a plane")
        elif isinstance(shape, dat.Antiportal):
            yield from rules.finite(part, corners=shape.points)
            yield from check_indices(part, shape.indices, len(shape.points))
            yield from check_shape(part, ANTIPORTAL, shape.points, shape.indices)
