"""Array types, and row-wise operations that numpy lacks."""

from collections.abc import Iterable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Flags = NDArray[Any]

LARGEST = 1e12
"""Larger sizes would overflow in Blender's arithmetic."""


def columns(values: NDArray[Any]) -> NDArray[Any]:
    """The array as a table with one row an element, also when it is empty."""
    return values.reshape(len(values), prod(values.shape[1:]))


def rows_differ(a: NDArray[Any], b: NDArray[Any], tolerance: Any = 0.0) -> Flags:
    """Which rows are further apart than `tolerance` in any column. NaN differs from nothing."""
    with np.errstate(invalid="ignore", over="ignore"):
        return columns(np.abs(a - b) > tolerance).any(axis=1)


def first_equal_row(tables: Iterable[NDArray[Any]]) -> Ints:
    """For each row, the first one that equals it in every table, compared at 32 bits."""
    words = np.ascontiguousarray(np.concatenate([_words(table) for table in tables], axis=1))
    return first_occurrence(words.view(f"V{words.itemsize * words.shape[1]}").ravel())


def first_occurrence(keys: NDArray[Any]) -> Ints:
    """For each key, the index at which it first stands."""
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[groups]


def _words(table: NDArray[Any]) -> Ints:
    if table.dtype.kind != "f":
        return columns(table).astype(np.uint32)
    # Adding zero makes -0.0 and 0.0 the same bits.
    return (columns(table).astype(np.float32) + np.float32(0)).view(np.uint32)


def rank_in_group(groups: Ints) -> Ints:
    """How many earlier elements have the same group."""
    order = np.argsort(groups, kind="stable")
    ordered, rank = groups[order], np.empty(len(groups), np.intp)
    first = np.arange(len(groups))
    first[1:] *= ordered[1:] != ordered[:-1]
    rank[order] = np.arange(len(groups)) - np.maximum.accumulate(first)
    return rank


def dots(a: Floats, b: Floats) -> Floats:
    """The dot product of each pair of vectors."""
    return np.einsum("...i,...i->...", a, b)


def unit(vectors: Floats) -> Floats:
    """The vectors at length 1. A zero vector stays zero."""
    length = np.sqrt(dots(vectors, vectors))[..., None]
    return vectors / (length + (length == 0))


def finite(values: Floats, limit: float = LARGEST) -> Floats:
    """The values with zero for NaN and for sizes past the limit."""
    sizes = np.abs(values)
    if float(sizes.max(initial=0)) <= limit:
        return values
    with np.errstate(invalid="ignore"):
        return np.where(sizes <= limit, values, 0)


def same_bits(a: NDArray[Any] | None, b: NDArray[Any] | None) -> bool:
    """Unlike comparing numbers, this finds NaN equal to itself."""
    return a is b or (a is not None and b is not None and a.tobytes() == b.tobytes())
