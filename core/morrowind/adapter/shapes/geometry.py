"""A shape's data block as a Mesh, and back."""

import copy
from typing import Any

import numpy as np

from ....errors import FormatError
from ....scene import Floats, Ints, Mesh
from ....scene.splitting import Split, split_at_seams
from ...codecs import nif


def shape_data(document: nif.Document, block: Any) -> Any:
    """None for what is no shape, or has no triangle data."""
    if not isinstance(block, nif.NiTriBasedGeom):
        return None
    data = document.get(block.data, nif.NiTriShapeData)
    return data or document.get(block.data, nif.NiTriStripsData)


def read_mesh(data: Any) -> Mesh:
    if not len(data.vertices):
        return Mesh(data.vertices, np.zeros((0, 3), np.int32))
    triangles = data.triangles if isinstance(data, nif.NiTriShapeData) else _unrolled(data.strips)
    triangles = triangles.astype(np.int32)
    corners = triangles.ravel()
    return Mesh(
        positions=data.vertices,
        triangles=triangles,
        normals=None if data.normals is None else data.normals.take(corners, axis=0),
        uvs=[uvs.take(corners, axis=0) for uvs in data.uv_sets],
        colours=None if data.colors is None else data.colors.take(corners, axis=0),
    )


def _unrolled(strips: list[Ints]) -> Ints:
    pieces = [np.zeros((0, 3), np.int32)]
    for strip in strips:
        if len(strip) > 2:
            pieces.append(np.stack([strip[:-2], strip[1:-1], strip[2:]], axis=1))
            pieces[-1][1::2] = pieces[-1][1::2, [0, 2, 1]]
    return np.concatenate(pieces)


def split_to_fit(mesh: Mesh, label: str) -> Split:
    split = split_at_seams(mesh)
    for count, what, limit in (
        (len(split.vertices), "vertices after splitting at seams", nif.MAX_VERTICES),
        (len(split.triangles), "triangles", nif.MAX_TRIANGLES),
    ):
        if count > limit:
            raise FormatError(
                f'"{label}" has {count:,} {what}; a NIF shape holds {limit:,}. Split the mesh'
            )
    return split


def new_data(mesh: Mesh, split: Split, vertices: Floats) -> nif.NiTriShapeData:
    data = nif.NiTriShapeData(vertices=vertices, triangles=split.triangles.astype(np.uint16))
    _set_corner_values(data, mesh, split, nif.NiTriShapeData())
    data.center, data.radius = bounding_sphere(vertices)
    return data


def edited_data(old: Any, mesh: Mesh, split: Split, vertices: Floats) -> Any:
    """For a mesh that is still in the file's order. Seams that the edit made add vertices."""
    grew = len(vertices) > len(old.vertices)
    data = new_data(mesh, split, vertices) if grew else copy.copy(old)
    data.vertices, data.center, data.radius = vertices, old.center, old.radius
    _set_corner_values(data, mesh, split, old)
    if vertices[: len(old.vertices)].tobytes() != old.vertices.tobytes():
        data.center, data.radius = bounding_sphere(vertices)
    return data


def _set_corner_values(data: Any, mesh: Mesh, split: Split, old: Any) -> None:
    def gathered(values: Floats | None, before: Floats | None) -> Any:
        return None if values is None else split.gather(values, before).astype(np.float32)

    data.normals = gathered(mesh.normals, old.normals)
    data.colors = gathered(mesh.colours, old.colors)
    before = [*old.uv_sets, *[None] * len(mesh.uvs)]
    sets = [gathered(uv, was) for uv, was in zip(mesh.uvs, before, strict=False)]
    data.uv_sets = np.array(sets, np.float32).reshape(len(sets), len(split.vertices), 2)


def bounding_sphere(points: Floats) -> tuple[Any, float]:
    points = points[np.isfinite(points).all(axis=1)].astype(np.float64)
    if not len(points):
        return nif.ORIGIN, 0.0
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    return tuple(centre.tolist()), float(np.linalg.norm(points - centre, axis=1).max())
