"""A WEAR table in a file of its own."""

from ...changes import Changes
from ...context import Context
from ...scene import Scene
from ..codecs import wear
from .table import edited_table, table_scene


def to_scene(document: wear.Document, context: Context) -> Scene:
    return table_scene(document, context.path.name, context)


def apply(changes: Changes, document: wear.Document | None, context: Context) -> wear.Document:
    return edited_table(changes, context)
