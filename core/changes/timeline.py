"""Edited clips put back into a file's one timeline."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..report import Report
from ..scene import Animation, Curve, Marker, MaterialTarget, Scene, Target
from ..scene.animation import TRANSFORM_CHANNELS
from ..scene.clips import FIRST_CLIP_ID, group_of, groups, says
from ..scene.fitting import SHORTEST_STEP
from ..scene.splicing import constant, cut, followed_by, shifted
from ..scene.transforms import decompose
from .scene import Changes

Key = TypeVar("Key", Target, MaterialTarget)

_GAP = 1 / 15
"""Seconds between a clip and what precedes it."""


def edited_timeline(changes: Changes, report: Report | None = None) -> Animation | None:
    """The one animation that a file with a timeline is to hold.

    Unedited ranges stay where they are, and edited and new clips are appended.
    """
    report = report or Report()
    animations = list(changes.after.animations.values())
    timeline = next((each for each in animations if each.timeline), None)
    if timeline is None and (playing := changes.after.playing):
        timeline = playing if len(animations) == 1 or groups(playing.markers) else None
    clips = [each for each in animations if each is not timeline and not each.timeline]
    edited = [each for each in clips if each is not changes.before.animations.get(each.id)]
    kept = {each.id for each in clips} - {each.id for each in edited}
    gone = [
        each
        for id, each in changes.before.animations.items()
        if id >= FIRST_CLIP_ID and id not in kept
    ]
    if not edited and not gone:
        return timeline
    timeline = timeline or Animation(-1, "Timeline", rate=edited[0].rate if edited else None)
    stale = {each.name.lower() for each in (*gone, *edited)} & groups(timeline.markers).keys()
    end = timeline.extent()[1] if timeline.curves() or timeline.markers else -_GAP
    markers = [each for each in timeline.markers if group_of(each).lower() not in stale]
    timeline = replace(timeline, markers=markers, span=None)
    for clip in edited:
        timeline, end = _appended(timeline, end, _enclosed(clip, changes.was(clip)), changes.after)
        report.note(f'The clip "{clip.name}" is appended to the timeline, and ends at {end:.2f} s')
    return timeline


def _enclosed(clip: Animation, was: Animation | None) -> Animation:
    """With its Start and Stop moved out to the keys that the user has moved past them."""
    if was is None or not (was.curves() and clip.curves() and groups(clip.markers)):
        return clip
    markers = clip.markers
    for end, word, outermost in ((0, "start", min), (-1, "stop", max)):
        now, before = (outermost(c.times[end] for c in each.curves()) for each in (clip, was))
        limit = outermost(marker.time for marker in markers)
        if abs(now - before) > SHORTEST_STEP and outermost(now, before, limit) == now:
            markers = [
                replace(each, time=float(now)) if each.time == limit and says(each, word) else each
                for each in markers
            ]
    return replace(clip, markers=markers)


def _appended(
    timeline: Animation, end: float, clip: Animation, scene: Scene
) -> tuple[Animation, float]:
    markers = _text_keys(clip)
    times = [marker.time for marker in markers]
    start, stop = min(times), max(times)
    shift = end + _GAP - start

    def joined(earlier: dict[Key, Curve], later: dict[Key, Curve]) -> dict[Key, Curve]:
        tracks = {}
        for target in {**earlier, **later}:
            part = shifted(
                cut(later.get(target) or _at_rest(target, scene, start), start, stop), shift
            )
            before = earlier.get(target) or _at_rest(target, scene, 0)
            tracks[target] = part if end < 0 else followed_by(before, end, part)
        return tracks

    longer = replace(
        timeline,
        tracks=joined(timeline.tracks, clip.tracks),
        material_tracks=joined(timeline.material_tracks, clip.material_tracks),
        markers=timeline.markers + [Marker(each.time + shift, each.text) for each in markers],
    )
    return longer, stop + shift


def _text_keys(clip: Animation) -> list[Marker]:
    """Its markers under its present name, with a start and a stop that enclose it."""
    grouped = groups(clip.markers)
    start, stop = clip.extent()
    if not grouped:
        ends = Marker(start, f"{clip.name}: Start"), Marker(stop, f"{clip.name}: Stop")
        said = {marker.text.lower() for marker in clip.markers}
        return [*(end for end in ends if end.text.lower() not in said), *clip.markers]
    own = grouped.get(clip.name.lower()) or next(iter(grouped.values()))
    return [
        replace(each, text=f"{clip.name}:{each.text.partition(':')[2]}") if each in own else each
        for each in clip.markers
    ]


def _at_rest(target: Target | MaterialTarget, scene: Scene, time: float) -> Curve:
    if isinstance(target, MaterialTarget):
        still = {"uv_offset": (0, 0), "uv_scale": (1, 1)}.get(target.channel)
        value = still or getattr(scene.materials[target.material], target.channel)
        return constant(np.atleast_1d(value), time, "linear")
    if target.channel not in TRANSFORM_CHANNELS:
        return constant(np.zeros(1), time, "step" if target.channel == "hidden" else "linear")
    node = scene.nodes[target.node]
    parts = decompose(node.matrix if node.pose is None else node.pose)
    return constant(getattr(parts, target.channel), time, "linear")
