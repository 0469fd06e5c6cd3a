"""A model's streams, keys and bounds, and the rows of its table."""

import numpy as np

from ...context import Context, by_extension
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...text import shown
from ..codecs import msh, wear
from ..model_table import find_table, is_in_new_library
from ..poses import posed_points


def check(document: msh.Document, context: Context) -> Findings:
    yield from check_model(document)
    if not document.is_model:
        return
    path = find_table(context)
    table = rules.neighbour(context, path, by_extension(wea=wear.parse))
    if path is None and is_in_new_library(context):
        return
    if path is None or table is None:
        message = "its WEAR table was not found, or cannot be read"
        yield FILE.warning(message, "Put one of the same name beside it")
        return
    if (row := int(document.batches["material"].max(initial=0))) >= len(table.materials):
        message = f"it uses row {row}, counted from 0, but {shown(path.name)} has no such row"
        yield FILE.error(message, "Add rows to the table")
    if not table.lightmaps and (document.batches["light_map"] != msh.NO_LIGHT_MAP).any():
        yield FILE.warning(f"it uses a light map, but {shown(path.name)} names none", "Add one")


def check_model(document: msh.Document, within: str = "") -> Findings:
    whole = Part(within=within)
    if not document.is_model:
        yield whole.note("it is terrain or an older kind of model, and was not checked", "Leave it")
        return
    yield from rules.finite(whole, positions=document.positions, keys=document.keys["position"])
    for name in msh.VERTEX_STREAMS[1:4]:
        if len(rows := getattr(document, name)) not in (0, len(document.positions)):
            message = f"it has {len(rows):,} {name.replace('_', ' ')}"
            yield whole.error(f"{message}, but {len(document.positions):,} vertices", "Replace it")
    if len(document.faces) not in (0, triangles := len(document.indices) // 3):
        message = f"it describes {len(document.faces):,} faces, but has {triangles:,} triangles"
        yield whole.error(message, "Replace it")
    for number in filter(document.is_animated, range(len(document.nodes))):
        frames = document.keys["frame"][document.keys_of(number)]
        part = Part("node", document.name_of(number), within)
        yield from rules.finite(part, times=frames)
        yield from rules.times_in_order(part, frames)
    points, corners = posed_points(document), document.bounds["corners"][0].astype(float)
    near = 0.01 * np.abs(points).max(initial=0)
    if not ((points >= corners.min(axis=0) - near) & (points <= corners.max(axis=0) + near)).all():
        message = "its box does not hold it, so it may vanish at the edge of the view"
        yield whole.warning(message, "Move its parts back into the box")
