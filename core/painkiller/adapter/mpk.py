"""MPK levels."""

from dataclasses import replace

from ...changes import Changes
from ...context import Context
from ...errors import FormatError
from ...scene import Scene
from ..codecs import mpk
from ..installation import LAYOUT
from .levels.meshes import MeshWriter
from .levels.parts import parts
from .levels.reading import level_scene


def to_scene(document: mpk.Document, context: Context) -> Scene:
    return level_scene(document.meshes, context)


def apply(changes: Changes, document: mpk.Document | None, context: Context) -> mpk.Document:
    stored = document.meshes if document else []
    writer = MeshWriter(mpk.Mesh, changes, stored, context.report)
    meshes = []
    for part in parts(changes, stored, writer.names, context.report):
        for number, mesh in enumerate(writer.records(part)):
            is_added = number or part.id < 0 or part.old is None
            meshes.append(replace(mesh, trailing=b"", rank=len(stored)) if is_added else mesh)
    if not meshes and (stored or document is None):
        raise FormatError("there is no mesh with faces to export")
    if meshes != stored:
        _report_collision_cache(context)
    return replace(document or mpk.Document(), meshes=meshes)


def _report_collision_cache(context: Context) -> None:
    cache = f"MOPPCode/{context.path.name}"
    message = f"Delete Data/Maps/{cache}, or the game goes on colliding with the level as it was"
    is_there = LAYOUT.files(context).beside(cache)
    (context.report.warn if is_there else context.report.note)(message)
