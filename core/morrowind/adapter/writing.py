"""An edited Scene into a NIF. Only the nodes that an edit touches are visited."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ...changes import Changes
from ...changes.timeline import edited_timeline
from ...context import Context
from ...report import Report
from ...scene import Animation, Curve, Floats, Marker, Mesh, Node, Scene
from ...scene.transforms import inverse
from ...scene.tree import parents_first
from ..codecs import nif
from .animation.controllers import TrackWriter, timeline_of
from .animation.text_keys import ModelTextKeys
from .blocks.donors import donors_of, foreign_ids, graft
from .blocks.editor import Editor
from .blocks.tree import Look, Tree, is_close, look_of, matrix_of, read_tree, set_matrix
from .materials.environment import needs_a_parent
from .materials.keys import MaterialKeyWriter
from .materials.properties import MaterialWriter, mark_rekeyed, with_new_flip_books
from .nodes.children import link_children, put_morphs_first
from .nodes.hierarchy import Hierarchy, is_skinned
from .nodes.settings import write_properties
from .particles.systems import ParticleWriter, add_particles, hold_new_particles
from .reshaping.bounding_box import set_boxes, take_boxes
from .reshaping.collision import gather_collision, type_by_name
from .reshaping.draft import Draft
from .reshaping.restructuring import Conformer
from .reshaping.root import (
    gather_roots,
    keep_parts_playing,
    play_by_itself,
    player_of,
    raise_strings,
    unprompted_tracks,
)
from .shapes.writer import ShapeWriter


def on_one_timeline(changes: Changes, report: Report) -> Changes:
    """With the edited and new clips appended to the timeline, and no other animation."""

    def only(scene: Scene, timeline: Animation | None) -> Scene:
        if timeline and not timeline.timeline:
            timeline = replace(timeline, timeline=True)
        return replace(scene, animations={timeline.id: timeline} if timeline else {})

    timeline = edited_timeline(changes, report)
    before = only(changes.before, timeline_of(changes.before))
    return Changes(before, only(changes.after, timeline and _with_loops_kept(timeline, changes)))


def _with_loops_kept(timeline: Animation, changes: Changes) -> Animation:
    """What plays by itself has no part in a new group, and would only pause for it."""
    short = timeline_of(changes.after)
    if short is None or short is timeline:
        return timeline
    keyed: set[object] = set()
    for clip in changes.after.animations.values():
        old = changes.was(clip)
        known = old.curves() if old else []
        for tracks in (clip.tracks, clip.material_tracks) if not clip.timeline else ():
            keyed |= {at for at, curve in tracks.items() if curve not in known}

    def loops(tracks: dict[Any, Curve]) -> dict[Any, Curve]:
        # A material has the id of a shape that shows it.
        return {
            at: curve
            for at, curve in tracks.items()
            if at not in keyed and player_of(changes.after.nodes, at[0])
        }

    return replace(
        timeline,
        tracks=timeline.tracks | loops(short.tracks),
        material_tracks=timeline.material_tracks | loops(short.material_tracks),
    )


def is_edited(changes: Changes) -> bool:
    before, after = changes.before, changes.after
    return (
        after.nodes != before.nodes
        or after.materials != before.materials
        or _contents(timeline_of(after)) != _contents(timeline_of(before))
    )


def _contents(timeline: Animation | None) -> dict[str, Any] | None:
    """No file holds whether it plays, or its name, which gets a number beside its KF's."""
    return vars(replace(timeline, name="", playing=False)) if timeline else None


def write_model(
    changes: Changes,
    document: nif.Document,
    context: Context,
    moved_by_kf: Collection[int] | None = None,
    tree: Tree | None = None,
) -> dict[str, str]:
    """`changes` are on one timeline, and `tree` has their ids. Returns the Draft's `followers`."""
    if document.blocks and not is_edited(changes):
        return {}
    editor = Editor(document, context)
    tree = graft(editor, tree or read_tree(document), donors_of(context))
    draft = Draft(changes, context.report, moved_by_kf, foreign_ids(context))
    unprompted = _reshape(draft, context.path.stem)
    timeline = draft.timeline and replace(draft.timeline, tracks=draft.tracks)
    tracks = TrackWriter(editor, timeline_of(changes.before), timeline)
    if timeline and unprompted:
        tracks.repeat(unprompted, timeline.span)
    draft.changes.after.nodes = parents_first(draft.nodes.values())
    keys = MaterialKeyWriter(tracks, timeline_of(changes.before), timeline)
    mark_rekeyed(draft, keys)
    _write(Hierarchy(editor, tree, draft.changes, tracks), keys, draft.markers)
    return draft.followers


def _reshape(draft: Draft, name: str) -> list[Curve]:
    """Returns the new tracks that play by themselves."""
    unprompted = unprompted_tracks(draft)
    playing = [*(id for id, _ in unprompted), *with_new_flip_books(draft)]
    needs_player = not all(player_of(draft.nodes, id) for id in playing)
    boxes = take_boxes(draft)
    type_by_name(draft)
    Conformer(draft).conform()
    hold_new_particles(draft)
    root = gather_roots(draft, name, must_host=needs_player or needs_a_parent(draft))
    if needs_player:
        play_by_itself(draft, root)
    keep_parts_playing(draft)
    raise_strings(draft, root.id)
    gather_collision(draft)
    set_boxes(draft, boxes)
    return [curve for _, curve in unprompted]


def _write(model: Hierarchy, keys: MaterialKeyWriter, markers: list[Marker]) -> None:
    editor, old = model.editor, timeline_of(model.changes.before)
    text_keys = ModelTextKeys(editor, [place.block for place in model.tree.values()])
    text_keys.edit(old.markers if old else [], markers)
    model.assign_blocks()
    for id in model.order:
        if id in model.touched:
            _write_node(model, model.nodes[id])
        model.new_worlds[id] = model.new_worlds[model.parents[id]] @ matrix_of(model.block(id))
    materials = MaterialWriter(model, keys)
    _write_shapes(model, materials)
    link_children(model)
    put_morphs_first(model, markers)
    text_keys.rehouse([model.block(id) for id in model.order])
    materials.finish()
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
    write_properties(model.editor, number, node, was.properties if was else {})
    if node.kind == "particles":
        if not was:
            add_particles(model.editor, number, model.numbers[model.ancestors(node.id)[2]])
        old = was.properties if was else None
        ParticleWriter(model.editor, model.block(node.id), node, old).write()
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


def _write_shapes(model: Hierarchy, materials: MaterialWriter) -> None:
    written: dict[tuple[Mesh, int], int] = {}
    looks: dict[int, Look] = {0: {}}
    for id in model.touched:
        node, inherited = model.nodes[id], looks[model.parents[id]]
        if node.mesh:
            materials.dress(id, inherited)
        if node.mesh and node.kind != "particles":
            ShapeWriter(model, node, node.mesh, written).write()
        looks[id] = look_of(model.editor.document, model.block(id), inherited)
