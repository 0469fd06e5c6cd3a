"""Array types, and row-wise operations that numpy lacks."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Flags = NDArray[Any]

_HASH_STEP = np.uint64(0x9E3779B97F4A7C15)


def columns(values: NDArray[Any]) -> NDArray[Any]:
    """The array as a table with one row an element, also when it is empty."""
    return values.reshape(len(values), int(np.prod(values.shape[1:])))


def rows_differ(a: NDArray[Any], b: NDArray[Any], tolerance: Any = 0.0) -> Flags:
    """Which rows are further apart than `tolerance` in any column. NaN differs from nothing."""
    with np.errstate(invalid="ignore", over="ignore"):
        apart = columns(np.abs(a - b) > tolerance)
    differ = np.zeros(len(apart), bool)
    # Quicker than any(axis=1), which is slow along a short axis.
    differ[np.flatnonzero(apart) // max(apart.shape[1], 1)] = True
    return differ


def first_equal_row(tables: Iterable[NDArray[Any]], count: int) -> Ints:
    """For each row, the first one that equals it in every table, compared at 32 bits."""
    words = [_words(table) for table in tables]
    digest = np.zeros(count, np.uint64)
    for table in words:
        for column in table.T:
            digest += column
            digest *= _HASH_STEP
            digest ^= digest >> np.uint64(29)
    first = first_occurrence(digest)
    repeats = np.flatnonzero(first != np.arange(count))
    for table in words:
        collisions = repeats[(table[repeats] != table[first[repeats]]).any(axis=1)]
        first[collisions] = collisions
    return first


def _words(table: NDArray[Any]) -> Ints:
    if table.dtype.kind != "f":
        return columns(table).astype(np.uint32)
    # Adding zero makes -0.0 and 0.0 the same bits.
    return (columns(table).astype(np.float32) + np.float32(0)).view(np.uint32)


def first_occurrence(keys: Ints) -> Ints:
    """For each key, the index at which it first stands."""
    if not len(keys):
        return np.zeros(0, np.intp)
    order = np.argsort(keys)
    ordered = keys[order]
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    first = np.empty(len(keys), np.intp)
    first[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(keys)))
    return first


def rank_in_group(groups: Ints) -> Ints:
    """How many earlier elements have the same group."""
    order = np.argsort(groups, kind="stable")
    ordered = groups[order]
    rank = np.empty(len(groups), np.intp)
    rank[order] = np.arange(len(groups)) - np.searchsorted(ordered, ordered)
    return rank


def unit(vectors: Floats) -> Floats:
    """The vectors at length 1. A zero vector stays zero."""
    length = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(length > 0, length, 1)


def finite(values: Floats, limit: float = 1e12) -> Floats:
    """The values with zero for NaN and for sizes that would overflow in Blender's arithmetic."""
    with np.errstate(invalid="ignore"):
        sane = np.abs(values) <= limit
    return values if sane.all() else np.where(sane, values, 0)
