"""The rules that the objects of an MPK and of a DAT share."""

import numpy as np

from ...context import Context
from ...game import rules
from ...game.rules import Findings, Part
from ...report import counted
from ...scene import Floats, Ints
from ...scene.arrays import unit
from ...scene.mesh import face_normals
from ..codecs import dat, mpk, pkmdl
from ..codecs.world_mesh import is_box, normals_of, uv_sets_of
from ..properties import ANTIPORTAL, PORTAL, ZONE
from .runs import check_runs, check_textures

_MOST_PAIRS = 1 << 20
"""Of corners and faces, up to which an antiportal is tried for convexity."""


def check_mesh(
    part: Part, mesh: mpk.Mesh | dat.Mesh, names: list[str], context: Context
) -> Findings:
    positions, count = mesh.vertices["position"], len(mesh.vertices)
    strip = mesh.strip if isinstance(mesh, dat.Mesh) else mesh.indices[:0]
    yield from rules.finite(
        part, positions=positions, normals=normals_of(mesh), UVs=np.hstack(uv_sets_of(mesh))
    )
    yield from check_indices(part, strip if len(strip) else mesh.indices, count)
    if mesh.runs:
        colours = [
            run.texture if isinstance(run, pkmdl.Run) else run.colour.texture for run in mesh.runs
        ]
        yield from check_runs(part, zip(colours, mesh.runs, strict=True), mesh.indices, strip)
    if normals_of(mesh) is None:
        message = f"it has normals for {len(mesh.normals):,} vertices, but {count:,} vertices"
        yield part.warning(message, "Shade it smooth and export it")
    if tuple(mesh.matrix) != pkmdl.IDENTITY:
        message = "it has a matrix, and what the game does with one is unknown"
        yield part.warning(message, "Look at it in the game")
    low, high = np.reshape(mesh.box, (2, 3))
    if count and np.isfinite(positions).all():
        near = 1e-3 * (1 + np.ptp(positions.astype(float), axis=0).max())
        if not ((positions >= low - near) & (positions <= high + near)).all():
            message = "its box does not hold it, so it may vanish at the edge of the view"
            # Only a note, since PK_tools writes such a box for every rotated object.
            yield part.note(message, "Move it slightly and export it")
    yield from check_textures(part, names, context)


def check_indices(part: Part, indices: Ints, vertex_count: int) -> Findings:
    """Only a warning, since one of the game's own files has this fault."""
    if beyond := np.count_nonzero(indices >= vertex_count):
        message = (
            f"{counted(beyond, 'corner')} of its faces lie beyond its {vertex_count:,} vertices"
        )
        yield part.warning(message, "Edit its faces and export it")


def check_shape(part: Part, kind: str, points: Floats, indices: Ints) -> Findings:
    """Whether a zone, a portal or an antiportal has the shape that the game takes it to have."""
    if not len(points) or not np.isfinite(points).all():
        return
    points = points.astype(float)
    size = np.ptp(points, axis=0)
    near = 1e-3 * size.max()
    if kind == ZONE and not is_box(points):
        yield part.warning("a zone is an unrotated box, and this is not", "Make it from a cube")
    elif kind == PORTAL and np.count_nonzero(size > near) != 2:
        message = "a portal is flat and square to an axis, and this is not"
        yield part.warning(message, "Make it from a plane, turned by right angles")
    elif kind == ANTIPORTAL and 0 < len(indices) // 3 * len(points) <= _MOST_PAIRS:
        faces = np.minimum(indices[: len(indices) // 3 * 3].astype(np.intp), len(points) - 1)
        normals = unit(face_normals(points, faces.reshape(-1, 3)))
        heights = points @ normals.T - (points[faces[::3]] * normals).sum(axis=1)
        if ((heights.max(axis=0) > near) & (heights.min(axis=0) < -near)).any():
            yield part.warning("an antiportal is convex, and this is not", "Use several")
