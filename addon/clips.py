"""Splitting a model's timeline into clips."""

from dataclasses import replace

from ..core import clips
from ..core.changes.identity import identified
from ..core.errors import FormatError
from ..core.report import Report
from .build.animation import ActionBuilder
from .build.transaction import Transaction
from .capture.scene import Capture
from .linked import require_local
from .playback import Take, find_takes, main_timeline
from .scope import Scope
from .stored.source import Source
from .takes import switch_to


def split_into_clips(scope: Scope) -> list[Take]:
    """A take for each group of text keys that has none yet. The first of them plays."""
    takes = find_takes(scope.objects)
    timeline = main_timeline(take for take in takes if take.record)
    if timeline is None:
        raise FormatError("this model has no imported timeline to split")
    require_local(timeline.record)
    source, report = Source(timeline.record), Report()
    capture = Capture(scope.objects, scope.record, source.scale, report)
    model = capture.model()
    (whole,) = capture.animated(model, [timeline], source.record).animations.values()
    baseline = source.baseline()
    first_id = max(clips.FIRST_CLIP_ID, max(baseline.animations, default=0) + 1)
    parts = clips.split(whole, first_id)
    if not parts:
        raise FormatError('no text keys such as "Idle: Start" and "Idle: Stop" divide the timeline')
    existing = {take.name.lower() for take in takes if not take.timeline}
    with Transaction() as transaction:
        builder = ActionBuilder(model, capture.placements, source.scale, transaction, report)
        new = [part for part in parts if part.name.lower() not in existing]
        made = [builder.build(part, source.record, whole.rate) for part in new]
        # A clip counts as edited once it differs from what it was just after the split.
        held = identified(capture.animated(capture.skeleton, made, source.record), baseline)
        for take, clip in zip(made, held.animations.values(), strict=True):
            tracks = {at: curve for at, curve in clip.tracks.items() if at.node in baseline.nodes}
            baseline.animations[take.id] = replace(clip, id=take.id, origin=0, tracks=tracks)
        source.set_baseline(baseline)
    if made:
        switch_to(made[0], takes)
    return made
