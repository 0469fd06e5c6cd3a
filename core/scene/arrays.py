"""Array types, and row-wise operations that numpy lacks."""

from collections.abc import Iterable
from functools import cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Flags = NDArray[Any]

LARGEST = 1e12
"""Larger sizes would overflow in Blender's arithmetic."""
_WORTH_HASHING = 1000
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_ONE_THREAD = 10_000
"""For a longer dot product BLAS wakes its threads, which takes longer than the work."""


def columns(values: NDArray[Any]) -> NDArray[Any]:
    """The array as a table with one row an element, also when it is empty."""
    return values.reshape(len(values), prod(values.shape[1:]))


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
    words = np.concatenate([_words(table) for table in tables], axis=1)
    first = first_occurrence(np.einsum("ij,j->i", words, _hash_factors(words.shape[1])))
    repeats = np.flatnonzero(first != np.arange(count))
    unlike = words.take(repeats, axis=0) != words.take(first[repeats], axis=0)
    if unlike.any():
        collisions = repeats[unlike.any(axis=1)]
        first[collisions] = collisions
    return first


@cache
def _hash_factors(count: int) -> Ints:
    """Odd 64-bit numbers that look random."""
    mixed = np.arange(1, count + 1, dtype=np.uint64) * _GOLDEN
    for shift in (30, 27):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed ^ mixed >> np.uint64(31) | np.uint64(1)


def _words(table: NDArray[Any]) -> Ints:
    if table.dtype.kind != "f":
        return columns(table).astype(np.uint32)
    # Adding zero makes -0.0 and 0.0 the same bits.
    return (columns(table).astype(np.float32) + np.float32(0)).view(np.uint32)


def first_occurrence(keys: Ints) -> Ints:
    """For each key, the index at which it first stands."""
    if len(keys) < _WORTH_HASHING:
        return _first_by_sorting(keys)
    bits = len(keys).bit_length() + 2
    slots = (keys.astype(np.uint64) * _GOLDEN >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.int32)
    # Backwards, so that the first key to claim a slot is the last to write to it.
    table.put(slots[::-1], np.arange(len(keys), dtype=np.int32)[::-1])
    first = table.take(slots).astype(np.intp)
    (crowded,) = (keys.take(first) != keys).nonzero()
    first[crowded] = crowded[_first_by_sorting(keys[crowded])]
    return first


def _first_by_sorting(keys: Ints) -> Ints:
    order = keys.argsort()
    ordered = keys[order]
    is_start = np.ones(len(keys), bool)
    is_start[1:] = ordered[1:] != ordered[:-1]
    if is_start.all():
        return np.arange(len(keys))
    first = np.empty(len(keys), np.intp)
    first[order] = np.minimum.reduceat(order, is_start.nonzero()[0])[is_start.cumsum() - 1]
    return first


def rank_in_group(groups: Ints) -> Ints:
    """How many earlier elements have the same group."""
    if (groups[1:] < groups[:-1]).any():
        order = np.argsort(groups, kind="stable")
        rank = np.empty(len(groups), np.intp)
        rank[order] = rank_in_group(groups[order])
        return rank
    index = np.arange(len(groups))
    start = index.copy()
    start[1:] *= groups[1:] != groups[:-1]
    return index - np.maximum.accumulate(start)


def dots(a: Floats, b: Floats) -> Floats:
    """The dot product of each pair of vectors."""
    return np.einsum("...i,...i->...", a, b)


def unit(vectors: Floats) -> Floats:
    """The vectors at length 1. A zero vector stays zero."""
    length = np.sqrt(dots(vectors, vectors))[..., None]
    return vectors / (length + (length == 0))


def finite(values: Floats, limit: float = LARGEST) -> Floats:
    """The values with zero for NaN and for sizes past the limit."""
    if values.size <= _ONE_THREAD:
        if float(np.vdot(values, values)) <= limit * limit:
            return values
    elif -limit <= float(values.min()) and float(values.max()) <= limit:
        return values
    with np.errstate(invalid="ignore"):
        is_sane = np.abs(values) <= limit
    return values if is_sane.all() else np.where(is_sane, values, 0)


def same_bits(a: NDArray[Any] | None, b: NDArray[Any] | None) -> bool:
    """Much quicker than comparing numbers, for the usual case that nothing was edited."""
    return a is b or (a is not None and b is not None and a.tobytes() == b.tobytes())
