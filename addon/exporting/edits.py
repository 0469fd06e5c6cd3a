"""What the user has done to the files behind some objects."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import bpy
from bpy.types import Text

from ...core.changes import Changes, as_baseline, compare
from ...core.changes.actions import cut_to_new_ranges, has_edited_keys
from ...core.changes.donors import with_joined_timelines
from ...core.context import Edit
from ...core.errors import FormatError
from ...core.formats import EMITTER_SECTIONS, FileType
from ...core.report import Report
from ...core.scene import Animation, Scene
from ...core.scene.clips import groups, with_one_timeline
from ...core.scene.timing import from_zero, keyed_rate
from ..animation.clips import Clip, find_clips, main_timeline
from ..animation.holders import holders
from ..animation.placement import frames_a_second
from ..capture.animation import key_times, rate_of
from ..capture.baking import is_blended, is_rigged, moves_without_keys
from ..capture.scene import Capture
from ..capture.unsupported import refuse_lost_motion, report_keyed_materials
from ..scope import Scope
from ..stored.history import history_of
from ..stored.markers import read_marker, scene_markers
from ..stored.other_addons import READERS
from ..stored.source import Source
from .donors import donor_records, join_donors, trace_parts


class Edits:
    """The state of a scope, as seen by an export to one type of file."""

    def __init__(self, scope: Scope, kind: FileType, report: Report, scale: float = 0) -> None:
        self.scope = scope
        self.kind = kind
        self.report = report
        source = scope.source
        self.source = source if source and source.kind.game is kind.game else None
        self.addons = [each for each in READERS if each.game is kind.game]
        self.scale = scale or (self.source.scale if self.source else self._usual_scale())
        self.record = self.source.record if self.source else None
        self.capture = Capture(scope.objects, self.record, self.scale, report, scope.unseen)
        self._animations: dict[tuple[Clip, ...], Edit] = {}

    def _usual_scale(self) -> float:
        scale = max((addon.scale(self.scope.objects) for addon in self.addons), default=0)
        if scale and scale != self.kind.game.scale:
            self.report.note(f"Exported at the scale of {scale:g} that its meshes were opened with")
        return scale or self.kind.game.scale

    @cached_property
    def clips(self) -> list[Clip]:
        if not self.scope.animations:
            return []
        clips = find_clips(self.capture.objects, materials=self.kind.role.moves_materials)
        for holder in holders(self.capture.objects) if bpy.data.actions else ():
            if holder.animation and holder.animation.action and not holder.action:
                name = holder.animation.action.name
                self.report.note(f'"{name}" does not play on "{holder.owner.name}": it has no slot')
        has_markers = self.kind.role.animated and bool(scene_markers())
        objects = self.capture.objects
        if not clips and (
            has_markers
            or moves_without_keys(objects)
            or any(addon.moves(objects) for addon in self.addons)
        ):
            return [Clip(name="Animation", playing=True)]
        return clips

    def own_file(self, clip: Clip) -> Source | None:
        """The animation file of this game that the clip came from."""
        homes = {holder.owner.oldbones.source for holder in clip.actions}
        if homes and homes <= set(self._donors):
            return None  # It is another model's file, and its keys come along with the part.
        source = Source(clip.record) if clip.has_own_file else None
        return source if source and source.kind.game is self.kind.game else None

    @cached_property
    def _clips_in_model(self) -> list[Clip]:
        if not self.kind.role.animated:
            return []
        own_format = self.source and self.source.kind.shares_codec(self.kind)
        return [clip for clip in self.clips if not (own_format and self.own_file(clip))]

    def model(self) -> Edit:
        role, objects = self.kind.role, self.capture.objects
        if self.scope.animations:
            report_keyed_materials(objects, self.report, moves_materials=role.moves_materials)
            if role.animated or role.animation_path or role.animation_files:
                refuse_lost_motion(objects, self.report)
        model = self.capture.model()
        for addon in self.addons:
            addon.adapt(model, {id: at.object for id, at in self.capture.placements.items()})
        has_particles = any(game is self.kind.game for game, _ in EMITTER_SECTIONS)
        for id, node in model.nodes.items():
            if node.kind == "particles":
                is_foreign = not has_particles
            else:
                # An imported mesh without faces only draws its own game's bounds.
                is_bounds = self.source is None and node.mesh and not len(node.mesh.triangles)
                is_foreign = bool(is_bounds and self.capture.placements[id].object.oldbones.source)
            if is_foreign:
                model.nodes[id] = replace(node, kind="empty", mesh=None)
        return self._edit(self.source, model, self._clips_in_model)

    def separate_clips(self) -> list[list[Clip]]:
        """Those that `model` leaves out, by file, each file's timeline first."""
        clips = [clip for clip in self.clips if clip not in self._clips_in_model]
        files = []
        while clips:
            files.append(sorted(self.file_mates(clips[0]), key=lambda clip: not clip.timeline))
            clips = [clip for clip in clips if clip not in files[-1]]
        return files

    def separate_animations(self) -> list[Edit]:
        return list(map(self.animation, self.separate_clips()))

    def playing_animation(self) -> Edit:
        if not self.scope.animations:
            raise FormatError("this format holds nothing but animation. Turn on Animations")
        playing = [clip for clip in self.clips if clip.playing or clip.timeline]
        if not playing:
            raise FormatError("there is no active action to export. Assign one to the armature")
        return self.animation(self.file_mates(playing[0]))

    def file_mates(self, clip: Clip) -> list[Clip]:
        """A timeline and its clips make one file. Any other clip is a file of its own."""
        mates = [each for each in self.clips if clip.record and each.record == clip.record]
        return mates if any(each.timeline for each in mates) else [clip]

    def animation(self, clips: list[Clip]) -> Edit:
        """Captured once, though both the model's adapter and the animation's file may ask."""
        if (key := tuple(clips)) not in self._animations:
            self._animations[key] = self._animation(clips)
        return self._animations[key]

    def _animation(self, clips: list[Clip]) -> Edit:
        if self.record is not None and clips[0].record == self.record:
            return self._edit(self.source, self.capture.model(), clips)
        return self._edit(self.own_file(clips[0]), self.capture.skeleton, clips)

    def _edit(self, source: Source | None, model: Scene, clips: Sequence[Clip]) -> Edit:
        record: Text | None = source.record if source else None
        captured = self.capture.animated(model, clips, record)
        if source is None:
            self._complete(captured, clips)
            return Edit(Changes(Scene(), with_one_timeline(as_baseline(captured))))
        document, original, baseline, context = source.original()
        own = {*original.animations, *baseline.animations}
        donors = join_donors(self._donors if source is self.source else [], original, baseline)
        if donors:
            trace_parts(captured, self.capture, clips, donors)
        self._complete(captured, clips)
        changes = compare(original, baseline, captured)
        added = [
            self.capture.add_unkeyed(animation, clip)
            for clip, animation, merged in zip(
                clips, captured.animations.values(), changes.after.animations.values(), strict=False
            )
            if animation.origin > 0 and self._is_touched(clip, merged, changes)
        ]
        if any(added):
            changes = compare(original, baseline, captured)
        cut_to_new_ranges(changes)
        changes = with_joined_timelines(changes, own) if donors else changes
        edit = Edit(changes, document, source.path, context.companions, source.data, record)
        saved = frozenset(each.known.digest for each in history_of(record).values())
        return replace(edit, donors=list(donors.values()), saved=saved)

    def _complete(self, captured: Scene, clips: Sequence[Clip]) -> None:
        for id, clip in zip(captured.animations, clips, strict=True):
            self._report_on(clip)
            animation = captured.animations[id]
            if clip is self._shown_clip:
                _add_scene_markers(animation, rate_of(clip.lead))
                for addon in self.addons:
                    addon.complete(animation, captured)
            if not animation.origin or clip.id <= 0:
                self.capture.add_unkeyed(animation, clip)
            if clip.id <= 0:
                if not (clip.lead and clip.lead.oldbones.rate):
                    animation.rate = keyed_rate(key_times(clip), rate_of(clip.lead))
                captured.animations[id] = from_zero(animation)

    @cached_property
    def _donors(self) -> list[Text]:
        return donor_records(self.capture.objects, self.source)

    @cached_property
    def _shown_clip(self) -> Clip | None:
        return next((clip for clip in self.clips if clip.playing), main_timeline(self.clips))

    @cached_property
    def _is_rigged(self) -> bool:
        return is_rigged(self.capture.objects)

    def _is_touched(self, clip: Clip, animation: Animation, changes: Changes) -> bool:
        """A pose or a constraint is there for every action, but is meant only for some."""
        if has_edited_keys(animation, changes) or (
            clip.playing and any(map(is_blended, clip.actions))
        ):
            return True
        if clip.lead and clip.lead.oldbones.follows_constraints:
            return True
        if not self._is_rigged:
            return False
        if len(self.clips) == 1 and len(groups(animation.markers)) <= 1:
            return True
        self.report.note(
            f'"{clip.name}" is unedited, so constraints and drivers do not change it. '
            "If they should, turn on Follow Constraints in the Animations panel"
        )
        return False

    def _report_on(self, clip: Clip) -> None:
        rate, shown = rate_of(clip.lead), frames_a_second(bpy.context.scene)
        if abs(rate - shown) > 1e-3:
            self.report.warn(
                f'"{clip.name}" is exported at its own {rate:g} frames a second, '
                f"but the scene plays at {shown:g}"
            )
        if clip.is_outdated():
            self.report.warn(
                f'The rest pose has changed since "{clip.name}" was keyed, and so has its motion. '
                "Keep Animations, in the Animations panel, brings the old motion back"
            )


def _add_scene_markers(animation: Animation, rate: float) -> None:
    """The markers that a user adds in the Timeline belong to the scene, not to an action."""
    own = {(each.text, round(each.time * rate)) for each in animation.markers}
    new = (each for each in scene_markers() if (each.name, each.frame) not in own)
    animation.markers += [read_marker(each, rate) for each in new]
