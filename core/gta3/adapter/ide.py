"""An IDE as an empty for each definition."""

from typing import Any

from ...changes import Changes
from ...context import Context
from ...scene import Scene
from ..codecs import ide
from .compiling.compiler import Compiler
from .reading import city
from .reading.nodes import SceneBuilder
from .rows.attributes import read_definition


def to_scene(document: ide.Document, context: Context) -> Scene:
    definitions = document.definitions
    builder = SceneBuilder(context.path.stem, len(definitions))
    for definition in definitions:
        builder.add_component(definition.model, read_definition(definition))
    if city.shows_city(context):
        city.add_lights(builder, [document])
    return builder.scene


def apply(changes: Changes, document: ide.Document | None, context: Context) -> Any:
    return Compiler(changes, document, context, ".ide").write()
