"""A PKMDL mesh's bone weights: a list for each vertex in the file, flat arrays in memory."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...binary import U32, Floats, Integers, Reader, Record, empty
from ...binary.arrays import converted
from ...binary.sequences import Counted
from ...errors import FormatError

MAX_INFLUENCES = 0xFFFF

_INFLUENCE = np.dtype([("bone", "<u2"), ("weight", "<f4")])
# Counts and influences are both whole 16-bit words, so one mask over the words parts them.
_WORD = np.dtype("<u2")
_COUNT_WORDS, _INFLUENCE_WORDS = 2, 3


class Influences(Record):
    """Vertex `i` has `counts[i]` entries in `bones` and `weights`, after those of earlier ones."""

    counts: Integers = empty("<u4")
    bones: Integers = empty("<u2")
    weights: Floats = empty("<f4")

    def vertices(self) -> Integers:
        """The vertex of each entry."""
        return np.repeat(np.arange(len(self.counts)), self.counts)


def _influence_mask(starts: Integers, length: int) -> NDArray[np.bool_]:
    mask = np.ones(length, bool)
    mask[starts] = mask[starts + 1] = False
    return mask


def _find_counts(reader: Reader, vertices: int) -> tuple[Integers, int]:
    """The word at which each vertex starts, and the number of words in all."""
    words = reader.view[reader.offset : reader.end - reader.remaining % 2].cast("H")
    starts, at = [0], 0
    # Each count gives the place of the next, so this one step cannot be done on whole arrays.
    with suppress(IndexError):
        starts += (at := at + _COUNT_WORDS + _INFLUENCE_WORDS * words[at] for _ in range(vertices))
    found = np.array(starts[:vertices], np.intp)
    whole = found[found + _COUNT_WORDS <= len(words)]
    if len(oversized := np.flatnonzero(np.asarray(words)[whole + 1])):
        offset = reader.offset + 2 * starts[oversized[0]]
        count = Reader(reader.data, offset).read(U32)
        cause = f"vertex {oversized[0]:,} declares {count:,} influences"
        raise reader.error(f"{cause}, but the limit is {MAX_INFLUENCES:,}", offset)
    if len(whole) < vertices:
        raise reader.cut_off(2 * (starts[len(whole)] + _COUNT_WORDS), "the bone weights")
    return found, at


class InfluencesKind(Counted):
    def __init__(self) -> None:
        super().__init__(U32, "weighted vertices")

    def read(self, reader: Reader, record: Any) -> Influences:
        starts, length = _find_counts(reader, self.read_count(reader, record, 2 * _COUNT_WORDS))
        words = np.frombuffer(reader.take(2 * length, "the bone weights"), _WORD)
        entries: NDArray[Any] = words[_influence_mask(starts, length)].view(_INFLUENCE)
        return Influences(
            counts=words[starts].astype("<u4"),
            bones=entries["bone"].copy(),
            weights=entries["weight"].copy(),
        )

    def write(self, out: bytearray, value: Influences, record: Any) -> None:
        counts = converted(value.counts, _WORD, "influence counts").astype(np.intp)
        if not counts.sum() == len(value.bones) == len(value.weights):
            raise FormatError(
                f"{counts.sum():,} influences are counted, "
                f"but there are {len(value.bones):,} bones and {len(value.weights):,} weights"
            )
        entries = np.empty(len(value.bones), _INFLUENCE)
        entries["bone"] = converted(value.bones, _INFLUENCE["bone"], "bone indices")
        entries["weight"] = converted(value.weights, _INFLUENCE["weight"], "weights")
        sizes = _COUNT_WORDS + _INFLUENCE_WORDS * counts
        starts = np.cumsum(sizes) - sizes
        words = np.zeros(sizes.sum(), _WORD)
        words[starts] = counts
        words[_influence_mask(starts, len(words))] = entries.view(_WORD)
        self.write_count(out, len(counts), record)
        out += words.tobytes()
