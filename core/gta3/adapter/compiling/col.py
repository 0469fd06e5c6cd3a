"""Models into a COL's records."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np

from ....errors import FormatError
from ....report import Report
from ....scene import Floats
from ....scene.transforms import IDENTITY
from ....text import code_page
from ...codecs import col
from ...shapes import Surface
from ..district import geometry
from ..district.models import Model
from ..district.placements import Placement, Shape
from ..reading.col import bounds_of

_TEXT_NOISE = 1e-3
"""In metres."""
_NOISE = 1e-7
"""A box's corners come back from its centre and size with less error than this share."""


def new_collision(model: Model, report: Report) -> col.Model:
    record = col.Model()
    _rename(record, model)
    _write(record, model.with_collision, report, in_file=False)
    return record


def edit_collision(record: col.Model, model: Model, report: Report) -> None:
    """`record` is the one that the model's shapes were read from."""
    if model.with_collision.collision_edited:
        _write(record, model.with_collision, report, in_file=True)


def replace_collision(record: col.Model, model: Model, report: Report) -> None:
    """`record` is one of the same name that the model did not come from."""
    new = new_collision(model, report)
    if not _are_alike(record, new):
        record.radius, record.centre = new.radius, new.centre
        record.minimum, record.maximum = new.minimum, new.maximum
        record.spheres, record.boxes = new.spheres, new.boxes
        record.vertices, record.faces = new.vertices, new.faces


def _are_alike(*records: col.Model) -> bool:
    """As far as an A3D can tell, which has few digits and sorts faces by their surface."""

    def numbers(record: col.Model) -> Iterator[Floats]:
        yield np.array([record.radius, *record.centre, *record.minimum, *record.maximum])
        faces = record.faces[np.lexsort((record.faces["piece"], record.faces["surface"]))]
        yield record.vertices[faces["indices"]]
        yield from (record.spheres[name] for name in ("radius", "centre"))
        yield from (record.boxes[name] for name in ("minimum", "maximum"))
        for rows in (faces, record.spheres, record.boxes):
            yield from (rows[name].astype(float) for name in ("surface", "piece"))

    pairs = zip(*map(numbers, records), strict=True)
    return all(a.shape == b.shape and np.allclose(a, b, 1e-5, _TEXT_NOISE) for a, b in pairs)


def save_collision(document: col.Document, models: list[Model], report: Report) -> None:
    """Put edits into the COL that the models came from."""
    old, document.models = document.models, []
    for model in models:
        (placement,) = model.placements
        if placement.was is None:
            document.models.append(new_collision(model, report))
            continue
        record = old[placement.was.id - 1]
        reshaped = placement.collision_edited or len(placement.shapes) != len(placement.old.shapes)
        if reshaped or placement.renamed:
            record = copy(record)  # A duplicate starts from the record as it was read.
        document.models.append(record)
        if placement.renamed:
            _rename(record, model)
        if reshaped:
            _write(record, placement, report, in_file=True)


def _rename(record: col.Model, model: Model) -> None:
    if (length := code_page.length(model.name)) >= col.NAME_BYTES:
        raise FormatError(
            f'the model name "{model.name}" has {length} letters; a COL holds '
            f"{col.NAME_BYTES - 1}. Shorten it",
            part=f'object "{model.placements[0].label}"',
        )
    record.name = model.name


def _write(record: col.Model, placement: Placement, report: Report, *, in_file: bool) -> None:
    def of_kind(kind: str) -> list[tuple[Shape, int | None]]:
        """Each with the index of the row that it was read from."""
        olds = [node for node in placement.old.shapes if node.kind == kind and in_file]
        index = {node: at for at, node in enumerate(olds)}
        shapes = (shape for shape in placement.shapes if shape.node.kind == kind)
        return [(shape, index.get(shape.was) if shape.was else None) for shape in shapes]

    with np.errstate(over="ignore", invalid="ignore"):
        record.boxes = _rows(record.boxes, of_kind("box"))
        record.spheres = _rows(record.spheres, of_kind("sphere"))
        _write_meshes(record, of_kind("mesh"))
        _write_bounds(record, placement, report, in_file=in_file)


def _rows(old: Any, shapes: list[tuple[Shape, int | None]]) -> Any:
    rows = np.zeros(len(shapes), old.dtype)
    for row, (shape, index) in zip(rows.reshape(-1, 1), shapes, strict=True):
        if index is not None:
            row[:] = old[index : index + 1]
        row["surface"], row["piece"] = _as_bytes(geometry.surface_of(shape), shape)
        if index is not None and not shape.reshaped:
            continue
        if shape.node.kind == "sphere":
            row["centre"], row["radius"] = geometry.sphere_of(shape)
        else:
            row["minimum"], row["maximum"] = geometry.box_of(shape)
    return rows


def _write_meshes(record: col.Model, shapes: list[tuple[Shape, int | None]]) -> None:
    """A model has one mesh, so its meshes are joined."""
    vertices, faces = [np.zeros((0, 3), np.float32)], [np.zeros(0, col.FACE)]
    count = 0
    for shape, index in shapes:
        mesh = shape.mesh
        if index is not None and mesh.in_file_order:
            rows = record.faces.copy()
        else:
            rows = np.zeros(len(mesh.triangles), col.FACE)
        rows["indices"] = geometry.faces_of(shape) + count
        for surface, members in geometry.faces_by_surface(shape).items():
            rows["surface"][members], rows["piece"][members] = _as_bytes(surface, shape)
        in_place = np.array_equal(shape.matrix, IDENTITY)
        placed = mesh.positions if in_place else geometry.vertices_of(shape)
        vertices.append(placed.astype(np.float32))
        faces.append(rows)
        count += len(placed)
    record.vertices, record.faces = np.concatenate(vertices), np.concatenate(faces)


def _write_bounds(
    record: col.Model, placement: Placement, report: Report, *, in_file: bool
) -> None:
    old, new = bounds_of([record])[0], geometry.grown_bounds(placement, report, in_file=in_file)
    if (new.box_centre, new.box_size) != (old.box_centre, old.box_size):
        low, high = new.corners
        noise = _NOISE * float(np.abs(new.corners).max())
        record.minimum = _kept(record.minimum, low, noise)
        record.maximum = _kept(record.maximum, high, noise)
    if new.sphere_centre != old.sphere_centre:
        record.centre = _kept(record.centre, np.array(new.sphere_centre), 0.0)
    if new.sphere_radius != old.sphere_radius:
        record.radius = new.sphere_radius


def _kept(old: tuple[float, ...], new: Floats, noise: float) -> tuple[float, float, float]:
    x, y, z = np.where(np.abs(new - old) <= noise, old, new).tolist()
    return x, y, z


def _as_bytes(surface: Surface, shape: Shape) -> Surface:
    if not all(0 <= number <= 255 for number in surface):
        cause = f"its surface is {surface.type} and its piece {surface.piece}; a COL holds 0 to 255"
        raise FormatError(f"{cause}. Choose another", part=f'object "{shape.label}"')
    return surface
