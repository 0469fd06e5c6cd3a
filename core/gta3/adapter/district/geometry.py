"""Shapes in the terms that the game has: upright boxes, round spheres and clockwise triangles."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from ....errors import FormatError
from ....report import Report
from ....scene import Floats, Ints, Mesh
from ....scene.arrays import finite
from ....scene.transforms import determinant
from ...bounds import Bounds, as_balls
from ...shapes import Surface, reversed_faces
from .placements import Placement, Shape

_TOLERANCE = 1e-3
"""As a share of a shape's size."""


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


def as_the_game_holds_it(shape: Shape, report: Report) -> Shape:
    """A box stands upright and has one surface. Any other becomes a mesh."""
    if shape.node.kind != "box" or not shape.edited:
        return shape
    if not is_upright_box(shape):
        cause = "is rotated, or is no longer one box"
    elif len(faces_by_surface(shape)) > 1:
        cause = "has several surfaces"
    else:
        return shape
    report.warn(f'The box "{shape.label}" {cause}, so it is written as a mesh', shape.node.name)
    return replace(shape, node=replace(shape.node, kind="mesh"), at_home=False, repainted=True)


def is_upright_box(shape: Shape) -> bool:
    low, high = box_of(shape)
    corners, slack = vertices_of(shape)[shape.mesh.triangles], _TOLERANCE * (high - low).max()
    on_a_side = (corners <= low + slack).all(axis=1) | (corners >= high - slack).all(axis=1)
    return bool(on_a_side.any(axis=1).all())


def surface_of(shape: Shape) -> Surface:
    """Of a box or a sphere."""
    return shape.surfaces[0] if len(shape.surfaces) == 1 else next(iter(faces_by_surface(shape)))


def box_of(shape: Shape) -> tuple[Floats, Floats]:
    """Its least and greatest corner."""
    vertices = vertices_of(shape)
    return vertices.min(axis=0), vertices.max(axis=0)


def sphere_of(shape: Shape) -> tuple[Floats, float]:
    """Its centre and radius."""
    most, _, least = np.linalg.svd(finite(shape.matrix[:3, :3]), compute_uv=False).tolist()
    if most - least > _TOLERANCE * most:
        raise FormatError(
            f'the sphere "{shape.label}" is squashed, which the game cannot do. '
            "Scale it evenly, or use Turn into Collision Mesh"
        )
    return shape.matrix[:3, 3], shape.node.radius * most


def grown_bounds(placement: Placement, report: Report, *, in_file: bool) -> Bounds:
    """Of a model that is `in_file` already, only the shapes that changed can make them grow."""
    balls = [np.zeros((0, 4))]
    is_unset = placement.bounds.is_unset
    for shape in placement.shapes:
        if shape.reshaped or not in_file or is_unset:
            balls.append(_balls(shape))
    balls += [_balls(part) for part in placement.parts if part.reshaped or is_unset]
    grown = placement.bounds.grown(np.concatenate(balls))
    if grown != placement.bounds and not is_unset:
        report.note(f'The bounds of "{placement.name}" grew to hold its shapes', placement.name)
    return grown


def _balls(shape: Shape) -> Floats:
    if shape.node.kind == "sphere":
        centre, radius = sphere_of(shape)
        return as_balls(centre[None], radius)
    return as_balls(vertices_of(shape))


def joined(meshes: list[Mesh]) -> Mesh:
    """As one. Where only some have UVs or colours, the others get zeros and white."""
    if len(meshes) == 1:
        return meshes[0]

    def corners(tables: list[Floats | None], blank: tuple[float, ...]) -> Floats:
        pairs = zip(meshes, tables, strict=True)
        filled = (np.tile(blank, (m.triangles.size, 1)) if t is None else t for m, t in pairs)
        return np.concatenate(list(filled)).astype(np.float32)

    materials = list(dict.fromkeys(id for mesh in meshes for id in mesh.materials or [0]))
    firsts = accumulate((len(mesh.positions) for mesh in meshes), initial=0)
    result = Mesh(
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate(
            [mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=False)]
        ),
        materials=materials,
        in_file_order=False,
    )
    slots = ([materials.index(id) for id in mesh.materials or [0]] for mesh in meshes)
    result.face_slots = np.concatenate(
        [np.take(own, mesh.slots(), mode="clip") for mesh, own in zip(meshes, slots, strict=True)]
    )
    for at in range(max(len(mesh.uvs) for mesh in meshes)):
        result.uvs.append(corners([next(iter(mesh.uvs[at:]), None) for mesh in meshes], (0, 0)))
    if any(mesh.colours is not None for mesh in meshes):
        result.colours = corners([mesh.colours for mesh in meshes], (1, 1, 1, 1))
    if all(mesh.normals is not None for mesh in meshes):
        result.normals = corners([mesh.normals for mesh in meshes], ())
    return result
