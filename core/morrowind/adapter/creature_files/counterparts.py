"""An edit of one of a creature's files, as an edit of another that holds the same parts.

name.nif is often not quite xname.nif: it may lack collision, or be a still stand-in for the editor.
So nodes are paired by name, and only what the two files agree on is carried over.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ....changes import Changes
from ....changes.values import kept_dict, merged_properties, updated
from ....context import Context
from ....scene import Animation, Curve, Mesh, Node, Scene
from ....scene.animation import TRANSFORM_CHANNELS
from ....scene.tree import parents_first
from ...codecs import nif
from ..animation.controllers import TIMELINE_ID, timeline_of
from ..blocks.tree import Tree, is_close, read_tree
from ..nodes.skeleton import ARMATURE_ID
from ..reading import SceneReader

Tracks = dict[Any, Curve]
_FIRST_UNPAIRED_ID = 1 << 29


class Counterpart:
    """The other file, read under the ids of the edited one, whose tree is `model`."""

    def __init__(self, document: nif.Document, model: Tree, context: Context) -> None:
        self.document = document
        self.model = model
        self.tree = _paired(read_tree(document), model)
        self.scene = SceneReader(document, self.tree, context).read()
        self.unreached: list[str] = []
        """The labels of edited nodes that it lacks, or has in another form."""

    def take_tracks(self, timeline: Animation | None, ids: Collection[int]) -> None:
        """Those of parts from other files, whose blocks it gets with their keys."""
        if timeline is None or not ids:
            return
        own = timeline_of(self.scene) or replace(
            timeline, tracks={}, material_tracks={}, markers=[]
        )
        own.tracks |= {at: each for at, each in timeline.tracks.items() if at.node in ids}
        own.material_tracks |= {
            at: each for at, each in timeline.material_tracks.items() if at.material in ids
        }
        self.scene.animations = {own.id: own}

    def changes(self, edit: Changes, timeline: Animation | None) -> Changes:
        """`timeline` is the one that it is to have."""
        before, after = {}, {}
        for id, own in self.scene.nodes.items():
            old, new = edit.before.nodes.get(id), edit.after.nodes.get(id)
            before[id] = (
                replace(own, mesh=old.mesh) if old and _is_alike(own.mesh, old.mesh) else own
            )
            if old is None or new is old:
                after[id] = before[id]
            elif new:
                after[id] = self._edited(before[id], old, new)
        for id, new in edit.after.nodes.items():
            if id in self.model and id not in before:
                self.unreached += [new.label] * (new is not edit.before.nodes[id])
            elif id not in before and id != ARMATURE_ID:
                after[id] = new
        donated = edit.before.nodes.keys() - self.model.keys() - {ARMATURE_ID}
        before |= {id: node for id, node in edit.before.nodes.items() if id in donated}
        nodes = self._attached(after, before)
        # A material is written as changes to the properties of the shape whose id it has.
        known = {id: each for id, each in edit.before.materials.items() if id in before}
        old_scene = replace(self.scene, nodes=before, materials=self.scene.materials | known)
        materials = old_scene.materials | {
            id: each
            for id, each in edit.after.materials.items()
            if id in known
            or each is not edit.before.materials.get(id)
            or id not in self.scene.materials
        }
        new_scene = Scene(self.scene.name, nodes, materials)
        if timeline:
            gone = (before.keys() | edit.after.nodes.keys()) - nodes.keys()
            tracks = {at: curve for at, curve in timeline.tracks.items() if at.node not in gone}
            if len(tracks) < len(timeline.tracks):
                timeline = replace(timeline, tracks=tracks)
            new_scene.animations[timeline.id] = timeline
        return Changes(old_scene, new_scene)

    def _edited(self, own: Node, old: Node, new: Node) -> Node:
        values: dict[str, Any] = {
            name: getattr(new, name)
            for name in ("name", "parent")
            if getattr(new, name) != getattr(old, name)
        }
        is_moved = new.matrix is not old.matrix or new.pose is not old.pose or "parent" in values
        can_move = "parent" in values or is_close(own.matrix, old.matrix, 1e-3)
        if is_moved and can_move:
            values |= {"matrix": new.matrix, "pose": new.pose}
        if own.mesh is old.mesh:
            values["mesh"] = new.mesh
        if (is_moved and not can_move) or (own.mesh is not old.mesh and new.mesh is not old.mesh):
            self.unreached.append(new.label)
        properties = merged_properties(own.properties, old.properties, new.properties)
        return replace(own, label=new.label, properties=properties, **values)

    def _attached(self, nodes: dict[int, Node], before: dict[int, Node]) -> dict[int, Node]:
        """Without what hangs on nodes, or is skinned to bones, that this file lacks."""

        def needs(node: Node) -> set[int]:
            skin, was = node.mesh and node.mesh.skin, before.get(node.id)
            is_new = skin and not (was and was.mesh is node.mesh)
            return {node.parent, *(np.unique(skin.bones).tolist() if skin and is_new else ())} - {0}

        while lost := [node for node in nodes.values() if not needs(node) <= nodes.keys()]:
            for node in lost:
                self.unreached += [node.label] * bool(node.label)
                was = self.scene.nodes.get(node.id)
                if was and was is not node and was.parent in nodes:
                    nodes[node.id] = was
                else:
                    del nodes[node.id]
        return parents_first(nodes.values())


def _paired(tree: Tree, model: Tree) -> Tree:
    """Roots are named after their files. Other namesakes are paired in order."""
    ids = defaultdict(list)
    for place in reversed(model.values()):
        ids[place.parent and place.block.name.lower()].append(place.id)
    paired = {0: 0}
    for id, place in tree.items():
        namesakes = ids[place.parent and place.block.name.lower()]
        paired[id] = namesakes.pop() if namesakes else _FIRST_UNPAIRED_ID + id
    return tree.renumbered(paired)


def _is_alike(own: Mesh | None, other: Mesh | None) -> bool:
    if own is None or other is None:
        return False
    return (
        np.array_equal(own.triangles, other.triangles)
        and own.positions.shape == other.positions.shape
        and is_close(own.positions, other.positions, 1e-3)
        and (own.skin is None, len(own.morphs)) == (other.skin is None, len(other.morphs))
    )


def has_same_groups(a: Animation | None, b: Animation | None) -> bool:
    first, second = ([(m.time, m.text) for m in each.markers] if each else [] for each in (a, b))
    return first == second


def carried(
    own: Animation | None, edit: Changes, takes: Callable[[Any], bool], *, has_groups: bool
) -> Animation | None:
    """`own` with the edited tracks that it `takes`. `has_groups` adds text keys and new motion."""
    old, new = timeline_of(edit.before), timeline_of(edit.after)
    if new is old:
        return own
    blank = Animation(TIMELINE_ID, "", timeline=True)
    in_step = has_groups and has_same_groups(own, old)
    base, old, new = own or blank, old or blank, new or blank
    if has_groups and not in_step and new.markers != old.markers:
        return own  # A new group's keys would land in other groups there.
    tracks = _carried_tracks(base.tracks, old.tracks, new.tracks, takes, in_step)
    of_materials = _carried_tracks(
        base.material_tracks, old.material_tracks, new.material_tracks, takes, in_step
    )
    result = updated(base, tracks=tracks, material_tracks=of_materials)
    if in_step and (new.markers, new.properties) != (old.markers, old.properties):
        properties = merged_properties(base.properties, old.properties, new.properties)
        return replace(result, markers=new.markers, properties=properties)
    return own if result is base else result


def _carried_tracks(
    own: Tracks, old: Tracks, new: Tracks, takes: Callable[[Any], bool], in_step: bool
) -> Tracks:
    tracks = dict(own)
    for target in filter(takes, old | new):
        was, now, mine = old.get(target), new.get(target), own.get(target)
        if was and mine:
            fits = in_step or _is_same(was, mine)
        else:
            fits = was is None and (in_step or target.channel not in TRANSFORM_CHANNELS)
        if fits and now is None:
            del tracks[target]
        elif fits and now and now is not was:
            tracks[target] = now
    return kept_dict(own, tracks)


def _is_same(a: Curve, b: Curve) -> bool:
    return np.array_equal(a.times, b.times) and is_close(a.values, b.values)
