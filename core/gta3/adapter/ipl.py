"""An IPL as a map, with the attributes and collision of the IDE and COL files beside it."""

from functools import cache
from typing import Any

from ...changes import Changes
from ...context import Context
from ...scene import Node, Scene
from ..codecs import ipl
from ..properties import ID
from .attributes import read_definition
from .companions import find_companions, records_by_name
from .compiling import Compiler
from .poses import Pose, matrices
from .showing import SceneBuilder, bounds_of


def to_scene(document: ipl.Document, context: Context) -> Scene:
    instances = document.instances
    names = {instance.model.lower() for instance in instances}
    definitions = records_by_name(find_companions(".ide", names, context))
    collisions = records_by_name(find_companions(".col", names, context))
    builder = SceneBuilder(context.path.stem, len(instances))

    @cache
    def model(name: str, id: int) -> tuple[dict[str, Any], list[Node]]:
        properties = read_definition(definitions[name]) if name in definitions else {}
        properties[ID.key] = id
        if name not in collisions:
            return properties, []
        collision = collisions[name]
        return properties | bounds_of(collision).properties, builder.collision(collision)

    worlds = matrices([Pose.of(instance) for instance in instances])
    for index, instance in enumerate(instances):
        properties, shapes = model(instance.model.lower(), instance.id)
        builder.add_component(index, instance.model, properties, shapes).matrix = worlds[index]
    return builder.scene


def apply(changes: Changes, document: ipl.Document | None, context: Context) -> Any:
    return Compiler(changes, document, context).write(".ipl")
