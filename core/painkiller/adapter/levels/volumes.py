"""A DAT's zones, portals and antiportals as meshes, and back."""

from dataclasses import replace

import numpy as np

from ....errors import FormatError
from ....report import Report
from ....scene import Floats, Ints, Mesh
from ....scene.arrays import finite, first_equal_row, unit
from ....scene.mesh import BOX_CORNERS, BOX_TRIANGLES, face_normals
from ...codecs import dat
from ...codecs.world_mesh import NO_BOX, box_round, is_box
from ..axes import vectors_to_file, vectors_to_scene

Volume = dat.Zone | dat.Portal | dat.Antiportal

REVERSED = [0, 2, 1]
"""Between the clockwise faces of a level and a Scene's."""
_MAX_POINTS = 0x10000


def listed_faces(indices: Ints, vertex_count: int) -> tuple[Ints, Ints]:
    """The triangles whose vertices exist, and their places in the list."""
    triangles = indices[: len(indices) // 3 * 3].astype(np.int32).reshape(-1, 3)[:, REVERSED]
    kept = np.flatnonzero((triangles < vertex_count).all(axis=1))
    return triangles[kept], kept


def to_mesh(stored: Volume) -> Mesh:
    if isinstance(stored, dat.Zone):
        low, high = np.sort(finite(np.reshape(stored.box, (2, 3))), axis=0).astype(np.float32)
        return Mesh(vectors_to_scene(np.where(BOX_CORNERS < 0, low, high)), BOX_TRIANGLES)
    count = len(stored.points)
    if isinstance(stored, dat.Antiportal):
        triangles = listed_faces(stored.indices, count)[0]
    elif count == 6:
        triangles = np.arange(6, dtype=np.int32).reshape(2, 3)
    else:
        rim = np.arange(1, count - 1, dtype=np.int32)
        triangles = np.stack([0 * rim, rim + 1, rim], axis=1)
    return Mesh(vectors_to_scene(stored.points), triangles)


def edited(stored: Volume, mesh: Mesh, report: Report) -> Volume:
    """`stored` is the file's own, or a blank one with the right name."""
    points, name = vectors_to_file(mesh.positions).astype(np.float32), stored.name
    if isinstance(stored, dat.Zone):
        if not is_box(points):
            report.warn(f'A zone is an unrotated box, so "{name}" becomes the box round it', name)
        return replace(stored, box=box_round(points))
    is_as_stored = mesh.in_file_order and len(points) == len(stored.points)
    if isinstance(stored, dat.Portal):
        points = points if is_as_stored else _portal_corners(points, mesh.triangles, name)
        return replace(stored, points=points, box=box_round(points) if len(points) else NO_BOX)
    if is_as_stored:
        return replace(stored, points=points)
    # Seams and flat shading mean nothing to an antiportal.
    used, indices = np.unique(first_equal_row([points])[mesh.triangles], return_inverse=True)
    if len(used) > _MAX_POINTS:
        raise FormatError(f'the antiportal "{name}" has {len(used):,} corners. Use a simple solid')
    indices = indices.reshape(-1, 3)[:, REVERSED].astype(np.uint16).ravel()
    return replace(stored, points=points[used], indices=indices)


def _portal_corners(points: Floats, triangles: Ints, name: str) -> Floats:
    """The four corners of a flat mesh, clockwise. It may be cut into any number of faces."""
    areas = face_normals(points, triangles)
    normal = unit(areas[np.linalg.norm(areas, axis=1).argmax()])
    rim = np.unique(points[triangles.ravel()], axis=0)
    offsets = rim - rim.mean(axis=0, dtype=np.float64)
    size = np.abs(offsets).max()
    is_flat = np.abs(offsets @ normal).max() <= 1e-3 * size
    if is_flat:
        # Each is the point that lies furthest out from the line between two others.
        first = np.linalg.norm(offsets, axis=1).argmax()
        opposite = np.linalg.norm(offsets - offsets[first], axis=1).argmax()
        sides = offsets @ np.cross(normal, offsets[opposite] - offsets[first])
        order = [first, sides.argmax(), opposite, sides.argmin()]
        if len(rim) == 4:
            across = np.cross(normal, offsets[first])
            order = list(np.argsort(-np.arctan2(offsets @ across, offsets @ offsets[first])))
        p, q, r, s = offsets[order]
        outline, whole = np.linalg.norm(np.cross(r - p, s - q)), np.linalg.norm(areas, axis=1).sum()
        if len(set(order)) == 4 and abs(outline - whole) <= 1e-3 * whole:
            return rim[order]
    raise FormatError(f'the portal "{name}" is not flat with four corners. Make it from a plane')
