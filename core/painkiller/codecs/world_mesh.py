"""What the meshes of an MPK and of a DAT have in common."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Protocol

import numpy as np

from ...binary import Floats, Rows, Vector

Box = Annotated[tuple[float, ...], Vector(6)]
"""The minimum and the maximum. PK_tools swaps some of them for a rotated object."""
NO_BOX = (0.0,) * 6

ONE_UV_SET = np.dtype([("position", "<f4", 3), ("normal", "<f4", 3), ("uv", "<f4", 2)])
TWO_UV_SETS = np.dtype(
    [("position", "<f4", 3), ("unknown", "<u4"), ("uv", "<f4", 2), ("second_uv", "<f4", 2)]
)
"""Its normals are an array of their own."""


class WorldMesh(Protocol):
    name: str
    vertices: Rows
    normals: Floats


def normals_of(mesh: WorldMesh) -> Floats | None:
    if len(mesh.normals) == len(mesh.vertices):
        return mesh.normals
    own: Any = mesh.vertices["normal"] if "normal" in (mesh.vertices.dtype.names or ()) else None
    return own


def uv_sets_of(mesh: WorldMesh) -> list[Floats]:
    vertices: Any = mesh.vertices
    return [vertices[name] for name in ("uv", "second_uv") if name in vertices.dtype.names]


def summary(
    names: list[str], meshes: Sequence[WorldMesh], triangles: int, textures: Iterable[str]
) -> dict[str, object]:
    return {
        "objects": len(names),
        "meshes": len(meshes),
        "vertices": sum(len(mesh.vertices) for mesh in meshes),
        "triangles": triangles,
        "object_names": names,
        "textures": sorted(set(textures) - {"", "notex"}),
    }


def box_round(points: Floats) -> tuple[float, ...]:
    if not len(points):
        return NO_BOX
    return (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def is_box(points: Floats) -> bool:
    """Whether they lie on an unrotated box, and include its corners."""
    if not len(points) or not np.isfinite(points).all():
        return False
    low, high = np.reshape(box_round(points), (2, 3))
    near = 1e-3 * (high - low).max()
    at_low, at_high = points <= low + near, points >= high - near
    at_side = at_low | at_high
    corners = np.unique(at_high[at_side.all(axis=1)], axis=0)
    return bool(at_side.any(axis=1).all() and len(corners) == 8)
