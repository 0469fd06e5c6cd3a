"""An edited Scene into a NIF. Only the nodes that an edit touches are visited."""

from dataclasses import replace

from ...changes import Changes
from ...changes.timeline import edited_timeline
from ...context import Context
from ...scene import Animation, Floats, Mesh, Node, Scene
from ...scene.transforms import inverse
from ..codecs import nif
from .children import link_children, put_morphs_first
from .controllers import TrackWriter
from .editor import Editor
from .hierarchy import Hierarchy, is_skinned
from .materials import MaterialWriter
from .nodes import write_properties
from .restructuring import Conformer
from .shapes import ShapeWriter
from .text_keys import ModelTextKeys
from .tree import (
    Look,
    is_close,
    look_of,
    matrix_of,
    set_matrix,
)

_ROOT_THAT_STAYS = "bip01"
"""The one name under which a root keeps its own transform in the game."""


def old_timeline(scene: Scene) -> Animation | None:
    return next((each for each in scene.animations.values() if each.timeline), None)


def write_model(changes: Changes, document: nif.Document, context: Context) -> None:
    before, after = changes.before, changes.after
    timeline = edited_timeline(changes, context.report)
    edited = (
        after.nodes != before.nodes
        or after.materials != before.materials
        or timeline is not old_timeline(before)
    )
    if edited or not document.blocks:
        conformer = Conformer(changes, timeline, context.report)
        changes, tracks = conformer.conform(context.path.stem)
        _write(Editor(document, context), changes, timeline and replace(timeline, tracks=tracks))


def _write(editor: Editor, changes: Changes, timeline: Animation | None) -> None:
    old = old_timeline(changes.before)
    markers = timeline.markers if timeline else []
    model = Hierarchy(editor, changes, TrackWriter(editor, old, timeline))
    text_keys = ModelTextKeys(editor, [place.block for place in model.tree.values()])
    text_keys.edit(old.markers if old else [], markers)
    model.assign_blocks()
    for id in model.order:
        if id in model.touched:
            _write_node(model, model.nodes[id])
        model.new_worlds[id] = model.new_worlds[model.parents[id]] @ matrix_of(model.block(id))
    _write_shapes(model)
    link_children(model)
    put_morphs_first(model, markers)
    text_keys.rehouse([model.block(id) for id in model.order])
    editor.finish()


def _write_node(model: Hierarchy, node: Node) -> None:
    was, number = model.was(node), model.numbers[node.id]
    if was and was.mesh and not node.mesh:
        block = model.editor.convert(number, nif.NiNode)
        model.editor.remove(block, "controller", nif.NiGeomMorpherController)
    if not was or node.name != was.name:
        model.block(node.id).name = model.editor.text(node.name)
    if (matrix := _local_matrix(model, node, was)) is not None:
        set_matrix(model.block(node.id), matrix)
        is_root = was and not model.parents[node.id] and not model.tree[was.id].parent
        if is_root and node.name.lower() != _ROOT_THAT_STAYS:
            model.editor.report.warn(
                f'"{node.label}" is the root, whose place and rotation the game sets itmodel. '
                "Move its children instead",
                node.name,
            )
    write_properties(model.editor, number, node, was.properties if was else {})
    model.tracks.write_node(number, was.id if was else 0, node.id, node.label or node.name)


def _local_matrix(model: Hierarchy, node: Node, was: Node | None) -> Floats | None:
    """None if the block's own still holds."""
    new = node.matrix if node.pose is None else node.pose
    if was is None:
        return new
    parent = model.parents[node.id]
    old = was.matrix if was.pose is None else was.pose
    if is_skinned(was) and not is_skinned(node):
        return inverse(model.new_worlds[parent]) @ model.new_rest[node.id]
    if parent == model.tree[was.id].parent and is_close(new, old, 1e-9):
        return None
    if not is_skinned(was):
        return new
    move = model.new_rest[node.id] @ inverse(model.old_rest[was.id])
    return inverse(model.new_worlds[parent]) @ move @ model.old_worlds[was.id]


def _write_shapes(model: Hierarchy) -> None:
    materials = MaterialWriter(model.editor, model.changes, model.tree)
    written: dict[tuple[Mesh, int], int] = {}
    looks: dict[int, Look] = {0: {}}
    for id in model.touched:
        node, inherited = model.nodes[id], looks[model.parents[id]]
        if node.mesh:
            materials.dress(model.block(id), next(iter(node.mesh.materials), 0), inherited)
            ShapeWriter(model, node, node.mesh, written).write()
        looks[id] = look_of(model.editor.document, model.block(id), inherited)
