"""Bulk data as writable numpy arrays."""

from dataclasses import field
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..errors import FormatError
from .kinds import Reader
from .numbers import U32
from .sequences import Counted, from_record

Floats = NDArray[np.float32]
Integers = NDArray[np.integer[Any]]
Rows = NDArray[np.void]


def empty(dtype: DTypeLike, *shape: int) -> Any:
    """The default of an array field: no rows, each of `shape`."""
    return field(default_factory=lambda: np.zeros((0, *shape), dtype))


def converted(value: Any, dtype: np.dtype[Any], noun: str) -> NDArray[Any]:
    """`value` as `dtype`, refusing what numpy would silently wrap round or cut."""
    array = np.asarray(value)
    if array.dtype == dtype:
        return array
    if array.dtype.names != dtype.names:
        raise FormatError(f"{noun} have the columns {array.dtype.names}, not {dtype.names}")
    if dtype.names:
        rows = np.zeros(array.shape, dtype)
        for name in dtype.names:
            rows[name] = converted(array[name], dtype[name].base, noun)
        return rows
    with np.errstate(all="ignore"):
        result = array.astype(dtype)
    lost = np.isinf(result) & np.isfinite(array) if dtype.kind == "f" else result != array
    if lost.any():
        raise FormatError(f"{noun} hold {array[lost][0]}, which does not fit {dtype.name}")
    return result


def check_indices(indices: Any, vertex_count: int) -> None:
    """Refuse faces that use a vertex which their mesh does not have."""
    array = np.asarray(indices)
    if array.size and (highest := int(array.max())) >= vertex_count:
        raise FormatError(
            f"a face uses vertex {highest:,}, but there are {vertex_count:,} vertices"
        )


class Array(Counted):
    """`count` rows of `shape`, in a plain or structured dtype.

    The dtype may be a function of the record; a size in `shape` may be that or an earlier field.
    """

    def __init__(self, dtype: Any, *shape: Any, count: object = U32, noun: str = "") -> None:
        super().__init__(count, noun)
        varies = callable(dtype) and not isinstance(dtype, type)
        self._dtype: Any = dtype if varies else np.dtype(dtype)
        self._sizes = [from_record(size) for size in shape]
        constant = not varies and all(isinstance(size, int) for size in shape)
        self._constant_row = self._row(None) if constant else None

    def _row(self, record: Any) -> tuple[np.dtype[Any], tuple[int, ...]]:
        dtype = self._dtype(record) if callable(self._dtype) else self._dtype
        return dtype, tuple([size(record) for size in self._sizes])

    def read(self, reader: Reader, record: Any) -> NDArray[Any]:
        dtype, shape = self._constant_row or self._row(record)
        row_size = dtype.itemsize * prod(shape)
        if row_size < 0:
            raise reader.error(f"{self.noun or 'items'} have a negative size")
        count = self.read_count(reader, record, row_size)
        if not count:
            return np.empty((0, *shape), dtype)
        start = reader.skip(count * row_size)
        return np.ndarray((count, *shape), dtype, bytearray(reader.view[start : reader.offset]))

    def write(self, out: bytearray, value: Any, record: Any) -> None:
        dtype, shape = self._constant_row or self._row(record)
        self.write_count(out, len(value), record)
        if len(value):
            noun = self.noun or "items"
            array = converted(value, dtype, noun)
            if array.shape[1:] != shape:
                raise FormatError(f"{noun} have rows of shape {array.shape[1:]}, not {shape}")
            out += array.tobytes()
