"""An A3D as a tree of empties with their collision."""

from collections.abc import Hashable

import numpy as np

from ...changes import Changes
from ...context import Context
from ...scene import Mesh, Node, Scene
from ...scene.transforms import inverse
from ..bounds import Bounds
from ..codecs import a3d
from ..shapes import Surface
from .attributes import OBJECT_ROWS, SHAPE_ROWS, read_rows
from .compiling import Compiler
from .components import write_components
from .poses import Pose, matrices
from .showing import SceneBuilder, shifted, sphere


def to_scene(document: a3d.Document, context: Context) -> Scene:
    components = document.components
    builder = SceneBuilder(context.path.stem, len(components))
    worlds = matrices([Pose.of(component) for component in components])
    meshes: dict[Hashable, Mesh] = {}
    for index, (component, parent) in enumerate(zip(components, document.parents(), strict=True)):
        name = component.name
        bounds = Bounds.stated_by(component)
        shapes = [
            _shape(builder, shape, (name.lower(), at), meshes)
            for at, shape in enumerate(component.shapes)
        ]
        properties = read_rows(component, OBJECT_ROWS) | bounds.properties
        node = builder.add_component(index, name, properties, shapes)
        node.matrix = worlds[index]
        if parent is not None:
            with np.errstate(all="ignore"):
                node.parent, node.matrix = parent + 1, inverse(worlds[parent]) @ worlds[index]
    return builder.scene


def _shape(
    builder: SceneBuilder, shape: a3d.Shape, place: Hashable, meshes: dict[Hashable, Mesh]
) -> Node:
    """Equal shapes at the same `place` in repeats of a model share their mesh."""
    surface = Surface.of(read_rows(shape, SHAPE_ROWS))
    if isinstance(shape, a3d.ColSphere):
        return sphere(shape.name, shape.position, shape.radius, surface)
    node = Node(0, shape.name, "mesh", matrix=shifted(shape.position))
    if isinstance(shape, a3d.ColBox):
        node.kind = "box"
        size = shape.size
        node.mesh = meshes.setdefault((place, surface, size), builder.box(size, surface))
    elif isinstance(shape, a3d.ColMesh):
        vertices, faces = shape.vertices, shape.faces
        key = place, surface, vertices.tobytes(), faces.tobytes()
        node.mesh = meshes.setdefault(key, builder.mesh(vertices, faces, [surface]))
    return node


def apply(changes: Changes, document: a3d.Document | None, context: Context) -> a3d.Document:
    compiler = Compiler(changes, document, context)
    compiler.write_beside_a3d()
    return write_components(compiler.district, document)
