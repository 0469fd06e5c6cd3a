"""Parts taken from other files, compared with those files as the model is with its own.

The donors' Scenes join the model's under unused ids, as if one file had held them all. Taking a
part is then an ordinary edit, and what was not taken counts as deleted.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import count

from ..scene import Animation, Scene
from .identity import Ids, renumbered
from .scene import Changes


def _ids_in(*scenes: Scene) -> set[int]:
    return {id for each in scenes for id in (*each.nodes, *each.materials, *each.animations)}


def join(original: Scene, baseline: Scene, donor: Scene, donor_baseline: Scene) -> Ids:
    """Add the donor's two Scenes to the model's. Returns the ids that its parts get."""
    unused = count(max([0, *_ids_in(original, baseline)]) + 1)
    ids = {0: 0} | dict(zip(sorted(_ids_in(donor, donor_baseline)), unused, strict=False))
    for scene, added in ((original, donor), (baseline, donor_baseline)):
        added = renumbered(added, ids, ids, ids)
        scene.nodes = scene.nodes | added.nodes
        scene.materials = scene.materials | added.materials
        scene.animations = scene.animations | added.animations
    return ids


def with_joined_timelines(changes: Changes, own: Collection[int]) -> Changes:
    """The donors' timelines become part of the model's, whose animations have the `own` ids."""
    before, after = changes.before, changes.after
    timelines = [each for each in after.animations.values() if each.timeline]
    timelines = [each for each in timelines if each.id in own or each.curves()]
    first = min(timelines, key=lambda each: each.id not in own, default=None)
    old = {
        id: each
        for id, each in before.animations.items()
        if not each.timeline and (id in own or id in after.animations)
    }
    new = {id: each for id, each in after.animations.items() if not each.timeline}
    known = [each for each in before.animations.values() if each.timeline]
    if was := next(
        (each for each in known if each.id in own or (first and each.id == first.id)), None
    ):
        old[was.id] = replace(_joined(was, known), markers=was.markers if was.id in own else [])
    if first:
        # Two files' text keys would clash, so a part's come along only where there are none.
        lent = next((each.markers for each in timelines if each.tracks and each.markers), [])
        markers = first.markers if first.id in own else []
        markers = markers or [replace(each, id=0) for each in lent]
        new[first.id] = replace(_joined(first, timelines), markers=markers)
    return Changes(replace(before, animations=old), replace(after, animations=new))


def _joined(first: Animation, timelines: list[Animation]) -> Animation:
    result = replace(first, tracks={}, material_tracks={}, repeats={})
    for each in timelines:
        result.tracks |= each.tracks
        result.material_tracks |= each.material_tracks
        result.repeats |= each.repeats
    return result
