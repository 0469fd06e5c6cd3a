"""Edited, added and removed animations, written into an MMS and the ASC files that it names."""

from dataclasses import replace

import numpy as np

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....report import Report
from ....scene import Animation, Floats, Node, Scene
from ....scene.arrays import rows_differ
from ....text import TakenNames
from ...codecs import asc, mms
from ..asc.meshes import LENGTH_NOISE, with_edits
from ..asc.morphs import morph_tracks, morphed
from ..frames import frame_range, unplayed_morphs, whole_rate
from ..mmb import script_values
from ..names import writable
from ..script.edits import (
    animation_name,
    report_shared,
    without_morphs,
    write_names,
    write_properties,
)
from ..script.sources import Sources
from .clips import Clip, find_clips, morphing_node


class ScriptWriter:
    def __init__(self, changes: Changes, script: mms.Document, context: Context) -> None:
        self.changes, self.script, self.context = changes, script, context
        self.before, self.after, self.report = changes.before, changes.after, context.report
        self.sources = Sources(context)
        self.was = morphing_node(self.before)
        self.node = morphing_node(self.after)
        self.clips = find_clips(script, self.was, self.sources, Report()) if self.was else {}
        self._edited: set[asc.Mesh] = set()

    def add_model(self) -> None:
        if self.node is None:
            raise FormatError("an MMS needs a mesh, and there is none to export")
        if sum(node.mesh is not None for node in self.after.nodes.values()) > 1:
            raise FormatError("an MMS holds one mesh. Join them, or select one and export that")
        self.script.name = writable(self.context.path.stem, self.report)
        self.script.reference = name = self.sources.free_name(self.context.path.stem)
        self.sources.add(name, without_morphs(self._alone(self.node)), None)

    def _alone(self, node: Node) -> Scene:
        world = self.after.world_matrices()[node.id]
        mesh = node.mesh and replace(node.mesh, skin=None)
        if node.mesh and node.mesh.skin:
            self.report.warn(f'An MMS has no bones: the weights of "{node.name}" are left out')
        alone = replace(node, parent=0, matrix=world, mesh=mesh)
        return Scene(nodes={node.id: alone}, materials=self.after.materials)

    def write_animations(self) -> None:
        definitions = {id: clip.definition for id, clip in self.clips.items()}
        names = write_names(self.script, definitions, self.changes, self.report)
        if (node := self.node) is None:
            return
        for id, new in self.after.animations.items():
            old = self.before.animations.get(id)
            if new.markers or any(not each.morph or each.node != node.id for each in new.tracks):
                lost = f'"{new.name}" is written without its markers and its other motion'
                self.report.warn(f'{lost}: an MMS holds only the shape keys of "{node.name}"')
            if old:
                self._edit(self.clips[id], node, new, old)
            elif morph_tracks(node, new):
                self._add(names[id], node, new)
        taken = TakenNames(ani.name for ani in self.script.animations)
        for pose in unplayed_morphs(node, self.changes):
            self._add(animation_name(pose.name, taken, self.report), node, pose)

    def _add(self, name: str, node: Node, animation: Animation) -> None:
        values = {"blend_in": 0.1, "blend_out": 0.1} | script_values(animation, self.context)
        ani = self.script.add(mms.MorphAni.new(name=name, **values))
        write_properties(ani, animation, None, self.report)
        self._give_own_file(ani, node, animation)

    def _edit(self, clip: Clip, node: Node, new: Animation, old: Animation) -> None:
        ani, was = clip.definition, self.was
        write_properties(ani, new, old, self.report)
        what = f'The frames of "{new.name}"'
        same_faces = was and was.mesh and node.mesh and node.mesh.triangles is was.mesh.triangles
        if was and same_faces and frame_range(new, clip.fps) == frame_range(old, clip.fps):
            before = morphed(was, old, clip.times, self.before.world_matrices()[was.id])
            after = morphed(node, new, clip.times, self.after.world_matrices()[node.id])
            edits = {
                clip.shapes[row]: with_edits(shape, before[row], after[row], LENGTH_NOISE)
                for row in np.flatnonzero(rows_differ(before, after, LENGTH_NOISE))
                if np.abs((shape := clip.shapes[row].vertices) - after[row]).max() > LENGTH_NOISE
            }
            if self._edited.isdisjoint(edits):
                if edits and self.sources.may_write(ani.source, what):
                    self._write_shapes(clip, edits)
                return
        if self.sources.may_write(ani.source, what):
            self._give_own_file(ani, node, new)

    def _write_shapes(self, clip: Clip, edits: dict[asc.Mesh, Floats]) -> None:
        for shape, vertices in edits.items():
            shape.vertices = vertices
        self._edited.update(clip.shapes)
        self.sources.write(clip.definition.source)
        others = (each for each in self.clips.values() if each is not clip)
        sharing = (f'"{each.definition.name}"' for each in others if edits.keys() & each.shapes)
        report_shared(clip.definition.name, sharing, clip.definition.source, self.report)

    def _give_own_file(self, ani: mms.MorphAni, node: Node, animation: Animation) -> None:
        tracks = {each: curve for each, curve in animation.tracks.items() if each.morph}
        animation = replace(animation, tracks=tracks, markers=[])
        fps = whole_rate(animation)
        first, last = frame_range(animation, fps)
        ani.source = self.sources.free_name(self.context.path.stem, ani.name)
        ani.first_frame, ani.last_frame, ani.fps = first, max(last, -1), fps
        scene = self._alone(node)
        if not morph_tracks(node, animation):
            scene = without_morphs(scene)
        self.sources.add(ani.source, scene, animation)
