"""A COL as an empty for each model, with its shapes."""

from typing import Any

from ...changes import Changes
from ...context import Context
from ...scene import Scene
from ..codecs import col
from .compiling.compiler import Compiler
from .reading.col import bounds_of, shapes_of
from .reading.nodes import SceneBuilder


def to_scene(document: col.Document, context: Context) -> Scene:
    builder = SceneBuilder(context.path.stem, len(document.models))
    for index, model in enumerate(document.models):
        shapes = shapes_of(model, builder)
        builder.add_component(index, model.name, bounds_of(model).properties, shapes)
    return builder.scene


def apply(changes: Changes, document: col.Document | None, context: Context) -> Any:
    return Compiler(changes, document, context).write(".col")
