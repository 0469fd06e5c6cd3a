"""An animation's keys, and whether it fits the model beside it."""

import numpy as np

from ...context import Context, by_extension
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...scene import Floats
from ...text import shown
from ..codecs import ani, pkmdl

_TIME_TOLERANCE = 1e-3


def check(document: ani.Document, context: Context) -> Findings:
    if not 0 <= document.duration < np.inf:
        yield FILE.error(f"it lasts {document.duration:g} seconds", "Give it a duration above 0")
    elif document.duration == 0:
        yield FILE.warning("it lasts 0 seconds", "Give it a duration above 0")
    for name in rules.repeated(track.name for track in document.tracks):
        yield Part("track", name).warning("the bone has several tracks", "Remove all but one")
    if not _all_in_order(document):
        for track in document.tracks:
            yield from _keys(Part("track", track.name), track, document.duration)
    yield from _fit(document, context)


def _all_in_order(document: ani.Document) -> bool:
    """Whether `_keys` would find nothing, which is quicker to tell for all tracks at once."""
    lengths = np.array([len(track.keys) for track in document.tracks], np.intp)
    if not (len(lengths) and lengths.all()):
        return False
    numbers = np.concatenate([_numbers(track) for track in document.tracks])
    times = numbers.view(ani.KEY)["time"].astype(float)
    steps = np.diff(times, append=np.inf)
    steps[lengths.cumsum() - 1] = 0
    within = 0 <= times.min() <= times.max() <= document.duration + _TIME_TOLERANCE
    return bool(within and steps.min() >= 0 and np.isfinite(numbers).all())


def _numbers(track: ani.Track) -> Floats:
    return np.ascontiguousarray(track.keys).view("<f4")


def _keys(part: Part, track: ani.Track, duration: float) -> Findings:
    times = track.keys["time"]
    if not len(times):
        yield part.warning("it has no keys", "Add one, or remove the track")
        return
    yield from rules.finite(part, keys=_numbers(track))
    yield from rules.times_in_order(part, times)
    if times[0] < -_TIME_TOLERANCE or times[-1] > duration + _TIME_TOLERANCE:
        message = f"its keys run from {times[0]:g} s to {times[-1]:g} s"
        remedy = "Move the keys, or lengthen the animation"
        yield part.warning(f"{message}, but the animation from 0 to {duration:g} s", remedy)


def _fit(document: ani.Document, context: Context) -> Findings:
    words = context.path.stem.split(".")
    if len(words) < 2:
        yield FILE.warning("the game finds an animation by its name", "Name it MODEL.ANIMATION.ani")
        return
    names = [f"{'.'.join(words[:count])}.pkmdl" for count in range(len(words) - 1, 0, -1)]
    path = rules.beside(context, *names)
    model = rules.neighbour(context, path, by_extension(pkmdl=pkmdl.parse))
    if path is None or model is None:
        message = f"its model {shown(names[0])} is not beside it, or cannot be read"
        yield FILE.warning(message, "Put both in one folder")
        return
    bones = {bone.name for each in model.models for bone in each.bones}
    strays = [track.name for track in document.tracks if track.name not in bones]
    if strays and len(strays) == len(document.tracks):
        message = f"no track names a bone of {shown(path.name)}, so it is for another skeleton"
        yield FILE.error(message, "Name the file after its own model")
        return
    for name in strays:
        remedy = "Rename the track or the bone, or remove the track"
        yield Part("track", name).warning(f"{shown(path.name)} has no bone of this name", remedy)
