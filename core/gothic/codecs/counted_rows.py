"""Lists whose items each have a head and a varying number of rows, as two flat arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...binary import Integers


def head_bytes(counts: Integers, head_size: int, row_size: int) -> NDArray[np.bool_]:
    """Which bytes of the list belong to the heads. The others belong to the rows."""
    runs = np.column_stack([np.full(len(counts), head_size), counts.astype(np.int64) * row_size])
    return np.repeat(np.tile([True, False], len(counts)), runs.ravel())


def interleaved(heads: NDArray[Any], counts: Integers, rows: NDArray[Any]) -> bytes:
    is_head = head_bytes(counts, heads.itemsize, rows.itemsize)
    block = np.zeros(len(is_head), np.uint8)
    block[is_head] = np.frombuffer(heads.tobytes(), np.uint8)
    block[~is_head] = np.frombuffer(rows.tobytes(), np.uint8)
    return block.tobytes()
