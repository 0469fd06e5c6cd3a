"""Edits to curves and markers. Keys that the user left alone keep the file's own values."""

from dataclasses import replace

import numpy as np

from ..scene import Curve, Floats, Ints, Marker
from ..scene.arrays import Flags, rows_differ
from ..scene.fitting import SHORTEST_STEP
from ..scene.transforms import rotations_differ
from .values import FLOAT32_NOISE, kept_list, merged


def merged_curve(original: Curve, baseline: Curve, current: Curve, noise: float) -> Curve:
    """`noise` is how far values can drift without an edit, as when a bone's rest pose rounds."""
    if _bits(baseline) == _bits(current):
        return original
    baseline, current = _at_the_times_of(original, baseline, current)
    noise += FLOAT32_NOISE * float(np.abs(baseline.values).max())
    old = _nearest(baseline.times, current.times)
    if len(baseline.times) == len(current.times):
        in_place = np.abs(baseline.times - current.times) <= _time_noise(current.times)
        old = np.where(in_place, np.arange(len(old)), old)
    same_time = np.abs(baseline.times[old] - current.times) <= _time_noise(current.times)
    unchanged = same_time & _same_values(baseline.values[old], current.values, noise)
    if current.interpolation != baseline.interpolation:
        same_shape = np.zeros(len(old), bool)
    else:
        same_shape = _same_tangents(baseline.select(old), current, noise)
    if len(current.times) == len(baseline.times) and (unchanged & same_shape).all():
        return original
    own = _own_keys(original, baseline)[old]
    result = _with_own_values(current, original, own, same_time, unchanged, same_shape)
    return result.select(~_needless(own, old, unchanged & same_shape))


def _at_the_times_of(original: Curve, baseline: Curve, current: Curve) -> list[Curve]:
    """An earlier release may have shown the same keys at another speed, or from another start."""
    own, old = (np.array([each.times.min(), each.times.max()]) for each in (original, baseline))
    if not 0.01 < np.abs(own - old).max() < 1e4:
        return [baseline, current]
    gain = np.ptp(own) / np.ptp(old) if np.ptp(own) and np.ptp(old) else 1
    return [replace(it, times=(it.times - old[0]) * gain + own[0]) for it in (baseline, current)]


def _bits(curve: Curve) -> list[object]:
    arrays = curve.times, curve.values, curve.incoming, curve.outgoing
    return [curve.interpolation, *(each.tobytes() for each in arrays if each is not None)]


def _time_noise(times: Floats) -> Floats:
    return 1e-6 + FLOAT32_NOISE * np.abs(times)


def _nearest(sorted_times: Floats, times: Floats) -> Ints:
    return np.searchsorted((sorted_times[1:] + sorted_times[:-1]) / 2, times)


def _same_values(old: Floats, new: Floats, noise: float) -> Flags:
    return ~(rotations_differ if old.shape[1] == 4 else rows_differ)(old, new, noise)


def _same_tangents(old: Curve, new: Curve, noise: float) -> Flags:
    same = np.ones(len(new.times), bool)
    for before, after in ((old.incoming, new.incoming), (old.outgoing, new.outgoing)):
        if before is not None and after is not None:
            same &= ~rows_differ(before, after, 8 * noise)
    return same


def _own_keys(original: Curve, baseline: Curve) -> Ints:
    """For each key of the baseline, the file's; -1 for one that import added."""
    order = np.argsort(original.times, kind="stable")
    if len(order) == len(baseline.times):
        return order
    times = original.times[order]
    nearest = _nearest(baseline.times, times)
    close = np.abs(baseline.times[nearest] - times) <= SHORTEST_STEP + _time_noise(times)
    own = np.full(len(baseline.times), -1)
    own[nearest[close]] = order[close]
    return own


def _with_own_values(
    current: Curve, original: Curve, own: Ints, time: Flags, value: Flags, shape: Flags
) -> Curve:
    def restore(new: Floats, old: Floats, where: Flags) -> Floats:
        result = new.astype(np.float64)
        keys = np.flatnonzero(where & (own >= 0))
        result[keys] = old[own[keys]]
        return result

    curve = replace(
        current,
        times=restore(current.times, original.times, time),
        values=restore(current.values, original.values, value),
    )
    if current.incoming is not None and original.incoming is not None:
        curve.incoming = restore(current.incoming, original.incoming, time & shape)
    if current.outgoing is not None and original.outgoing is not None:
        curve.outgoing = restore(current.outgoing, original.outgoing, time & shape)
    return curve


def _needless(own: Ints, old: Ints, unchanged: Flags) -> Flags:
    """Keys that import added between two of the file's, where nothing in between was edited."""
    needless = np.zeros(len(own), bool)
    anchors = np.flatnonzero(unchanged & (own >= 0))
    for index in np.flatnonzero(np.diff(anchors) > 1):
        left, right = anchors[index], anchors[index + 1]
        if old[right] - old[left] == right - left and unchanged[left:right].all():
            needless[left + 1 : right] = True
    return needless


def merged_markers(
    original: list[Marker], baseline: list[Marker], current: list[Marker]
) -> list[Marker]:
    """The file's markers in their order, then the new ones."""
    own = {marker.id: marker for marker in original}
    old = {marker.id: marker for marker in baseline if marker.id in own}
    kept: dict[int, Marker] = {}
    added = []
    for marker in sorted(current, key=lambda each: each != old.get(each.id)):
        if marker.id not in old or marker.id in kept:
            added.append(replace(marker, id=0))
            continue
        mine, was = own[marker.id], old[marker.id]
        edited = Marker(
            merged(mine.time, was.time, marker.time),
            merged(mine.text, was.text, marker.text),
            marker.id,
        )
        kept[marker.id] = mine if marker == was else edited
    # A marker that is not in the baseline was never shown, so the user cannot have deleted it.
    remaining = [kept.get(id, marker) for id, marker in own.items() if id in kept or id not in old]
    return kept_list(original, remaining + sorted(added, key=lambda marker: marker.time))
