"""An MDM as meshes, on the armature of its hierarchy if that can be found."""

from ...changes import Changes
from ...context import Context
from ...scene import Scene
from ..codecs.mdm import Document
from .compiled import model as compiled_model
from .compiled.edits import NeedsSourceError, changes_nodes, imported, quoted
from .compiled.hierarchy import hierarchy_of


def to_scene(document: Document, context: Context) -> Scene:
    hierarchy = hierarchy_of(document, context)
    if hierarchy is None:
        wanted = f"{context.path.stem}.MDH"
        if document.skins:
            wanted = f"the MDH with the checksum {document.checksum:#010x}"
        context.report.warn(
            f"{context.path.name}: its hierarchy was not found, so the meshes are shown at their "
            f"stored positions, without bones. Put {wanted} beside it"
        )
    return compiled_model.to_scene(hierarchy, document, context)


def apply(changes: Changes, document: Document | None, context: Context) -> Document:
    document = imported(document, "MDM")
    hierarchy = hierarchy_of(document, context) if changes_nodes(changes) else None
    compiled_model.apply_meshes(changes, hierarchy, document, context.report)
    for bone in compiled_model.moved_bones(changes):
        raise NeedsSourceError(
            f"{quoted(bone)} was moved, so the hierarchy would have to change too"
        )
    return document
