"""All the numbers of a text at once, each exactly as `float` reads it, but several times faster."""

import numpy as np
from numpy.typing import NDArray

WHOLE = r"-?\d{1,9}"
DECIMAL = r"-?\d{1,40}(?:\.\d++)?(?:e[-+]\d++)?"

_WORD_BYTES = 8
_EXACT_BELOW = 2.0**53
_TO_THE_TOP = np.array([0, *(1 << 8 * spare for spare in range(_WORD_BYTES)[::-1])], np.uint64)
"""By the length of a run: the factor that pushes the bytes behind it out of its word."""
_POWERS = np.array([float(10**power) for power in range(23)])
"""Those that a float holds exactly, so that dividing by one rounds only once."""


def with_zeros(text: bytes) -> bytes:
    """With 0 for every digit."""
    letters = np.frombuffer(text, np.uint8)
    digits = letters - np.uint8(ord("0"))
    digits *= (digits < 10).view(np.uint8)
    return (letters - digits).tobytes()


def read_numbers(text: bytes) -> NDArray[np.float64]:
    """Every digit of `text` must be part of a DECIMAL, and none of those may touch the next."""
    text = b" " + text + b" " * (3 * _WORD_BYTES)
    letters = np.frombuffer(text, np.uint8)
    is_digit = letters - np.uint8(ord("0")) < 10
    edges = np.flatnonzero(is_digit[1:] != is_digit[:-1])
    starts, ends = edges[::2] + 1, edges[1::2] + 1
    lengths = ends - starts
    runs = _runs(text, starts, lengths)
    if not (b"." in text or b"e" in text or b"-" in text) and runs.max(initial=0) < _EXACT_BELOW:
        return runs

    # A number is up to three runs of digits: its whole part, its decimals and its exponent.
    following = letters.take(ends)
    before_point, before_e = following == ord("."), following == ord("e")
    last = np.flatnonzero(~(before_point | before_e))
    first = np.append(0, last + 1)[:-1]
    has_point = before_point.take(first)
    fraction = first + has_point
    decimals = lengths.take(fraction) * has_point
    scale = _POWERS.take(decimals, mode="clip")
    digits = runs.take(first) * scale + runs.take(fraction) * has_point
    numbers = digits / scale

    raised = np.flatnonzero(last != fraction)
    exponents = runs[last[raised]].clip(max=len(_POWERS)).astype(np.intp)
    is_small = letters[starts[last[raised]] - 1] == ord("-")
    decimals[raised] += np.where(is_small, exponents, len(_POWERS))
    numbers[raised] = digits[raised] / _POWERS.take(decimals[raised], mode="clip")

    # The few that one division cannot give exactly.
    hard = np.flatnonzero((digits >= _EXACT_BELOW) | (decimals >= len(_POWERS)))
    spans = zip(starts[first[hard]].tolist(), ends[last[hard]].tolist(), strict=True)
    numbers[hard] = [float(text[start:end]) for start, end in spans]
    numbers *= 1 - 2 * (letters.take(starts.take(first) - 1) == ord("-")).view(np.int8)
    return numbers


def _runs(text: bytes, starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.float64]:
    """What runs of digits spell. One that is too long for a float gives at least _EXACT_BELOW."""
    words: NDArray[np.uint64] = np.ndarray(len(text) - _WORD_BYTES, "<u8", text, strides=(1,))
    runs = _spelt(words[starts], lengths)
    long = np.flatnonzero(lengths > _WORD_BYTES)
    rest = lengths[long] - _WORD_BYTES
    whole = runs[long] * _POWERS.take(rest, mode="clip")
    whole += _spelt(words[starts[long] + _WORD_BYTES], rest)
    runs[long] = np.where(rest > _WORD_BYTES, _EXACT_BELOW, whole)
    return runs


def _spelt(words: NDArray[np.uint64], lengths: NDArray[np.intp]) -> NDArray[np.float64]:
    """The number in the first bytes of each word. Neighbours join into 2, 4 and then 8 digits."""
    words *= _TO_THE_TOP.take(lengths, mode="clip")
    for width, mask in ((1, 0x0F0F0F0F0F0F0F0F), (2, 0x00FF00FF00FF00FF), (4, 0x0000FFFF0000FFFF)):
        words &= np.uint64(mask)
        words *= np.uint64((10**width << 8 * width) + 1)
        words >>= np.uint64(8 * width)
    return words.view(np.int64).astype(np.float64)
