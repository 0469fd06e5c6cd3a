"""What the user has done to the files behind some objects."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import bpy
from bpy.types import Text

from ..core.changes import Changes, as_baseline, compare
from ..core.clips import with_one_timeline
from ..core.context import Edit
from ..core.errors import FormatError, about_file
from ..core.files import parse
from ..core.formats import FileType
from ..core.report import Report
from ..core.scene import Scene
from .capture.animation import rate_of
from .capture.baking import moves_without_keys
from .capture.scene import Capture
from .capture.unheld import report_unheld
from .placement import frames_a_second
from .playback import Take, find_takes
from .scope import Scope
from .stored.markers import read_marker
from .stored.source import Source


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
        self.capture = Capture(scope.objects, self.record, self.scale, report)

    @cached_property
    def takes(self) -> list[Take]:
        takes = find_takes(self.scope.objects)
        if not takes and moves_without_keys(self.scope.objects):
            return [Take(name="Animation", playing=True)]
        return takes

    def _own_file(self, take: Take) -> Source | None:
        """The animation file of this game that the take came from."""
        source = Source(take.record) if take.has_own_file else None
        return source if source and source.kind.game is self.kind.game else None

    @cached_property
    def _takes_in_model(self) -> list[Take]:
        if not self.kind.format.animated:
            return []
        own_format = self.source and self.source.kind.shares_codec(self.kind)
        return [take for take in self.takes if not (own_format and self._own_file(take))]

    def model(self) -> Edit:
        report_unheld(self.scope.objects, self.report)
        return self._edit(self.source, self.capture.model(), self._takes_in_model)

    def separate_animations(self) -> list[Edit]:
        """An Edit for each animation that `model` leaves out."""
        takes = [take for take in self.takes if take not in self._takes_in_model]
        edits = []
        while takes:
            group = self.file_mates(takes[0])
            edits.append(self.animation(group))
            takes = [take for take in takes if take not in group]
        return edits

    def playing_animation(self) -> Edit:
        playing = [take for take in self.takes if take.playing or take.timeline]
        if not playing:
            raise FormatError("there is no active action to export. Assign one to the armature")
        return self.animation(self.file_mates(playing[0]))

    def file_mates(self, take: Take) -> list[Take]:
        """A timeline and its clips make one file. Any other take is a file of its own."""
        mates = [each for each in self.takes if take.record and each.record == take.record]
        return mates if any(each.timeline for each in mates) else [take]

    def animation(self, takes: list[Take]) -> Edit:
        if self.record is not None and takes[0].record == self.record:
            return self._edit(self.source, self.capture.model(), takes)
        return self._edit(self._own_file(takes[0]), self.capture.skeleton, takes)

    def _edit(self, source: Source | None, model: Scene, takes: Sequence[Take]) -> Edit:
        record: Text | None = source.record if source else None
        captured = self.capture.animated(model, takes, record)
        self._warn_of_rates(takes)
        self._add_scene_markers(captured)
        if source is None:
            return Edit(Changes(Scene(), with_one_timeline(as_baseline(captured))))
        with about_file(source.path.name):
            document = parse(source.data, source.path)
            baseline, context = source.baseline(), source.replay()
            is_animation = source.kind.format.role == "animation"
            context.model = replace(baseline, animations={}) if is_animation else None
            original = source.kind.adapter.to_scene(document, context)
        if is_animation:
            original.nodes = baseline.nodes
        changes = compare(original, baseline, captured)
        return Edit(changes, document, source.path, context.companions, source.data)

    def _warn_of_rates(self, takes: Sequence[Take]) -> None:
        shown = frames_a_second(bpy.context.scene)
        for take in takes:
            if abs(rate_of(take.lead) - shown) > 1e-3:
                self.report.warn(
                    f'"{take.name}" is exported at its own {rate_of(take.lead):g} frames a second, '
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
