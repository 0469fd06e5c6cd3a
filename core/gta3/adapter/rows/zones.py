"""A zone of an IPL's `cull` section: a point, two corners, flags and the wanted level's drop."""

from typing import Any

import numpy as np

from ....scene import Floats
from ....scene.arrays import finite
from ...codecs import ipl
from ...codecs.plain_rows import spelled, values_of
from ...codecs.sections import Section
from ...properties import PART, ZONE, ZONE_FLAGS, ZONE_OTHER_FLAGS, ZONE_WANTED
from .attributes import Values
from .rounding import settled

_COLUMNS = 11
_NAMED_BITS = sum(ZONE_FLAGS)


def zone_rows(document: ipl.Document) -> list[tuple[Section[ipl.Instance], int]]:
    """Each zone's section, and its place among the rows there."""
    return [
        (section, index)
        for section in document.sections
        if section.name == "cull"
        for index, row in enumerate(section.rows)
        if list(map(type, values_of(str(row)))) == [float] * _COLUMNS
    ]


def read_zone(row: str) -> tuple[Floats, Floats, dict[str, Any]]:
    """Its two corners and its properties."""
    numbers = finite(np.array(values_of(row)))
    flags, wanted = map(int, numbers[9:])
    properties: dict[str, Any] = {each.key: bool(flags & bit) for bit, each in ZONE_FLAGS.items()}
    properties |= {ZONE_OTHER_FLAGS.key: flags & ~_NAMED_BITS, ZONE_WANTED.key: wanted}
    return numbers[3:6], numbers[6:9], properties | {PART.key: ZONE}


def zone_row(corners: tuple[Floats, Floats] | None, properties: Values, old: str | None) -> str:
    """Without `corners`, it stays where it is. Its point keeps its place in the box."""
    row = old or "0, 0, 0, -1, -1, 0, 1, 1, 1, 0, 0"
    numbers = np.array(values_of(row))[:9]
    if corners is not None:
        (point, least, most), (low, high) = numbers.reshape(3, 3), corners
        least, most = np.minimum(least, most), np.maximum(least, most)
        share = (point - least) / np.where(most > least, most - least, 1)
        new = np.concatenate([low + share * (high - low), low, high])
        numbers = settled(numbers, new, 2e-7 * np.abs(new).max(), decimals=4)
    flags = sum(bit * each.of(properties) for bit, each in ZONE_FLAGS.items())
    flags |= ZONE_OTHER_FLAGS.of(properties) & ~_NAMED_BITS
    return spelled([*numbers.tolist(), flags, ZONE_WANTED.of(properties)], row)
