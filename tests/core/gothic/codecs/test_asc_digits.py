import random

import numpy as np
from oldbones.core.gothic.codecs.asc.digits import read_numbers

EDGES = [
    *("0", "-0", "-0.000", "99999999", "100000000", "0.000123457", "6.27438e-006", "1e+005"),
    *("9007199254740993", "0.04017668962478638", "1e-22", "1e-23", "4.9e-324", "1e+999"),
    *("0.00000000000000000001", "000000000000000000012", "1e-00000000000000000002"),
]


def spelt(chance):
    def digits(most):
        return "".join(chance.choices("0001234567899", k=chance.randint(1, most)))

    most = chance.choice([3, 9, 20])
    decimals = chance.choice(["", f".{digits(most)}"])
    exponent = chance.choice(["", "", f"e-{digits(2)}", f"e+{digits(2)}"])
    return chance.choice(["", "-"]) + digits(most) + decimals + exponent


def test_numbers_are_read_to_the_last_bit_as_python_reads_them():
    chance = random.Random(1)
    words = EDGES + [spelt(chance) for _ in range(20_000)]
    numbers = read_numbers(" *A:".join(words).encode())
    assert numbers.tobytes() == np.array([float(word) for word in words]).tobytes()


def test_whole_numbers_too_long_for_a_float_are_rounded_as_python_rounds_them():
    assert read_numbers(b"7 123456789012345678901").tolist() == [7, 123456789012345678901.0]


def test_a_text_without_digits_has_no_numbers():
    assert read_numbers(b"\r\n").shape == (0,)
