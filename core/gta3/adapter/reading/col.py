"""A COL's models as bounds and nodes.

Most are tiny, so numpy takes all of them in one call, which saves a quarter of an import.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ....scene import Floats, Ints, Mesh, Node
from ....scene.arrays import finite
from ...bounds import Bounds
from ...codecs import col
from ...shapes import Surface
from .nodes import SceneBuilder, box_corners, shifted, sphere


def bounds_of(models: Sequence[col.Model]) -> list[Bounds]:
    rows = [(*model.minimum, *model.maximum, *model.centre, model.radius) for model in models]
    table = _sane(np.array(rows).reshape(-1, 10))
    low, high = table[:, :3], table[:, 3:6]
    numbers = np.hstack([(low + high) / 2, high - low, table[:, 6:]])
    return list(map(Bounds.from_numbers, numbers.tolist()))


def shapes_of(models: Sequence[col.Model], builder: SceneBuilder) -> Iterator[list[Node]]:
    """Each model's mesh, boxes and spheres. Materials are numbered as the models are reached."""
    boxes = col.joined([model.boxes for model in models], col.BOX)
    spheres = col.joined([model.spheres for model in models], col.SPHERE)
    faces = col.joined([model.faces for model in models], col.FACE)
    builder.check_room(len(boxes) + len(spheres))
    low, high = _sane(boxes["minimum"]), _sane(boxes["maximum"])
    box_rows = zip(
        shifted((low + high) / 2), box_corners(high - low), _surfaces(boxes), strict=True
    )
    radii = _sane(spheres["radius"]).tolist()
    sphere_rows = zip(shifted(_sane(spheres["centre"])), radii, _surfaces(spheres), strict=True)
    indices = faces["indices"]
    codes = faces["surface"].astype(np.int32) * 256 + faces["piece"]
    end = 0
    for model in models:
        name, shapes = model.name, []
        start, end = end, end + len(model.faces)
        if len(model.vertices):
            mesh = _mesh(builder, model.vertices, indices[start:end], codes[start:end])
            shapes.append(Node(0, f"{name}_mesh", "mesh", mesh=mesh))
        for matrix, corners, surface in islice(box_rows, len(model.boxes)):
            mesh = builder.box(corners, surface)
            shapes.append(Node(0, f"{name}_box", "box", matrix=matrix, mesh=mesh))
        for matrix, radius, surface in islice(sphere_rows, len(model.spheres)):
            shapes.append(sphere(f"{name}_sphere", matrix, radius, surface))
        yield shapes


def _mesh(builder: SceneBuilder, vertices: Floats, faces: Ints, codes: Ints) -> Mesh:
    """`codes` has each face's surface and piece as one number."""
    used = sorted(set(codes.tolist()))
    mesh = builder.mesh(vertices, faces, [Surface(*divmod(code, 256)) for code in used])
    if len(used) > 1:
        mesh.face_slots = np.searchsorted(used, codes).astype(np.int32)
    return mesh


def _surfaces(rows: Floats) -> Iterator[Surface]:
    return map(Surface, rows["surface"].tolist(), rows["piece"].tolist())


def _sane(values: Floats) -> Floats:
    return finite(values).astype(np.float64)
