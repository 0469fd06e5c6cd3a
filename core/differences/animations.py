"""What differs between two curves, and between two sets of markers."""

import numpy as np

from ..report import counted
from ..scene import Curve, Floats, Marker
from ..scene.transforms import normalised
from .change import (
    Change,
    Changes,
    changed_rows,
    distances,
    evidence_of,
    from_to,
    quoted,
    value_change,
)
from .matching import match

KEYS_LISTED = 3


def degrees_between(old: Floats, new: Floats) -> Floats:
    """For rows of quaternions. The chord keeps small angles that an arc cosine would lose."""
    a, b = normalised(old), normalised(new)
    chord = np.minimum(distances(a, b), distances(a, -b))
    return np.degrees(4 * np.arcsin(np.minimum(chord / 2, 1)))


def track_changes(place: str, what: str, old: Curve | None, new: Curve | None) -> Changes:
    if new is None:
        yield Change(place, f"{what}: keys removed")
    elif old is None:
        yield Change(place, f"{what}: {counted(len(new.times), 'key')} added")
    else:
        yield from curve_changes(place, what, old, new)


def curve_changes(place: str, what: str, old: Curve, new: Curve) -> Changes:
    if old.interpolation != new.interpolation:
        yield Change(place, f"{what}: from {old.interpolation} to {new.interpolation} keys")
    if len(old.times) != len(new.times):
        yield from value_change(place, f"{what}: keys", len(old.times), len(new.times))
        _, kept, same = np.intersect1d(old.times, new.times, return_indices=True)
        yield from _values(place, what, old.select(kept), new.select(same), same)
        return
    if len(keys := changed_rows(old.times, new.times)):
        before, after = old.times[keys], new.times[keys]
        text = f"{len(keys):,} keys retimed, by at most {distances(before, after).max():.3g} s"
        if len(keys) <= KEYS_LISTED:
            moves = zip(keys, before, after, strict=True)
            text = ", ".join(f"key {key} {from_to(a, b, ' s')}" for key, a, b in moves)
        yield Change(place, f"{what}: {text}", evidence_of(before, after))
    yield from _values(place, what, old, new, np.arange(len(old.times)))
    for side in ("incoming", "outgoing"):
        before, after = getattr(old, side), getattr(new, side)
        if before is not None and after is not None and len(keys := changed_rows(before, after)):
            text = f"{what}: {counted(len(keys), f'{side} handle')} changed"
            yield Change(place, text, evidence_of(before[keys], after[keys]))


def _values(place: str, what: str, old: Curve, new: Curve, numbers: Floats) -> Changes:
    """`numbers` are the keys' places in the new curve."""
    if not len(keys := changed_rows(old.values, new.values)):
        return
    before, after = old.values[keys], new.values[keys]
    one = f"key {numbers[keys[0]]} at {new.times[keys[0]]:.3g} s"
    if old.is_rotation:
        angle = f"{degrees_between(before, after).max():.3g}°"
        text = f"{one} turned {angle}" if len(keys) == 1 else f"{len(keys):,} keys turned"
        text += f", at most {angle}" * (len(keys) > 1)
    elif len(keys) == 1:
        text = f"{one} {from_to(before.squeeze(), after.squeeze())}"
    else:
        text = f"{len(keys):,} keys changed, by at most {distances(before, after).max():.3g}"
    yield Change(place, f"{what}: {text}", evidence_of(before, after))


def marker_changes(place: str, old: list[Marker], new: list[Marker]) -> Changes:
    pairs, removed, added = match(
        old, new, lambda m: (m.text, repr(m.time)), lambda m: m.text, lambda m: repr(m.time)
    )
    for before, after in ((old[i], new[j]) for i, j in pairs):
        yield from value_change(place, f"marker at {after.time:.3g} s", before.text, after.text)
        yield from value_change(
            place, f"marker {quoted(after.text)}", before.time, after.time, " s"
        )
    for verb, markers, indices in (("removed", old, removed), ("added", new, added)):
        for marker in (markers[index] for index in indices):
            yield Change(place, f"marker {quoted(marker.text)} {verb} at {marker.time:.3g} s")
