"""An A3D as a tree of empties with their collision."""

from collections.abc import Hashable

import numpy as np

from ...changes import Changes
from ...context import Context
from ...scene import Floats, Mesh, Node, Scene
from ...scene.transforms import inverse
from ..bounds import Bounds
from ..codecs import a3d
from ..shapes import Surface
from .compiling.a3d import write_components
from .compiling.compiler import Compiler
from .reading import city
from .reading.nodes import SceneBuilder, box_corners, shifted, sphere
from .rows.attributes import OBJECT_ROWS, SHAPE_ROWS, read_rows
from .rows.names import without_suffix
from .rows.poses import matrices


def to_scene(document: a3d.Document, context: Context) -> Scene:
    components = document.values()
    parents = a3d.resolve_parents(components)
    builder = SceneBuilder(context.path.stem, len(components))
    places = _in_parents(matrices(components), parents)
    meshes: dict[Hashable, Mesh] = {}
    for component, parent, place in zip(components, parents, places, strict=True):
        name = component.name
        shapes = [
            _shape(builder, shape, (name.lower(), at), meshes)
            for at, shape in enumerate(component.shapes)
        ]
        properties = read_rows(component.attributes, OBJECT_ROWS)
        properties |= Bounds.stated_by(component).properties
        node = builder.add_component(name, properties, shapes, place)
        if parent is not None:
            node.parent = parent + 1
    if city.shows_city(context):
        city.add_models(builder, [without_suffix(each.name) for each in components], context)
    return builder.scene


def _in_parents(worlds: Floats, parents: list[int | None]) -> list[Floats]:
    with np.errstate(all="ignore"):
        undo = {parent: inverse(worlds[parent]) for parent in set(parents) if parent is not None}
        pairs = zip(worlds, parents, strict=True)
        return [world if parent is None else undo[parent] @ world for world, parent in pairs]


def _shape(
    builder: SceneBuilder, shape: a3d.ShapeValues, place: Hashable, meshes: dict[Hashable, Mesh]
) -> Node:
    """Equal shapes at the same `place` in repeats of a model share their mesh."""
    surface, matrix = Surface.of(read_rows(shape.attributes, SHAPE_ROWS)), shifted(shape.position)
    if shape.kind is a3d.ColSphere:
        return sphere(shape.name, matrix, shape.radius, surface)
    is_box = shape.kind is a3d.ColBox
    key = place, surface, is_box, shape.size, shape.vertices.tobytes(), shape.faces.tobytes()
    if key not in meshes and is_box:
        meshes[key] = builder.box(box_corners(shape.size), surface)
    elif key not in meshes:
        meshes[key] = builder.mesh(shape.vertices, shape.faces, [surface])
    return Node(0, shape.name, "box" if is_box else "mesh", matrix=matrix, mesh=meshes[key])


def apply(changes: Changes, document: a3d.Document | None, context: Context) -> a3d.Document:
    compiler = Compiler(changes, document, context, ".a3d")
    compiler.write_others()
    return write_components(compiler.district, document)
