"""An MDL as an armature with its meshes."""

from ...changes import Changes
from ...context import Context
from ...scene import Scene
from ..codecs.mdl import Document
from .compiled import model as compiled_model
from .compiled.edits import imported


def to_scene(document: Document, context: Context) -> Scene:
    return compiled_model.to_scene(document.hierarchy, document.meshes, context)


def apply(changes: Changes, document: Document | None, context: Context) -> Document:
    document = imported(document, "MDL")
    hierarchy, meshes = document.hierarchy, document.meshes
    reshaped = compiled_model.apply_meshes(changes, hierarchy, meshes, context.report)
    compiled_model.apply_bones(changes, hierarchy, meshes)
    if reshaped or compiled_model.moved_bones(changes):
        compiled_model.refit(hierarchy, meshes)
    return document
