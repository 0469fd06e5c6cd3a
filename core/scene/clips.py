"""A timeline cut into clips at its text keys.

Markers such as `Idle: Start` and `Idle: Stop` make a group. Clips keep the timeline's times.
"""

from dataclasses import replace
from functools import partial

from . import Animation, Marker, Scene
from .splicing import cut

FIRST_CLIP_ID = 100_000
"""Above any id that an adapter gives to an animation."""


def group_of(marker: Marker) -> str:
    name, colon, _ = marker.text.partition(":")
    return name.strip() if colon else ""


def says(marker: Marker, word: str) -> bool:
    return marker.text.lower().replace(":", " ").rstrip(". ").split()[-1:] == [word]


def groups(markers: list[Marker]) -> dict[str, list[Marker]]:
    """The markers of each group that has a start and a stop, by its name in lower case."""
    found: dict[str, list[Marker]] = {}
    for marker in sorted(markers, key=lambda each: each.time):
        found.setdefault(group_of(marker).lower(), []).append(marker)
    return {
        name: own
        for name, own in found.items()
        if name and all(any(says(each, word) for each in own) for word in ("start", "stop"))
    }


def split(timeline: Animation, first_id: int = FIRST_CLIP_ID) -> list[Animation]:
    """One clip a group, with the group's markers and the events in its range."""
    grouped = groups(timeline.markers)
    events = [each for each in timeline.markers if group_of(each).lower() not in grouped]
    clips = []
    for id, own in enumerate(grouped.values(), first_id):
        start, stop = own[0].time, own[-1].time
        clip = replace(
            timeline.with_curves(partial(cut, start=start, stop=stop)),
            id=id,
            name=group_of(own[0]),
            markers=own + [each for each in events if start <= each.time <= stop],
            span=(start, stop),
        )
        clips.append(replace(clip, timeline=False, playing=False, properties={}, origin=0))
    return clips


def with_one_timeline(scene: Scene) -> Scene:
    """A model's own timeline and that of its animation file play at once, but others hold one."""
    together = [each for each in scene.animations.values() if each.timeline and each.playing]
    animations = dict(scene.animations)
    for other in together[1:]:
        first = animations[together[0].id]
        animations[first.id] = replace(
            first,
            tracks=other.tracks | first.tracks,
            material_tracks=other.material_tracks | first.material_tracks,
            markers=first.markers or other.markers,
        )
        del animations[other.id]
    return replace(scene, animations=animations)
