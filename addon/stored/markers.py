"""A marker holds whole frames and short names, so its exact time and text are kept on its action.

They cannot be on the marker itself: Blender 4.2 does not save a pose marker's properties, and can
crash on opening a file in which one had any.
"""

import re
from collections import defaultdict
from operator import itemgetter
from typing import Any

import bpy
from bpy.types import Action

from ...core.scene import Marker
from .names import shown_name, storable

LAST_FRAME = 1_000_000
_UNNAMED = re.compile(r"(F_-?\d+)?")


def add_marker(action: Action, marker: Marker, rate: float) -> None:
    added, entry = action.pose_markers.new(""), action.oldbones.markers.add()
    entry.id = marker.id
    _set_time(added, entry, marker.time, rate)
    _set_text(added, entry, marker.text)


def read_markers(action: Action, rate: float) -> list[Marker]:
    """In the order of the action's pose markers."""
    pairs = zip(action.pose_markers, _entries(action), strict=True)
    return [_read(marker, entry, rate) for marker, entry in pairs]


def read_marker(marker: Any, rate: float) -> Marker:
    """One of an action's markers, or of a scene's."""
    return _read(marker, _entry(marker) if isinstance(marker.id_data, Action) else None, rate)


def scene_markers() -> list[Any]:
    """Those with a name of the user's. The others are bookmarks, or switch cameras."""
    markers = bpy.context.scene.timeline_markers
    return [each for each in markers if not each.camera and not _UNNAMED.fullmatch(each.name)]


def set_time(marker: Any, time: float, rate: float) -> None:
    _set_time(marker, _own_entry(marker, rate), time, rate)


def set_text(marker: Any, text: str) -> None:
    _set_text(marker, _own_entry(marker, marker.id_data.oldbones.rate), text)


def _entries(action: Action) -> list[Any]:
    """Each marker's entry or None: by frame and name, then by name if moved, then by frame."""
    markers = [(marker.frame, marker.name) for marker in action.pose_markers]
    entries = list(action.oldbones.markers)
    given = [(entry.given_frame, entry.given_name) for entry in entries]
    if given == markers:
        return entries
    free = dict(enumerate(given))
    found: list[int | None] = [None] * len(markers)
    # A deleted marker's entry stays behind, so of equal ones the later counts. But of several
    # markers on a frame, the earlier is the renamed one, since Blender appends new ones.
    for key, step in ((itemgetter(0, 1), -1), (itemgetter(1), -1), (itemgetter(0), 1)):
        alike = defaultdict(list)
        for index in list(free)[::-step]:
            alike[key(free[index])].append(index)
        for position in range(len(markers))[::step]:
            if found[position] is None and (candidates := alike[key(markers[position])]):
                found[position] = index = candidates.pop()
                del free[index]
    return [None if index is None else entries[index] for index in found]


def _entry(marker: Any) -> Any:
    action = marker.id_data
    return _entries(action)[list(action.pose_markers).index(marker)]


def _own_entry(marker: Any, rate: float) -> Any:
    """An entry that matches the marker as it now stands, so that it is found again."""
    entry = _entry(marker) or marker.id_data.oldbones.markers.add()
    if entry.given_name != marker.name:
        entry.given_name = entry.text = marker.name
    if entry.given_frame != marker.frame or not entry.rate:
        entry.given_frame, entry.rate = marker.frame, rate
        entry.time = marker.frame / rate if rate else 0
    return entry


def _set_time(marker: Any, entry: Any, time: float, rate: float) -> None:
    time = time if abs(time * rate) < LAST_FRAME else 0.0
    marker.frame = entry.given_frame = round(time * rate)
    entry.time, entry.rate = time, rate


def _set_text(marker: Any, entry: Any, text: str) -> None:
    marker.name = shown_name(text, "")
    entry.given_name, entry.text = marker.name, storable(text)


def _read(marker: Any, entry: Any, rate: float) -> Marker:
    frame, name = marker.frame, marker.name
    time = frame / rate
    if entry is None:
        return Marker(time, name)
    if (own_rate := entry.rate) and frame == entry.given_frame:
        time = entry.time if abs(own_rate - rate) < 1e-4 else entry.time * own_rate / rate
    return Marker(time, entry.text if name == entry.given_name else name, entry.id)
