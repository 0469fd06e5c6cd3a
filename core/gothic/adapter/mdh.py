"""An MDH as an armature."""

from ...changes import Changes
from ...context import Context
from ...scene import Scene
from ..codecs import mdm
from ..codecs.mdh import Document
from .compiled import model as compiled_model
from .compiled.edits import imported


def to_scene(document: Document, context: Context) -> Scene:
    return compiled_model.to_scene(document, mdm.Document(), context)


def apply(changes: Changes, document: Document | None, context: Context) -> Document:
    document, no_meshes = imported(document, "MDH"), mdm.Document()
    compiled_model.apply_meshes(changes, document, no_meshes, context.report)
    compiled_model.apply_bones(changes, document, no_meshes)
    return document
