"""The triangle strips that a PKMDL or a DAT may have in place of a list."""

import numpy as np

from ...errors import FormatError
from ...scene import Floats, Ints
from ...scene.arrays import finite
from ...scene.mesh import face_normals
from ..codecs import dat, pkmdl


def strip_faces(
    stored: pkmdl.Mesh | dat.Mesh, positions: Floats, normals: Floats | None
) -> tuple[Ints, Ints]:
    """The counter-clockwise triangles whose vertices exist, and the run of each."""
    faces, runs = [np.zeros((0, 3), np.int32)], [np.zeros(0, np.int32)]
    total = 0
    for number, run in enumerate(stored.runs):
        strip = stored.strip[run.first_index :][: run.triangle_count + 2].astype(np.int32)
        total += len(strip)
        if total > 4 * len(stored.strip) + 2 * len(stored.runs):
            raise FormatError(
                "its runs cover the strip many times over", part=f'mesh "{stored.name}"'
            )
        triangles = np.stack([strip[:-2], strip[1:-1], strip[2:]], axis=1)
        triangles[1::2] = triangles[1::2, ::-1]
        triangles = triangles[(triangles < len(positions)).all(axis=1)]
        is_right = normals is not None and _face_their_normals(triangles, positions, normals)
        faces.append(triangles if is_right else triangles[:, ::-1])
        runs.append(np.full(len(triangles), number, np.int32))
    return np.concatenate(faces), np.concatenate(runs)


def _face_their_normals(triangles: Ints, positions: Floats, normals: Floats) -> bool:
    """Sources differ on which way a strip starts, so the stored normals decide."""
    flat = face_normals(finite(positions), triangles)
    sums = finite(normals[triangles].astype(np.float64)).sum(axis=1)
    return bool(np.einsum("ij,ij->", flat, sums) > 0)
