"""A COL's model as bounds and nodes."""

import numpy as np
from numpy.typing import ArrayLike

from ....scene import Floats, Mesh, Node
from ....scene.arrays import finite
from ...bounds import Bounds
from ...codecs import col
from ...shapes import Surface
from .nodes import SceneBuilder, shifted, sphere


def bounds_of(model: col.Model) -> Bounds:
    low, high, ball = np.split(
        _sane([*model.minimum, *model.maximum, *model.centre, model.radius]), [3, 6]
    )
    return Bounds.from_numbers(np.concatenate([(low + high) / 2, high - low, ball]).tolist())


def shapes_of(model: col.Model, builder: SceneBuilder) -> list[Node]:
    """Its mesh, boxes and spheres. Materials are numbered as they are reached."""
    builder.check_room(len(model.boxes) + len(model.spheres))
    name, shapes = model.name, []
    if len(model.vertices):
        shapes.append(Node(0, f"{name}_mesh", "mesh", mesh=_mesh(model, builder)))
    for low, high, surface, piece, *_ in model.boxes.tolist():
        low, high = _sane([low, high])
        mesh = builder.box(high - low, Surface(surface, piece))
        shapes.append(Node(0, f"{name}_box", "box", matrix=shifted((low + high) / 2), mesh=mesh))
    for radius, centre, surface, piece, *_ in model.spheres.tolist():
        shapes.append(sphere(f"{name}_sphere", shifted(centre), radius, Surface(surface, piece)))
    return shapes


def _mesh(model: col.Model, builder: SceneBuilder) -> Mesh:
    types, pieces = (model.faces[name].astype(np.int32) for name in ("surface", "piece"))
    codes = types * 256 + pieces
    used = sorted(set(codes.tolist()))
    surfaces = [Surface(*divmod(code, 256)) for code in used]
    mesh = builder.mesh(model.vertices, model.faces["indices"], surfaces)
    if len(used) > 1:
        mesh.face_slots = np.searchsorted(used, codes).astype(np.int32)
    return mesh


def _sane(values: ArrayLike) -> Floats:
    return finite(np.array(values, np.float64))
