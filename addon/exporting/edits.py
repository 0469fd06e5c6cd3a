"""What the user has done to the files behind some objects."""

from collections.abc import Sequence
from functools import cached_property

import bpy
from bpy.types import Text

from ...core.changes import Changes, as_baseline, compare
from ...core.context import Edit
from ...core.errors import FormatError
from ...core.formats import FileType
from ...core.report import Report
from ...core.scene import Scene
from ...core.scene.clips import with_one_timeline
from ..animation.clips import Clip, find_clips
from ..animation.placement import frames_a_second
from ..capture.animation import rate_of
from ..capture.baking import moves_without_keys
from ..capture.scene import Capture
from ..capture.unsupported import refuse_lost_motion, report_keyed_materials
from ..scope import Scope
from ..stored.markers import read_marker
from ..stored.source import Source


class Edits:
    """The state of a scope, as seen by an export to one type of file."""

    def __init__(self, scope: Scope, kind: FileType, report: Report, scale: float = 0) -> None:
        self.scope = scope
        self.kind = kind
        self.report = report
        source = scope.source
        self.source = source if source and source.kind.game is kind.game else None
        self.scale = scale or (self.source.scale if self.source else kind.game.scale)
        self.record = self.source.record if self.source else None
        self.capture = Capture(scope.objects, self.record, self.scale, report, scope.unseen)

    @cached_property
    def clips(self) -> list[Clip]:
        if not self.scope.animations:
            return []
        clips = find_clips(self.capture.objects, materials=self.kind.role.moves_materials)
        if not clips and moves_without_keys(self.capture.objects):
            return [Clip(name="Animation", playing=True)]
        return clips

    def own_file(self, clip: Clip) -> Source | None:
        """The animation file of this game that the clip came from."""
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
                refuse_lost_motion(objects, self.report, posed=bool(self.clips))
        return self._edit(self.source, self.capture.model(), self._clips_in_model)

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
        if self.record is not None and clips[0].record == self.record:
            return self._edit(self.source, self.capture.model(), clips)
        return self._edit(self.own_file(clips[0]), self.capture.skeleton, clips)

    def _edit(self, source: Source | None, model: Scene, clips: Sequence[Clip]) -> Edit:
        record: Text | None = source.record if source else None
        captured = self.capture.animated(model, clips, record)
        self._warn_of_rates(clips)
        self._add_scene_markers(captured)
        if source is None:
            return Edit(Changes(Scene(), with_one_timeline(as_baseline(captured))))
        document, original, baseline, context = source.original()
        changes = compare(original, baseline, captured)
        return Edit(changes, document, source.path, context.companions, source.data, record)

    def _warn_of_rates(self, clips: Sequence[Clip]) -> None:
        shown = frames_a_second(bpy.context.scene)
        for clip in clips:
            if abs(rate_of(clip.lead) - shown) > 1e-3:
                self.report.warn(
                    f'"{clip.name}" is exported at its own {rate_of(clip.lead):g} frames a second, '
                    f"but the scene plays at {shown:g}"
                )

    def _add_scene_markers(self, captured: Scene) -> None:
        """The markers that a user adds in the Timeline belong to the scene, not to an action."""
        scene, animation = bpy.context.scene, captured.playing
        markers = [each for each in scene.timeline_markers if not each.camera]
        if not markers or animation is None:
            return
        if self.source is None and not animation.markers:
            animation.markers = [read_marker(each, animation.rate or 1) for each in markers]
        else:
            self.report.note("The scene's markers are not exported: only an action's own are")
