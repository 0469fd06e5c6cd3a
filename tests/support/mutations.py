"""Seeded damage to good files, and what a codec must do with the result."""

import json
import random
import re

from oldbones.core.errors import FormatError

COUNTS = [
    b"\xff\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"\0\0\0\x80",
    b"\0\0\0\0",
    b"\xff\xff",
    b"\0\0\1",
]
NANS = [b"\0\0\xc0\x7f", b"\1\0\x80\x7f", b"\x45\x23\xa1\xff", b"\0\0\x80\x7f"]
NUMBERS = [
    b"-1",
    b"0",
    b"2000000000",
    b"9" * 40,
    b"9" * 5000,
    b"1e999",
    b"nan",
    b"-inf",
    b"1.#QNAN",
]
BRACKETS = [b"{", b"}", b"(", b")", b"[", b"]", b'"']


def _place(data, rng):
    """Half of the damage goes near the start, where the headers are."""
    return rng.randrange(max(1, len(data) if rng.random() < 0.5 else min(len(data), 512)))


def _span(data, rng):
    start = _place(data, rng)
    return start, start + rng.choice([1, 2, 4, 12, 64, 1000])


def _overwrite(data, start, patch):
    return data[:start] + patch + data[start + len(patch) :]


def _match(pattern, data, rng):
    """The span of a match at a random place, or an empty span where there is none."""
    found = re.compile(pattern).search(data, _place(data, rng))
    return found.span() if found else (0, 0)


def cut_off(data, rng):
    return data[: _place(data, rng)]


def flip_bytes(data, rng):
    for _ in range(rng.choice([1, 1, 2, 8])):
        data = _overwrite(data, _place(data, rng), rng.randbytes(1))
    return data


def false_count(data, rng):
    start, _ = _match(rb"(?s)[^\0].\0\0", data, rng)
    return _overwrite(data, start, rng.choice([*COUNTS, bytes([rng.randrange(8)])]))


def not_a_number(data, rng):
    start, _ = _match(rb"(?s)...[\x3e-\x43\xbe-\xc3]", data, rng)
    return _overwrite(data, start, rng.choice(NANS))


def repeat_span(data, rng):
    start, end = _span(data, rng)
    return data[:end] + data[start:]


def drop_span(data, rng):
    start, end = _span(data, rng)
    return data[:start] + data[end:]


def append_bytes(data, rng):
    return data + rng.randbytes(rng.randint(1, 9))


def swap_tokens(data, rng):
    (a, b), (c, d) = sorted(_match(rb"(?<!\S)\S+", data, rng) for _ in range(2))
    return data[:a] + data[c:d] + data[b:c] + data[a:b] + data[d:]


def huge_number(data, rng):
    start, end = _match(rb"-?\d[\d.]*", data, rng)
    return data[:start] + rng.choice(NUMBERS) + data[end:]


def unbalance(data, rng):
    start, end = _match(rb'[][{}()"]', data, rng)
    return data[:start] + rng.choice([b"", *BRACKETS]) + data[end:]


def nest_deeply(data, rng):
    start, end = _match(rb"(?m)^.*[\[{(].*\n", data, rng)
    opening = rng.choice([data[start:end][-80:], b"{", b"{\n", b"(", b"["])
    # Past Python's own limit on recursion only now and then, since that many lines take a while.
    depth = 5000 if rng.random() < 0.02 else 150
    return data[:end] + opening * depth + rng.choice([b"", b"}\n" * depth]) + data[end:]


ANY_DAMAGE = [cut_off, flip_bytes, repeat_span, drop_span, append_bytes]
BINARY_DAMAGE = [*ANY_DAMAGE, flip_bytes, false_count, false_count, not_a_number]
TEXT_DAMAGE = [*ANY_DAMAGE, swap_tokens, huge_number, huge_number, unbalance, nest_deeply]


def mutations(data: bytes, seed: int, count: int, text: bool = False):
    """`count` damaged copies of `data`, the same ones for the same seed."""
    rng = random.Random(seed)
    for _ in range(count):
        yield rng.choice(TEXT_DAMAGE if text else BINARY_DAMAGE)(data, rng)


def assert_refused_or_lossless(codec_module, data):
    """Return whether the codec accepted `data`."""
    try:
        document = codec_module.parse(data)
    except FormatError as error:
        assert error.cause
        assert (error.offset, error.line, error.part) != (None, None, None), error.cause
        return False
    if codec_module.serialise(document) != data:
        raise AssertionError("an accepted file was written back as other bytes")
    json.dumps(codec_module.summarise(document), allow_nan=False)
    return True
