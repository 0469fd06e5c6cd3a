"""Shapes in the terms that the game has: upright boxes, round spheres and clockwise triangles."""

import numpy as np

from ....report import Report
from ....scene import Floats, Ints
from ....scene.arrays import finite
from ....scene.transforms import determinant
from ...bounds import Bounds, as_balls
from ...shapes import Surface, reversed_faces
from .placements import Placement, Shape

_TOLERANCE = 1e-3
"""As a share of a shape's size."""
_OFFER = "To keep its shape, use Turn into Collision Mesh"


def offsets_of(shape: Shape) -> Floats:
    """The vertices along the component's axes, from the shape's own position."""
    return finite(shape.mesh.positions).astype(np.float64) @ shape.matrix[:3, :3].T


def vertices_of(shape: Shape) -> Floats:
    return offsets_of(shape) + shape.matrix[:3, 3]


def faces_of(shape: Shape) -> Ints:
    triangles = shape.mesh.triangles
    return triangles if determinant(shape.matrix) < 0 else reversed_faces(triangles)


def faces_by_surface(shape: Shape) -> dict[Surface, Ints]:
    """In the order of the slots. A mesh without faces has its first slot's surface."""
    distinct = list(dict.fromkeys(shape.surfaces))
    if len(distinct) == 1:
        return {distinct[0]: np.arange(len(shape.mesh.triangles))}
    of_slots = np.array([distinct.index(surface) for surface in shape.surfaces])
    of_faces = of_slots[np.minimum(shape.mesh.slots(), len(of_slots) - 1)]
    used = np.unique(of_faces).tolist() or [0]
    return {distinct[index]: np.flatnonzero(of_faces == index) for index in used}


def surface_of(shape: Shape, report: Report) -> Surface:
    """Of a box or a sphere."""
    if len(shape.surfaces) == 1:
        return shape.surfaces[0]
    groups = faces_by_surface(shape)
    if len(groups) > 1:
        cause = f'The box "{shape.label}" can have one surface, so it has that of most faces'
        report.warn(f"{cause}. To keep them all, use Turn into Collision Mesh", shape.node.name)
    return max(groups, key=lambda surface: len(groups[surface]))


def box_of(shape: Shape, report: Report) -> tuple[Floats, Floats]:
    """Its least and greatest corner."""
    vertices = vertices_of(shape)
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    corners, slack = vertices[shape.mesh.triangles], _TOLERANCE * (high - low).max()
    on_a_side = (corners <= low + slack).all(axis=1) | (corners >= high - slack).all(axis=1)
    if not on_a_side.any(axis=1).all():
        report.warn(
            f'The box "{shape.label}" is rotated, or is no longer one box, so the file '
            f"has the upright box round it. {_OFFER}",
            shape.node.name,
        )
    return low, high


def sphere_of(shape: Shape, report: Report) -> tuple[Floats, float]:
    """Its centre and radius."""
    most, _, least = np.linalg.svd(finite(shape.matrix[:3, :3]), compute_uv=False).tolist()
    if most - least > _TOLERANCE * most:
        report.warn(
            f'The sphere "{shape.label}" is squashed, which the game cannot do, so the file has '
            f"the round sphere that holds it. {_OFFER}",
            shape.node.name,
        )
    return shape.matrix[:3, 3], shape.node.radius * most


def grown_bounds(placement: Placement, report: Report, *, in_file: bool) -> Bounds:
    """Of a model that is `in_file` already, only the shapes that changed can make them grow."""
    balls = [np.zeros((0, 4))]
    for shape in placement.shapes:
        if shape.reshaped or not in_file or placement.bounds.is_unset:
            balls.append(_balls(shape, report))
    grown = placement.bounds.grown(np.concatenate(balls))
    if grown != placement.bounds and not placement.bounds.is_unset:
        report.note(f'The bounds of "{placement.name}" grew to hold its shapes', placement.name)
    return grown


def _balls(shape: Shape, report: Report) -> Floats:
    if shape.node.kind == "sphere":
        centre, radius = sphere_of(shape, report)
        return as_balls(centre[None], radius)
    if shape.node.kind == "box":
        low, high = box_of(shape, report)
        return as_balls(np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high, low))
    return as_balls(vertices_of(shape))
