"""Events as markers. A marker's text is the event without its star and frame: eventSFX "Step"."""

from collections.abc import Callable

from ....errors import FormatError
from ....report import Report
from ....scene import Animation, Marker
from ....text import code_page
from ...codecs import mds
from ...codecs.script import Event


def read_markers(definition: mds.Animation, time_at: Callable[[int], float]) -> list[Marker]:
    return [
        Marker(time_at(event.frame), _text(event), id)
        for id, event in enumerate(definition.events, 1)
    ]


def _text(event: Event) -> str:
    frame = event.places().get("frame")
    words = (argument.word for index, argument in enumerate(event.arguments) if index != frame)
    return " ".join([event.keyword.removeprefix("*"), *words])


def _event(text: str, frame: int) -> Event | None:
    keyword, _, words = text.strip().removeprefix("*").partition(" ")
    script = f'Model ("") aniBlend ("" "") {{ *{keyword} ({frame} {words}) }}'
    code_page.encode(text)  # A letter that the page lacks is refused, not taken for a mistake.
    try:
        block = mds.parse(code_page.encode(script)).animations[0].block
    except FormatError:
        return None
    if [part.keyword for part in block] != ["{", f"*{keyword}", "}"]:
        return None
    event = block[1]
    if not isinstance(event, Event) or words.count('"') % 2 or min(words, default=" ") < " ":
        return None
    event.lead, event.tail = None, ")"
    return event


def write_events(
    script: mds.Document,
    definition: mds.Animation,
    new: Animation,
    old: Animation | None,
    frame_at: Callable[[float], int],
    report: Report,
    *,
    renumber: bool = False,
) -> None:
    """`renumber` is for an animation that now has other frames."""
    shown = {marker.id: marker for marker in old.markers} if old else {}
    events = {id: event for id, event in enumerate(definition.events, 1) if id in shown}
    added, moved = [], []
    for marker in new.markers:
        own, was = events.pop(marker.id, None), shown.get(marker.id)
        if own and was and (renumber or marker.time != was.time):
            own.frame = frame_at(marker.time)
            moved.append(own)
        if own and was and marker.text == was.text:
            continue
        event = _event(marker.text, own.frame if own else frame_at(marker.time))
        if event is None:
            report.warn(
                f'The marker "{marker.text}" of "{new.name}" is no event, and is not written. '
                'Name it as in a script, without the frame: eventSFX "Step" EMPTY_SLOT'
            )
        elif own is None and isinstance(definition, mds.AniAlias) and not definition.events:
            report.warn(
                f'The marker "{marker.text}" is not written, as "{new.name}" is an alias and has '
                f'no events of its own. Put it on "{definition.original}"'
            )
        elif own is None:
            added.append(event)
        else:
            _replace(definition, own, event)
            moved = [event if each is own else each for each in moved]
    for event in events.values():
        script.remove(event)
    for event in moved:
        if _is_out_of_order(definition, event):
            script.remove(event)
            event.lead = None
            added.append(event)
    for event in added:
        definition.add_event(event)


def _is_out_of_order(definition: mds.Animation, event: Event) -> bool:
    """An event at 0 happens at the start, wherever it stands."""
    events = [each for each in definition.events if each.frame or each is event]
    place, moments = events.index(event), [mds.moment(each) for each in events]
    return not max(moments[: place + 1]) <= moments[place] <= min(moments[place:])


def _replace(definition: mds.Animation, old: Event, new: Event) -> None:
    """The line keeps its spacing and its comment."""
    for before, after in zip(old.arguments, new.arguments, strict=False):
        after.lead = before.lead or after.lead
    new.lead, new.tail = old.lead, old.tail
    definition.block[definition.block.index(old)] = new
