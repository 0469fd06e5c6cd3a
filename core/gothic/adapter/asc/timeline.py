"""An ASC's one animation. Its frames keep their numbers, which are those that scripts use."""

from dataclasses import replace

import numpy as np

from ....report import Report
from ....scene import Animation, Floats, Morph, Node, Scene
from ....scene.animation import TRANSFORM_CHANNELS
from ....scene.arrays import finite
from ....scene.flatten import curves_of
from ....scene.posing import world_matrices
from ....scene.transforms import decompose, inverse, transform_points
from ...codecs import asc
from ..frames import check_size, frame_range, in_turn, whole_rate
from .model import own_nodes
from .morphs import morph_tracks, morphed
from .nodes import ModelWriter
from .poses import Motion
from .samples import TICKS_A_SECOND, Clock, Poses, differs, write_frames, write_samples

TIMELINE = 1


def add_timeline(document: asc.Document, scene: Scene, report: Report) -> None:
    clock = Clock.of(document)
    if not len(clock.frames):
        return
    motion = Motion(document, clock, clock.frames)
    tracks = motion.tracks(scene, {id: id for id in motion.sampled}, clock.frames / clock.fps)
    timeline = Animation(TIMELINE, scene.name, tracks, rate=clock.fps, timeline=True, playing=True)
    if morphing := {id: node for id, node in own_nodes(document).items() if node.mesh_frames}:
        poses = motion.poses()
        for id, node in morphing.items():
            holder = scene.nodes.get(id + 1, scene.nodes[id])
            _add_frames(timeline, holder, node, clock, poses[id], report)
    if timeline.tracks:
        scene.animations[TIMELINE] = timeline


def _add_frames(
    timeline: Animation, holder: Node, node: asc.Node, clock: Clock, poses: Floats, report: Report
) -> None:
    if (mesh := holder.mesh) is None:
        return
    shapes = [shape for shape in node.mesh_frames if len(shape.vertices) == len(mesh.positions)]
    ticks = np.array([shape.tick for shape in shapes], np.int64)
    frames, rows = np.unique(clock.frame_at(ticks), return_index=True)
    if hidden := len(node.mesh_frames) - len(frames):
        cause = "they repeat a time, or have another number of vertices than the mesh"
        report.warn(f'{hidden} frames of "{node.name}" are not shown: {cause}', node.name)
    worlds = np.array(holder.matrix)[None] if mesh.skin else poses
    to_local = inverse(worlds[np.searchsorted(clock.frames, frames) % len(worlds)])
    for frame, row, matrix in zip(frames.tolist(), rows.tolist(), to_local, strict=True):
        points = transform_points(matrix, finite(shapes[row].vertices))
        mesh.morphs.append(Morph(f"Frame {frame}", points - mesh.positions))
    names = [morph.name for morph in mesh.morphs]
    timeline.tracks |= in_turn(holder.id, names, frames / clock.fps)


def write_timeline(model: ModelWriter, clock: Clock, new: Animation | None) -> None:
    """Call it after the model is written, with the clock that the file had before."""
    old = model.before.animations.get(TIMELINE)
    for node in model.after.nodes.values():
        if node.mesh and node.mesh.morphs and not morph_tracks(node, new):
            cause = "an ASC holds only their motion. Animate them, or export an MMS"
            model.report.warn(f'The shape keys of "{node.name}" are left out: {cause}', node.name)
    if new is not None and new.markers:
        model.report.warn("An ASC holds no markers. Export an MDS to have them as events")
    if new is not None and new.tracks:
        report_hiding(new, model.report)
        if not _is_unedited(model, new, old):
            _Timeline(model, clock, new, old).write()
    elif old is not None:
        for node in model.after.nodes.values():
            if node.mesh:
                _remove_frames(model.holder_of(node))
        for own in model.own.values():
            own.positions = own.rotations = own.scales = None


def report_hiding(animation: Animation, report: Report) -> None:
    if any(target.channel == "hidden" for target in animation.tracks):
        report.warn("An ASC cannot show and hide nodes: those keys are left out")


