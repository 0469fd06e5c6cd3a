"""An IPL as a map, with what the IDE, COL and DFF files say of its models."""

from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any

from ...changes import Changes
from ...context import Context
from ...scene import Node, Scene
from ..codecs import ipl
from ..properties import ID
from .compiling.compiler import Compiler
from .reading import city
from .reading.col import bounds_of, shapes_of
from .reading.companions import find_companions, records_by_name
from .reading.nodes import SceneBuilder
from .rows.attributes import read_definition
from .rows.poses import matrices


def to_scene(document: ipl.Document, context: Context) -> Scene:
    instances = document.instances
    names = dict.fromkeys(instance.model.lower() for instance in instances)
    lists = find_companions(".ide", set(names), context)
    definitions = records_by_name(lists)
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

    for instance, world in zip(instances, matrices(instances), strict=True):
        properties, own = model(instance.model.lower(), instance.id)
        builder.add_component(instance.model, properties, own, world)
    if city.shows_city(context):
        city.add_lights(builder, lists)
        city.add_zones(builder, document)
        city.add_models(builder, [instance.model for instance in instances], context)
    return builder.scene


def apply(changes: Changes, document: ipl.Document | None, context: Context) -> Any:
    return Compiler(changes, document, context, ".ipl").write()
