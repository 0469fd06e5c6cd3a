"""Splitting a model's timeline into clips."""

from dataclasses import replace

from ...core.changes.identity import identified
from ...core.errors import FormatError
from ...core.report import Report
from ...core.scene.clips import FIRST_CLIP_ID, split
from ..animation.clips import Clip, find_clips, main_timeline
from ..animation.switching import switch_to
from ..blender.linked import require_local
from ..blender.transaction import Transaction
from ..build.animation import ActionBuilder
from ..capture.scene import Capture
from ..scope import Scope
from ..stored.source import Source


def split_into_clips(scope: Scope) -> list[Clip]:
    """A clip for each group of text keys that has none yet. The first of them plays."""
    clips = find_clips(scope.objects)
    timeline = main_timeline(clip for clip in clips if clip.record)
    if timeline is None:
        raise FormatError("this model has no imported timeline to split")
    require_local(timeline.record)
    source, report = Source(timeline.record), Report()
    capture = Capture(scope.objects, scope.record, source.scale, report)
    model = capture.model()
    (whole,) = capture.animated(model, [timeline], source.record).animations.values()
    baseline = source.baseline()
    first_id = max(FIRST_CLIP_ID, max(baseline.animations, default=0) + 1)
    parts = split(whole, first_id)
    if not parts:
        raise FormatError('no text keys such as "Idle: Start" and "Idle: Stop" divide the timeline')
    existing = {clip.name.lower() for clip in clips if not clip.timeline}
    with Transaction() as transaction:
        builder = ActionBuilder(model, capture.placements, source.scale, transaction, report)
        new = [part for part in parts if part.name.lower() not in existing]
        made = [builder.build(part, source.record, whole.rate) for part in new]
        # A clip counts as edited once it differs from what it was just after the split.
        held = identified(capture.animated(model, made, source.record), baseline)
        for clip, part in zip(made, held.animations.values(), strict=True):
            tracks = {at: curve for at, curve in part.tracks.items() if at.node in baseline.nodes}
            baseline.animations[clip.id] = replace(part, id=clip.id, origin=0, tracks=tracks)
        source.set_baseline(baseline)
    if made:
        switch_to(made[0], clips)
    return made
