"""An IPL as a map, with the attributes and collision of the IDE and COL files beside it."""

from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any

from ...changes import Changes
from ...context import Context
from ...scene import Node, Scene
from ..codecs import ipl
from ..properties import ID
from .attributes import read_definition
from .col_shapes import bounds_of, shapes_of
from .companions import find_companions, records_by_name
from .compiling import Compiler
from .nodes import SceneBuilder
from .poses import matrices


def to_scene(document: ipl.Document, context: Context) -> Scene:
    instances = document.instances
    names = dict.fromkeys(instance.model.lower() for instance in instances)
    definitions = records_by_name(find_companions(".ide", set(names), context))
    records = records_by_name(find_companions(".col", set(names), context))
    builder = SceneBuilder(context.path.stem, len(instances))
    placed = {name: records[name] for name in names if name in records}
    models = list(placed.values())
    bounds = dict(zip(placed, bounds_of(models), strict=True))
    shapes = dict(zip(placed, shapes_of(models, builder), strict=True))

    @cache
    def model(name: str, id: int) -> tuple[dict[str, Any], list[Node]]:
        """A name with another id is another model, and so does not share its meshes."""
        properties = read_definition(definitions[name]) if name in definitions else {}
        properties[ID.key] = id
        if name not in placed:
            return properties, []
        own = [replace(shape, mesh=copy(shape.mesh)) for shape in shapes[name]]
        return properties | bounds[name].properties, own

    for index, (instance, world) in enumerate(zip(instances, matrices(instances), strict=True)):
        properties, own = model(instance.model.lower(), instance.id)
        builder.add_component(index, instance.model, properties, own, world)
    return builder.scene


def apply(changes: Changes, document: ipl.Document | None, context: Context) -> Any:
    return Compiler(changes, document, context).write(".ipl")
