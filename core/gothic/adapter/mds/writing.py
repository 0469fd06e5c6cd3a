"""Edited, added and removed animations, written into an MDS and the ASC files that it names."""

from dataclasses import replace

import numpy as np

from ....changes import Changes
from ....context import Context
from ....report import Report
from ....scene import Animation, Scene
from ....scene.posing import world_matrices
from ....scene.transforms import IDENTITY
from ...codecs import mds
from ..asc import undoing_turn
from ..asc.timeline import report_hiding, report_moving_skins
from ..frames import USUAL_FPS, frame_range, whole_rate
from ..names import writable
from ..script.edits import report_shared, without_morphs, write_names, write_properties
from ..script.sources import Sources
from .clips import Clip, ClipEdit, find_clips, matches
from .events import write_events
from .relinking import Relinking


class ScriptWriter:
    def __init__(self, changes: Changes, script: mds.Document, context: Context) -> None:
        self.changes, self.script, self.context = changes, script, context
        self.before, self.after, self.report = changes.before, changes.after, context.report
        self.sources = Sources(context)
        self.turn = IDENTITY
        self.clips: dict[int, Clip] = {}
        self._edited_frames: dict[object, set[int]] = {}
        self._rest_moved = any(
            node.matrix is not old.matrix or node.parent != old.parent
            for id, node in self.after.nodes.items()
            if (old := self.before.nodes.get(id))
        )

    def add_model(self) -> None:
        stem = self.context.path.stem
        self.turn = undoing_turn(self.after, self.context)
        self.script.name = writable(stem, self.report)
        name = self.sources.free_name(stem)
        self.sources.add(name, without_morphs(self.after), None, self.turn)
        self.script.add(mds.MeshAndTree.new(source=name))

    def write_animations(self) -> None:
        if any(node.mesh and node.mesh.morphs for node in self.after.nodes.values()):
            self.report.warn("An MDS cannot play shape keys. Export an MMS to have them")
        old, new = self.before.animations, self.after.animations
        links = Relinking(self.changes, self.script, self.sources)
        relinked = links.changed()
        same = old.keys() == new.keys() and all(old[id] is each for id, each in new.items())
        if taken_back := links.taken_back(relinked):
            links.write_meshes(taken_back)
        if same and not relinked and not self._rest_moved:
            return
        # Import has already said what is wrong with the sources.
        self.clips = find_clips(self.script, self.sources, Report())
        definitions = {id: clip.definition for id, clip in self.clips.items()}
        names = write_names(self.script, definitions, self.changes, self.report)
        for id in sorted(new, key=lambda id: not isinstance(definitions.get(id), mds.Ani)):
            if new[id] is not old.get(id):
                report_moving_skins(self.after, new[id], self.report)
            if id in old:
                self._edit(self.clips[id], new[id], old[id])
            else:
                self._add(new[id], names[id])
        if relinked:
            links.write_sources(relinked)

    def _add(self, animation: Animation, name: str) -> None:
        ani = self.script.add(mds.Ani.new(name=name, flags="M"))
        write_properties(ani, animation, None, self.report)
        self._give_own_file(ani, animation, None)

    def _edit(self, clip: Clip, new: Animation, old: Animation) -> None:
        definition = clip.definition
        write_properties(definition, new, old, self.report)
        keys_changed = new.tracks is not old.tracks or new.span != old.span or self._rest_moved
        if keys_changed and not self._edit_in_place(clip, new, old):
            self._give_own_file(self._as_ani(definition), new, old)
        else:
            write_events(self.script, definition, new, old, clip.frame_at, self.report)

    def _edit_in_place(self, clip: Clip, new: Animation, old: Animation) -> bool:
        """False where the source has no room for the edit, and may be left for a new file."""
        fps, what = clip.fps, f'The keys of "{new.name}"'
        known = matches(self.before, clip.document)
        strangers = (each for each in new.tracks if each.node not in known)
        moves_strangers = any(each.channel not in ("morph", "hidden") for each in strangers)
        if moves_strangers or frame_range(new, fps) != frame_range(old, fps):
            return not self.sources.may_write(clip.source, what)
        report_hiding(new, self.report)
        poses = world_matrices(self.before, old, clip.times)
        edit = ClipEdit(clip, self.before, poses, world_matrices(self.after, new, clip.times))
        if not len(edit.frames) or not self.sources.may_write(clip.source, what):
            return True
        taken = self._edited_frames.setdefault(clip.document, set())
        if not taken.isdisjoint(edit.frames.tolist()):
            return False
        taken.update(clip.frames.tolist())
        edit.write()
        self.sources.write(clip.source)
        sharing = (
            f'"{other.definition.name}"'
            for other in self.clips.values()
            if other is not clip
            and other.document is clip.document
            and np.isin(other.frames, edit.frames).any()
        )
        report_shared(new.name, sharing, clip.source, self.report)
        return True

    def _as_ani(self, definition: mds.Ani | mds.AniAlias) -> mds.Ani:
        if isinstance(definition, mds.Ani):
            return definition
        values = {name: each for name, each in definition.values().items() if name != "original"}
        ani = mds.Ani.new(**values)
        ani.lead, ani.block = definition.lead, definition.block
        self.script.statements[self.script.statements.index(definition)] = ani
        return ani

    def _give_own_file(self, ani: mds.Ani, new: Animation, old: Animation | None) -> None:
        fps = whole_rate(new)
        first, last = frame_range(new, fps)
        ani.source = self.sources.free_name(self.context.path.stem, ani.name)
        ani.reverse, ani.first_frame, ani.last_frame = False, first, max(last, -1)
        if old is None and fps != USUAL_FPS:
            ani.fps = fps
        if ani.speed != 1:
            # The new file is sampled as the action plays.
            ani.speed = 1
        self.sources.add(ani.source, self._skeleton(new), replace(new, markers=[]), self.turn)

        def frame_at(time: float) -> int:
            return min(max(round(time * fps), first), last)

        write_events(self.script, ani, new, old, frame_at, self.report, renumber=True)

    def _skeleton(self, animation: Animation) -> Scene:
        """The nodes without their meshes, and without those that are nothing but a mesh."""
        needed = {node.parent for node in self.after.nodes.values()}
        needed |= {target.node for target in animation.tracks if target.channel != "morph"}
        nodes = (node for node in self.after.nodes.values() if not node.mesh or node.id in needed)
        return Scene(nodes={node.id: replace(node, mesh=None) for node in nodes})
