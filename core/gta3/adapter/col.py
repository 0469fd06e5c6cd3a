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
    models = document.models
    builder = SceneBuilder(context.path.stem, len(models))
    rows = zip(models, bounds_of(models), shapes_of(models, builder), strict=True)
    for model, bounds, shapes in rows:
        builder.add_component(model.name, bounds.properties, shapes)
    return builder.scene


def apply(changes: Changes, document: col.Document | None, context: Context) -> Any:
    return Compiler(changes, document, context, ".col").write()
