"""Components: their tree, and whether they can become an IDE, an IPL and a COL."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...context import Context
from ...game.rules import Findings, Part
from ...scene import Floats, Ints
from ...text import shown
from ..adapter.rows.names import SUFFIX, without_suffix
from ..bounds import Bounds
from ..codecs import a3d
from ..codecs.a3d.parts import NULL, OBJECT_ATTRIBUTES, ROOT, SHAPE_ATTRIBUTES
from . import collision, objects
from .collision import Collision, Shapes

_LARGEST_BYTE = 255
_BOUNDLESS = (1e30, 0, 0, 0, *[-1e30] * 3, *[1e30] * 3)
"""For a component without bounds, as compiling fits them."""


def check(document: a3d.Document, context: Context) -> Findings:
    components = document.values()
    parts = [Part(f"component {n}", each.name) for n, each in enumerate(components, 1)]
    names = {part.name.lower() for part in parts}
    models: dict[str, tuple[Part, Mapping[str, Any]]] = {}
    for part, component in zip(parts, components, strict=True):
        yield from _links(part, component, names)
        yield from objects.placement(part, component.quaternion, component.scale)
        own = component.attributes
        first, shared = models.setdefault(part.name.lower(), (part, own))
        if first is part:
            yield from _model(part, _settings(own))
        elif own != shared and _settings(own) != _settings(shared):
            message = f"its attributes differ from those of {first.noun}, but a model has one set"
            yield part.warning(message, "Make them the same, or rename it")
    for part, component in zip(parts, components, strict=True):
        for shape in component.shapes:
            yield from _surface(part, shape)
    yield from collision.check(_collision(parts, components))


def _settings(
    own: Mapping[str, Any], defaults: Mapping[str, Any] = OBJECT_ATTRIBUTES
) -> dict[str, Any]:
    """The known attributes by their usual spelling, where they have the right type."""
    settings = {}
    for name, usual in defaults.items():
        value = own.get(name.lower(), usual)
        settings[name] = value if isinstance(value, str) == isinstance(usual, str) else usual
    return settings


def _links(part: Part, component: a3d.ComponentValues, names: set[str]) -> Findings:
    parent = component.parent
    if parent.upper() != ROOT and parent.lower() not in names:
        yield part.error(f"its Parent {shown(parent)} is not in the file", f"Name one, or {ROOT}")
    for key, name in (("Child", component.child), ("Sibling", component.sibling)):
        if name.upper() != NULL and name.lower() not in names:
            yield part.warning(
                f"its {key} {shown(name)} is not in the file", f"Name one, or {NULL}"
            )


def _model(part: Part, settings: dict[str, Any]) -> Findings:
    name = without_suffix(part.name)
    if name == part.name:
        yield part.note(f'its name does not end in "{SUFFIX}" as usual', "Add that ending")
    yield from objects.model_name(part, name)
    yield from objects.column(part, "TXD", settings["TXD"])
    hours = (settings["Time on"], settings["Time off"]) if settings["Is time object"] else None
    yield from objects.visibility(part, [settings["LOD distance"]], hours)


def _surface(part: Part, shape: a3d.ShapeValues) -> Findings:
    values = _settings(shape.attributes, SHAPE_ATTRIBUTES)
    if all(0 <= value <= _LARGEST_BYTE for value in values.values()):
        yield from collision.unknown_surface(part, values["Surface Type"])
    else:
        message = f"the surface or piece of {shown(shape.name)} does not fit in a COL"
        yield part.error(message, f"Use a number from 0 to {_LARGEST_BYTE}")


def _collision(parts: Sequence[Part], components: Sequence[a3d.ComponentValues]) -> Collision:
    def of_kind(kind: type) -> tuple[list[a3d.ShapeValues], Ints]:
        """With the index of each one's component."""
        own = [[shape for shape in each.shapes if shape.kind is kind] for each in components]
        owners = np.repeat(np.arange(len(own)), np.fromiter(map(len, own), np.intp))
        return list(chain.from_iterable(own)), owners

    spheres, sphere_owners = of_kind(a3d.ColSphere)
    boxes, box_owners = of_kind(a3d.ColBox)
    return Collision(
        parts,
        _table([_bounds(Bounds.stated_by(each)) for each in components], 10),
        Shapes(_table([(each.radius, *each.position) for each in spheres], 4), sphere_owners),
        Shapes(_table([_corners(each.position, each.size) for each in boxes], 6), box_owners),
        *_joined(*of_kind(a3d.ColMesh)),
    )


def _joined(meshes: list[a3d.ShapeValues], owners: Ints) -> tuple[Shapes, Shapes]:
    """Vertices and faces, as if each component had one mesh."""
    vertices = Shapes.of([mesh.vertices for mesh in meshes], np.empty((0, 3)))
    faces = Shapes.of([mesh.faces for mesh in meshes], np.empty((0, 3), np.int64))
    shifts = _table([mesh.position for mesh in meshes], 3).take(vertices.owners, axis=0)
    firsts = np.searchsorted(vertices.owners, np.arange(len(meshes)))
    earlier = firsts - firsts[np.searchsorted(owners, owners)]
    return (
        Shapes(vertices.rows + shifts, owners[vertices.owners]),
        Shapes(faces.rows + earlier[faces.owners, None], owners[faces.owners]),
    )


def _table(rows: Sequence[Sequence[float]], columns: int) -> Floats:
    return np.array(rows, float).reshape(-1, columns)


def _bounds(own: Bounds) -> tuple[float, ...]:
    if own.is_unset:
        return _BOUNDLESS
    return own.sphere_radius, *own.sphere_centre, *_corners(own.box_centre, own.box_size)


def _corners(centre: Sequence[float], size: Sequence[float]) -> list[float]:
    return [at + half * side for half in (-0.5, 0.5) for at, side in zip(centre, size, strict=True)]
