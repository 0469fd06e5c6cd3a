"""A head: text keys for Talk and Blink, and the morphs that they play."""

import numpy as np

from ...game.rules import Findings, Part
from ...text import shown
from ..codecs import nif
from .animation import group_times
from .blocks import Blocks
from .shapes import morph_data

LEAST_MOVEMENT = 0.05
"""How far a morph's weight must change for a player to see it."""
_TIME_TOLERANCE = 0.05
_EFFECTS = {"talk": "the mouth stays shut", "blink": "the eyes never close"}


def head(blocks: Blocks, number: int, text_keys: nif.NiTextKeyExtraData) -> Findings:
    document = blocks.document
    groups = {name: times for name, times in group_times(text_keys).items() if name in _EFFECTS}
    if not groups or blocks.is_kf:
        return
    shapes = {n: each for n, each in blocks.nodes.items() if isinstance(each, nif.NiTriBasedGeom)}
    morphing = next((each for each in shapes if _targets(document, shapes[each])), None)
    if morphing is None:
        message = "the head has Talk or Blink text keys, but no morphs for them to play"
        remedy = "Copy the morphs of another head, or remove the text keys"
        yield blocks.part(next(iter(shapes), number)).error(message, remedy)
        return
    part, first = blocks.part(morphing), next(iter(shapes.values()))
    if first is not shapes[morphing]:
        message = f"the head's first shape is {shown(first.name)}, so the game loops these morphs"
        yield part.error(message, "Make the morphing shape the first")
    controller, targets = _targets(document, shapes[morphing])[0]
    for name, effect in _EFFECTS.items():
        if len(groups.get(name, ())) < 2:
            message = f"the head lacks {name.title()}: Start or {name.title()}: Stop, so {effect}"
            yield part.warning(message, "Add the text keys")
        else:
            yield from _plays(part, name, groups[name], controller, targets)


def _targets(
    document: nif.Document, shape: nif.NiTriBasedGeom
) -> list[tuple[nif.NiTimeController, list[nif.Morph]]]:
    """Each of the shape's controllers that has morphs besides the Basis, with those."""
    return [
        (controller, data.morphs[1:])
        for number, data in morph_data(document, shape).items()
        if data.morphs[1:] and (controller := document.get(number, nif.NiTimeController))
    ]


def _plays(
    part: Part,
    group: str,
    times: dict[str, float],
    controller: nif.NiTimeController,
    targets: list[nif.Morph],
) -> Findings:
    start, stop = times["start"], times["stop"]
    during = f"{group.title()}, from {start:.3g} s to {stop:.3g} s"
    played = max(start, controller.start_time), min(stop, controller.stop_time)
    if not any(_moves(target, start, stop) for target in targets):
        message = f"no morph moves during {during}, so {_EFFECTS[group]}"
        yield part.error(message, "Move the morph's keys or the text keys until they agree")
    elif played[0] - start + stop - played[1] > _TIME_TOLERANCE:
        span = f"{controller.start_time:.3g} s to {controller.stop_time:.3g} s"
        report = part.warning if any(_moves(each, *played) for each in targets) else part.error
        yield report(f"the morphs play from {span}, which cuts {during}", "Widen their range")


def _moves(target: nif.Morph, start: float, stop: float) -> bool:
    times, weights = (target.keys[column].astype(float) for column in ("time", "value"))
    if not (len(times) and start < stop and target.vertices.any()):
        return False
    within = np.append(times[(times > start) & (times < stop)], (start, stop))
    return bool(np.ptp(np.interp(within, times, weights)) > LEAST_MOVEMENT)
