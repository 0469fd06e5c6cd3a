"""Collision shapes and their bounds. All the models of a file are tested at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...game import rules
from ...game.rules import Findings, Part
from ...scene import Floats, Ints
from ..codecs.col import joined

LAST_SURFACE = 32
MANY_VERTICES = 1 << 16
"""A COL has 32 bits for an index, but its later versions 16. The game's limit is not documented."""
BOUNDS_TOLERANCE = 0.02
"""In metres."""
UPSIDE_DOWN_SHARE = 0.9
"""How much of a mesh's area must face down for it to count as upturned ground."""


class Shapes(NamedTuple):
    """Rows of all models, each with the index of its model."""

    rows: Floats
    owners: Ints

    @classmethod
    def of(cls, tables: Sequence[Floats], like: Floats) -> "Shapes":
        """One table a model, all with the type and the columns of `like`."""
        owners = np.repeat(np.arange(len(tables)), np.fromiter(map(len, tables), np.intp))
        return cls(joined(tables, like.dtype).reshape(-1, *like.shape[1:]), owners)


class Collision(NamedTuple):
    parts: Sequence[Part]
    bounds: Floats
    """For each model: radius, centre, minimum and maximum."""
    spheres: Shapes
    """Radius and centre."""
    boxes: Shapes
    """Minimum and maximum."""
    vertices: Shapes
    faces: Shapes
    """Indices into the model's own vertices."""


def unknown_surface(part: Part, surface: int) -> Findings:
    if surface > LAST_SURFACE:
        message = f"the game has no surface type {surface}"
        yield part.warning(message, f"Choose one from 0 to {LAST_SURFACE}")


def check(collision: Collision) -> Findings:
    def parts_where(owners: Ints, wrong: Floats) -> Iterator[Part]:
        rows = np.nonzero(wrong)[0]
        return (collision.parts[index] for index in sorted(set(owners[rows].tolist())))

    _, bounds, spheres, boxes, vertices, _ = collision
    models = np.arange(len(bounds))
    tables = {"bounds": Shapes(bounds, models), "spheres": spheres, "boxes": boxes}
    for what, table in (tables | {"vertices": vertices}).items():
        for part in parts_where(table.owners, ~np.isfinite(table.rows)):
            yield rules.not_a_number(part, what)
    for part in parts_where(spheres.owners, spheres.rows[:, 0] < 0):
        yield part.error("a collision sphere has a negative radius", "Make it positive")
    for part in parts_where(boxes.owners, boxes.rows[:, :3] > boxes.rows[:, 3:]):
        yield part.error("a collision box has a negative size", "Swap its corners")
    for part in parts_where(models, (bounds[:, 4:7] > bounds[:, 7:]) | (bounds[:, :1] < 0)):
        yield part.warning("its bounds have a negative size", "Fit the bounds")
    counts = np.bincount(vertices.owners)
    for index in np.flatnonzero(counts > MANY_VERTICES):
        message = f"it has {counts[index]:,} vertices; the game may not load over {MANY_VERTICES:,}"
        yield collision.parts[index].warning(message, "Simplify or split it")
    reach = _reach_past_bounds(collision)
    for index in np.flatnonzero(reach > BOUNDS_TOLERANCE):
        message = f"a shape reaches {reach[index]:.3g} m past its bounds, where nothing collides"
        yield collision.parts[index].warning(message, "Fit the bounds")
    for part in parts_where(models, _is_upside_down(collision)):
        message = "nearly all of its collision mesh faces down, so things fall through from above"
        yield part.warning(message, "Flip the faces, unless it is a ceiling")


def _reach_past_bounds(collision: Collision) -> Floats:
    """How far the furthest shape leaves the model's box, or a vertex or sphere its sphere."""
    _, bounds, spheres, boxes, vertices, _ = collision
    reach = np.zeros(len(bounds))
    for points, radii, owners, is_round in (
        (vertices.rows, 0.0, vertices.owners, True),
        (spheres.rows[:, 1:], spheres.rows[:, 0], spheres.owners, True),
        (boxes.rows.reshape(-1, 3), 0.0, np.repeat(boxes.owners, 2), False),
    ):
        if len(points):
            own = bounds.take(owners, axis=0)
            past = np.maximum(own[:, 4:7] - points, points - own[:, 7:]).max(axis=1)
            if is_round:
                past = np.maximum(past, np.linalg.norm(points - own[:, 1:4], axis=1) - own[:, 0])
            outside = np.flatnonzero((past := past + radii) > BOUNDS_TOLERANCE)
            np.maximum.at(reach, owners[outside], past[outside])
    return reach


def _is_upside_down(collision: Collision) -> Floats:
    vertices, faces, count = collision.vertices, collision.faces, len(collision.parts)
    firsts = np.searchsorted(vertices.owners, np.arange(count))
    a, b, c = vertices.rows.take(faces.rows.T + firsts[faces.owners], axis=0)
    # Faces are clockwise, so this product points out of their backs.
    backs = np.cross(b - a, c - a)
    area = np.bincount(faces.owners, np.linalg.norm(backs, axis=1), count)
    return np.bincount(faces.owners, backs[:, 2], count) > UPSIDE_DOWN_SHARE * area
