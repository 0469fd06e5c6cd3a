"""DXT compression: each block of 4 by 4 pixels becomes two colours and the shades between them."""

import numpy as np

from .arrays import Floats, Ints
from .images import Pixels

_BLOCKS_AT_ONCE = 1 << 14
_LEVELS = np.array([31, 63, 31], np.float32)
_COLOUR_CODES = np.array([0, 2, 3, 1], np.uint32)
_ALPHA_CODES = np.array([0, 2, 3, 4, 5, 6, 7, 1], np.uint64)
"""What a block calls each step from its first value to its second."""


def compress(pixels: Pixels, compression: str) -> bytes:
    """As DXT1, which is opaque here, or as DXT3 or DXT5."""
    height, width, _ = pixels.shape
    padded = np.pad(pixels, ((0, -height % 4), (0, -width % 4), (0, 0)), "edge")
    blocks = padded.reshape(len(padded) // 4, 4, -1, 4, 4).swapaxes(1, 2).reshape(-1, 16, 4)
    pieces = []
    for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
        some = blocks[start : start + _BLOCKS_AT_ONCE].astype(np.float32)
        words = [_colours(some[..., :3])]
        if compression != "DXT1":
            alpha = _stepped_alpha if compression == "DXT3" else _smooth_alpha
            words.insert(0, alpha(some[..., 3]))
        pieces.append(np.column_stack(words).astype("<u8").tobytes())
    return b"".join(pieces)


def _packed(values: Ints, bits: int) -> Ints:
    """Each row in one word, with its first value in the lowest bits."""
    shifts = np.arange(values.shape[1], dtype=np.uint64) * np.uint64(bits)
    return np.bitwise_or.reduce(values.astype(np.uint64) << shifts, axis=1)


def _colours(blocks: Floats) -> Ints:
    ends = _ends_of_main_axis(blocks)
    ends = _best_ends(blocks, _steps(blocks, ends) / np.float32(3), ends)
    levels = np.rint(ends.clip(0, 255) * _LEVELS / 255)
    words = (levels @ np.array([1 << 11, 1 << 5, 1], np.float32)).astype(np.uint32)
    # With the smaller word first, DXT1 would take one of the shades for a hole.
    swapped = words[:, 0] < words[:, 1]
    words[swapped], levels[swapped] = words[swapped, ::-1], levels[swapped, ::-1]
    codes = _COLOUR_CODES[_steps(blocks, levels * 255 / _LEVELS)]
    return _packed(words, 16) | _packed(codes, 2) << np.uint64(32)


def _ends_of_main_axis(blocks: Floats) -> Floats:
    """Of the line through each block's colours along which they spread most."""
    mean = blocks.mean(axis=1, keepdims=True)
    apart = blocks - mean
    spread = apart.swapaxes(1, 2) @ apart
    axis = spread[np.arange(len(blocks)), spread.diagonal(0, 1, 2).argmax(axis=1), :, None]
    for _ in range(3):
        axis = spread @ axis
        axis /= np.linalg.norm(axis, axis=1, keepdims=True) + 1e-9
    along = apart @ axis
    return mean + np.stack([along.max(axis=1), along.min(axis=1)], axis=1) * axis.swapaxes(1, 2)


def _steps(blocks: Floats, ends: Floats) -> Ints:
    """The nearest of the four shades, counted from the first end."""
    line = (ends[:, 1] - ends[:, 0])[:, :, None]
    share = (blocks - ends[:, :1]) @ line / ((line * line).sum(axis=1, keepdims=True) + 1e-9)
    return np.rint(share[..., 0].clip(0, 1) * 3).astype(np.uint8)


def _best_ends(blocks: Floats, shares: Floats, ends: Floats) -> Floats:
    """By least squares, for pixels that keep their shades. A plain block stays near `ends`."""
    weights = np.stack([1 - shares, shares], axis=1)
    pull = np.float32(0.01)
    normal = weights @ weights.swapaxes(1, 2) + pull * np.eye(2, dtype=np.float32)
    return np.linalg.solve(normal, weights @ blocks + pull * ends)


def _stepped_alpha(alpha: Floats) -> Ints:
    return _packed(np.rint(alpha / 17), 4)


def _smooth_alpha(alpha: Floats) -> Ints:
    most, least = alpha.max(axis=1, keepdims=True), alpha.min(axis=1, keepdims=True)
    steps = np.rint(7 * (most - alpha) / np.maximum(most - least, 1)).astype(np.uint8)
    return _packed(np.hstack([most, least]), 8) | _packed(_ALPHA_CODES[steps], 3) << np.uint64(16)
