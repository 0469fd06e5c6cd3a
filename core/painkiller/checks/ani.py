"""An animation's keys, and whether it fits the model beside it."""

import numpy as np

from ...context import Context, by_extension
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...text import shown
from ..codecs import ani, pkmdl
from ..installation import LAYOUT

_TIME_TOLERANCE = 1e-3


def check(document: ani.Document, context: Context) -> Findings:
    if not 0 <= document.duration < np.inf:
        yield FILE.error(f"it lasts {document.duration:g} seconds", "Give it a duration above 0")
    elif document.duration == 0:
        yield FILE.warning("it lasts 0 seconds", "Give it a duration above 0")
    for name in rules.repeated(track.name for track in document.tracks):
        yield Part("track", name).warning("the bone has several tracks", "Remove all but one")
    for track in document.tracks:
        yield from _keys(Part("track", track.name), track, document.duration)
    yield from _fit(document, context)


def _keys(part: Part, track: ani.Track, duration: float) -> Findings:
    times = track.keys["time"]
    if not len(times):
        yield part.warning("it has no keys", "Add one, or remove the track")
        return
    yield from rules.finite(part, keys=np.ascontiguousarray(track.keys).view("<f4"))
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
    path = LAYOUT.files(context).beside(*names)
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
