"""An IPL as a map, with the attributes and collision of the IDE and COL files beside it."""

from functools import cache
from typing import Any

from ...changes import Changes
from ...context import Context
from ...scene import Node, Scene
from ..codecs import ipl
from ..properties import ID
from .compiling.compiler import Compiler
from .reading.col import bounds_of, shapes_of
from .reading.companions import find_companions, records_by_name
from .reading.nodes import SceneBuilder
from .rows.attributes import read_definition
from .rows.poses import matrices


def to_scene(document: ipl.Document, context: Context) -> Scene:
    instances = document.instances
    names = {instance.model.lower() for instance in instances}
    definitions = records_by_name(find_companions(".ide", names, context))
    records = records_by_name(find_companions(".col", names, context))
    builder = SceneBuilder(context.path.stem, len(instances))

    @cache
    def model(name: str, id: int) -> tuple[dict[str, Any], list[Node]]:
        """A name with another id is another model, and so does not share its meshes."""
        properties = read_definition(definitions[name]) if name in definitions else {}
        properties[ID.key] = id
        if name not in records:
            return properties, []
        (bounds,), (shapes,) = bounds_of([records[name]]), shapes_of([records[name]], builder)
        return properties | bounds.properties, shapes

    for index, (instance, world) in enumerate(zip(instances, matrices(instances), strict=True)):
        properties, own = model(instance.model.lower(), instance.id)
        builder.add_component(index, instance.model, properties, own, world)
    return builder.scene


def apply(changes: Changes, document: ipl.Document | None, context: Context) -> Any:
    return Compiler(changes, document, context).write(".ipl")