def report_moving_skins(scene: Scene, animation: Animation, report: Report) -> None:
    for node in scene.nodes.values():
        if node.mesh and node.mesh.skin and curves_of(node, animation):
            report.warn(
                f'"{node.name}" follows only its bones, so its own motion is left out. '
                "Animate a bone instead",
                node.name,
            )


def _remove_frames(node: asc.Node) -> None:
    """The first frame stays as the mesh where there is no other."""
    if not node.mesh and (first := node.shape):
        node.insert(first.entry)
    node.discard("MESH_ANIMATION")


def _is_unedited(model: ModelWriter, new: Animation, old: Animation | None) -> bool:
    same_keys = old is not None and all(
        getattr(new, part) is getattr(old, part) for part in ("tracks", "rate", "span")
    )
    before, after = model.before.nodes, model.after.nodes
    return same_keys and all(before.get(id) is node for id, node in after.items())


class _Timeline:
    def __init__(
        self, model: ModelWriter, clock: Clock, new: Animation, old: Animation | None
    ) -> None:
        self.model, self.new, self.old = model, new, old
        fps = clock.fps if old and new.rate == old.rate else whole_rate(new)
        first, last = frame_range(new, fps)
        check_size(last - first + 1, len(model.after.nodes))
        frames = np.arange(first, last + 1)
        self.same_frames = old and fps == clock.fps and frame_range(old, fps) == (first, last)
        if not self.same_frames:
            timing = model.document.ensure_timing()
            if fps != timing.fps:
                timing.fps, timing.ticks_per_frame = fps, max(round(TICKS_A_SECOND / fps), 1)
            timing.first_frame, timing.last_frame = first, last
            clock = replace(clock, first_frame=first, ticks_per_frame=timing.ticks_per_frame)
        self.times, self.ticks = frames / fps, clock.tick_at(frames)

    def write(self) -> None:
        model = self.model
        poses = world_matrices(model.after, self.new, self.times)
        poses = {id: model.turn @ pose for id, pose in poses.items()}
        before = world_matrices(model.before, self.old, self.times) if self.same_frames else {}
        keyed = {each.node for each in self.new.tracks if each.channel in TRANSFORM_CHANNELS}
        for node in model.after.nodes.values():
            if node.id in model.own and not (node.mesh and node.mesh.skin):
                self._write_node(node, poses[node.id], before.get(node.id), node.id in keyed)
            if node.mesh:
                self._write_frames(node, poses, before)

    def _write_node(self, node: Node, new: Floats, old: Floats | None, keyed: bool) -> None:
        model, own = self.model, self.model.own[node.id]
        if old is not None and not differs(old, new).any():
            return
        moves = bool(differs(model.worlds[node.id][None], new).any())
        if node.id in model.unscaling:
            new, old = new @ model.unscaling[node.id], None
        elif node.parent in model.own:
            # Without samples it follows its parent, as it did before.
            moves = False
        if keyed or moves or any(own.tracks):
            write_samples(own, self.ticks, new, old)
        if np.ptp(decompose(new).scale, axis=0).max() > 0.01:
            message = "Some nodes change their scale, which the game's animations cannot hold"
            model.report.warn(message)

    def _write_frames(self, node: Node, poses: Poses, before: Poses) -> None:
        model, own = self.model, self.model.holder_of(node)
        was = model.before.nodes.get(node.id)
        if not morph_tracks(node, self.new):
            if was and morph_tracks(was, self.old):
                _remove_frames(own)
            return
        skinned = node.mesh and node.mesh.skin
        worlds = model.worlds[node.id] if skinned else poses[node.id]
        new, old = morphed(node, self.new, self.times, worlds), None
        if was and before and node.id not in model.rebuilt:
            worlds = model.old_worlds[node.id] if skinned else before[node.id]
            old = morphed(was, self.old, self.times, worlds)
        if (shape := own.shape) and (old is None or not np.array_equal(old, new)):
            write_frames(own, self.ticks, new, shape.faces, old)
