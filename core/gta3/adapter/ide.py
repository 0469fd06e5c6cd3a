"""An IDE as an empty for each definition."""

from typing import Any

from ...changes import Changes
from ...context import Context
from ...scene import Scene
from ..codecs import ide
from .attributes import read_definition
from .compiling import Compiler
from .nodes import SceneBuilder


def to_scene(document: ide.Document, context: Context) -> Scene:
    definitions = document.definitions
    builder = SceneBuilder(context.path.stem, len(definitions))
    for index, definition in enumerate(definitions):
        builder.add_component(index, definition.model, read_definition(definition))
    return builder.scene


def apply(changes: Changes, document: ide.Document | None, context: Context) -> Any:
    return Compiler(changes, document, context).write(".ide")
