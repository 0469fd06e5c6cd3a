"""A marker holds whole frames and short names, so its exact time and text are stored beside it."""

from typing import Any

from ...core.scene import Marker
from .names import shown_name, storable

_LAST_FRAME = 1_000_000


def set_time(marker: Any, time: float, rate: float) -> None:
    time = time if abs(time * rate) < _LAST_FRAME else 0.0
    marker.frame = round(time * rate)
    marker.oldbones.given_frame = marker.frame
    marker.oldbones.time = time
    marker.oldbones.rate = rate


def set_text(marker: Any, text: str) -> None:
    marker.name = shown_name(text, "")
    marker.oldbones.given_name = marker.name
    marker.oldbones.text = storable(text)


def add_marker(markers: Any, marker: Marker, rate: float) -> None:
    added = markers.new("")
    added.oldbones.id = marker.id
    set_time(added, marker.time, rate)
    set_text(added, marker.text)


def read_marker(marker: Any, rate: float) -> Marker:
    stored = marker.oldbones
    time = marker.frame / rate
    if stored.rate and marker.frame == stored.given_frame:
        time = stored.time if abs(stored.rate - rate) < 1e-4 else stored.time * stored.rate / rate
    return Marker(time, stored.text if marker.name == stored.given_name else marker.name, stored.id)
