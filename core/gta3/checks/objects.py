"""What holds for a model's name, settings and placement, in an A3D as in an IDE or IPL."""

from collections.abc import Sequence
from math import hypot

from ...game.rules import Findings, Part
from ...text import code_page, shown
from ..codecs.col import NAME_BYTES
from ..codecs.sections import NAME

LAST_HOUR = 24
_UNIT_TOLERANCE = 0.01


def model_name(part: Part, name: str) -> Findings:
    if (length := code_page.length(name)) >= NAME_BYTES:
        message = f"the model's name has {length} letters, and a COL holds {NAME_BYTES - 1}"
        yield part.error(message, "Shorten it")
    yield from column(part, "model's name", name)


def column(part: Part, what: str, name: str) -> Findings:
    if not NAME.fullmatch(name):
        message = f"the {what} {shown(name)} is empty or has a space, comma or comment sign"
        yield part.error(f"{message}, which an IDE cannot hold", "Rename it")


def visibility(part: Part, distances: Sequence[float], hours: Sequence[float] | None) -> Findings:
    if not all(distance > 0 for distance in distances):
        yield part.warning("a draw distance is 0 or less, so it is not drawn", "Raise the distance")
    if hours and not all(0 <= hour <= LAST_HOUR for hour in hours):
        message = f"it shows from hour {hours[0]:g} to hour {hours[1]:g}"
        yield part.error(message, f"Use hours from 0 to {LAST_HOUR}")


def placement(part: Part, quaternion: Sequence[float], scale: Sequence[float]) -> Findings:
    length = hypot(*quaternion)
    if length == 0:
        yield part.error("its quaternion is all zeros", "Write 0, 0, 0, 1 for no rotation")
    elif abs(length - 1) > _UNIT_TOLERANCE:
        yield part.warning(f"its quaternion has the length {length:.3g}", "Scale it to length 1")
    if 0 in scale:
        yield part.warning("it has a scale of 0", "Write 1, 1, 1 for its own size")
