"""Components: their tree, and whether they can become an IDE, an IPL and a COL."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...context import Context
from ...rules import Findings, Part
from ...text import shown
from ..adapter.names import SUFFIX, without_suffix
from ..bounds import Bounds
from ..codecs import a3d
from ..codecs.a3d.parts import NULL, OBJECT_ATTRIBUTES, ROOT, SHAPE_ATTRIBUTES
from . import collision, objects
from .collision import Collision, Shapes

_LARGEST_BYTE = 255
_BOUNDLESS = (1e30, 0, 0, 0, *[-1e30] * 3, *[1e30] * 3)
"""For a component without bounds, as compiling fits them."""


def check(document: a3d.Document, context: Context) -> Findings:
    components = document.components
    parts = [Part(f"component {n}", each.name) for n, each in enumerate(components, 1)]
    names = {part.name.lower() for part in parts}
    models: dict[str, tuple[Part, a3d.Component, dict[str, Any]]] = {}
    for part, component in zip(parts, components, strict=True):
        yield from _links(part, component, names)
        yield from objects.placement(part, component.quaternion, component.scale)
        settings = _attributes(component, OBJECT_ATTRIBUTES)
        first, _, shared = models.setdefault(part.name.lower(), (part, component, settings))
        if first is part:
            yield from _model(part, settings)
        elif settings != shared:
            message = f"its attributes differ from those of {first.noun}, but a model has one set"
            yield part.warning(message, "Make them the same, or rename it")
    for part, component in zip(parts, components, strict=True):
        for shape in component.shapes:
            yield from _surface(part, shape)
    yield from collision.check(_collision(parts, components))


def _attributes(owner: a3d.Component | a3d.Shape, defaults: Any) -> dict[str, Any]:
    """The known ones by their usual spelling, where they have the right type."""
    own = {name.lower(): value for name, value in owner.attributes.to_dict().items()}
    values = ((name, own.get(name.lower(), usual), usual) for name, usual in defaults.items())
    return {
        name: value if isinstance(value, str) == isinstance(usual, str) else usual
        for name, value, usual in values
    }


def _links(part: Part, component: a3d.Component, names: set[str]) -> Findings:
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


def _surface(part: Part, shape: a3d.Shape) -> Findings:
    values = _attributes(shape, SHAPE_ATTRIBUTES)
    if all(0 <= value <= _LARGEST_BYTE for value in values.values()):
        yield from collision.unknown_surface(part, values["Surface Type"])
    else:
        message = f"the surface or piece of {shown(shape.name)} does not fit in a COL"
        yield part.error(message, f"Use a number from 0 to {_LARGEST_BYTE}")


def _collision(parts: Sequence[Part], components: Sequence[a3d.Component]) -> Collision:
    bounds, spheres, boxes, vertices, faces = [], [], [], [], []
    no_points, no_faces = np.empty((0, 3)), np.empty((0, 3), np.int64)
    for each in components:
        own = Bounds.stated_by(each)
        box = _corners(own.box_centre, own.box_size)
        bounds.append(_BOUNDLESS if own.is_unset else (own.sphere_radius, *own.sphere_centre, *box))
        spheres.append(np.array([(one.radius, *one.position) for one in each.spheres], float))
        boxes.append(np.array([_corners(one.position, one.size) for one in each.boxes], float))
        points, triangles, count = [no_points], [no_faces], 0
        for mesh in each.meshes:
            triangles.append(mesh.faces + count)
            points.append(mesh.vertices + mesh.position)
            count += len(points[-1])
        vertices.append(np.concatenate(points))
        faces.append(np.concatenate(triangles))
    return Collision(
        parts,
        np.array(bounds, float).reshape(-1, 10),
        Shapes.of(spheres, np.empty((0, 4))),
        Shapes.of(boxes, np.empty((0, 6))),
        Shapes.of(vertices, no_points),
        Shapes.of(faces, no_faces),
    )


def _corners(centre: Sequence[float], size: Sequence[float]) -> list[float]:
    return [at + half * side for half in (-0.5, 0.5) for at, side in zip(centre, size, strict=True)]
