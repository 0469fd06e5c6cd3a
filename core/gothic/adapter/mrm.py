"""An MRM as one mesh."""

from ...changes import Changes
from ...context import Context
from ...scene import Node, Scene
from ..codecs.mrm import Document
from .compiled.edits import check_same_parts, compiled_from_3ds, imported
from .compiled.materials import MaterialList
from .compiled.mesh import apply_mesh, refuse_shape_keys, to_mesh

_MESH = 1


def to_scene(document: Document, context: Context) -> Scene:
    scene = Scene(context.path.stem)
    scene.add(Node(_MESH, scene.name, "mesh", mesh=to_mesh(document.mesh, MaterialList(scene))))
    return scene


@compiled_from_3ds()
def apply(changes: Changes, document: Document | None, context: Context) -> Document:
    document = imported(document, "MRM")
    check_same_parts(changes, context.report)
    refuse_shape_keys(apply_mesh(document.mesh, changes, _MESH, context.report))
    return document
