"""Numbers, vectors and matrices of fixed size. Floats keep their bits, even in a signalling NaN."""

import struct
from collections.abc import Sequence
from math import isnan
from typing import Annotated, Any

from ..errors import FormatError
from .kinds import Kind, Reader

_DOUBLE = struct.Struct("<d")
_DOUBLE_BITS = struct.Struct("<Q")
_FLOAT_BITS = struct.Struct("<I")
_PAYLOAD, _QUIET, _EXTRA_BITS = 0x7FFFFF, 0x400000, 29


def _widen_nan(bits: int) -> float:
    wide = (bits >> 31) << 63 | 0x7FF << 52 | (bits & _PAYLOAD) << _EXTRA_BITS
    return _DOUBLE.unpack(_DOUBLE_BITS.pack(wide))[0]


def _narrow_nan(value: float) -> int:
    (wide,) = _DOUBLE_BITS.unpack(_DOUBLE.pack(value))
    return (wide >> 63) << 31 | 0xFF << 23 | ((wide >> _EXTRA_BITS) & _PAYLOAD or _QUIET)


class Packing:
    """A struct, one code a number, that moves NaNs by hand: the processor would quieten them."""

    def __init__(self, codes: str) -> None:
        self.codes = codes
        self.struct = struct.Struct("<" + codes)
        self.size = self.struct.size

    def _nans(self, numbers: Sequence[Any]) -> list[tuple[int, int]]:
        return [
            (index, struct.calcsize("<" + self.codes[:index]))
            for index, number in enumerate(numbers)
            if number != number and self.codes[index] == "f"
        ]

    def read(self, reader: Reader, noun: str) -> tuple[Any, ...]:
        start = reader.skip(self.size, noun)
        numbers = self.struct.unpack_from(reader.data, start)
        return self.with_exact_nans(numbers, reader.data, start) if isnan(sum(numbers)) else numbers

    def with_exact_nans(self, numbers: Sequence[Any], data: bytes, start: int) -> tuple[Any, ...]:
        exact = list(numbers)
        for index, offset in self._nans(numbers):
            exact[index] = _widen_nan(_FLOAT_BITS.unpack_from(data, start + offset)[0])
        return tuple(exact)

    def write(self, out: bytearray, numbers: Sequence[Any]) -> None:
        start = len(out)
        out += self.struct.pack(*numbers)
        if "f" in self.codes:
            for index, offset in self._nans(numbers):
                _FLOAT_BITS.pack_into(out, start + offset, _narrow_nan(numbers[index]))


class Fixed(Kind):
    """Numbers of a known size. Neighbouring fields of this kind are read as one struct."""

    def __init__(self, codes: str) -> None:
        self.packing = Packing(codes)
        self.min_size = self.packing.size

    def place(self, start: int) -> int | slice | list[slice]:
        """Where the value lies among a struct's numbers: an index, a slice or a slice a row."""
        raise NotImplementedError

    def flatten(self, value: Any) -> Sequence[Any]:
        raise NotImplementedError

    def read(self, reader: Reader, record: Any) -> Any:
        numbers, place = self.packing.read(reader, "a number"), self.place(0)
        return tuple(numbers[row] for row in place) if isinstance(place, list) else numbers[place]

    def write(self, out: bytearray, value: Any, record: Any) -> None:
        try:
            self.packing.write(out, self.flatten(value))
        except (struct.error, OverflowError, TypeError) as error:
            raise FormatError(f"{value!r} does not fit the file's field ({error})") from error


class Scalar(Fixed):
    """One number, by its `struct` code."""

    def place(self, start: int) -> int:
        return start

    def flatten(self, value: Any) -> Sequence[Any]:
        return (value,)

    def read(self, reader: Reader, record: Any) -> Any:
        return self.packing.read(reader, "a number")[0]


class Vector(Fixed):
    """A tuple of `length` numbers. Any sequence can be written."""

    def __init__(self, length: int, code: str = "f") -> None:
        super().__init__(code * length)
        self.length = length

    def place(self, start: int) -> slice:
        return slice(start, start + self.length)

    def flatten(self, value: Any) -> Sequence[Any]:
        return value


class Matrix(Fixed):
    """A tuple of rows of floats, in the file's order. Any sequence of rows can be written."""

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__("f" * (rows * columns))
        self.rows, self.columns = rows, columns

    def place(self, start: int) -> list[slice]:
        starts = range(start, start + self.rows * self.columns, self.columns)
        return [slice(first, first + self.columns) for first in starts]

    def flatten(self, value: Any) -> Sequence[Any]:
        return [number for row in value for number in row]


class Run:
    """Neighbouring fixed fields, moved as one struct."""

    def __init__(self, fields: list[tuple[str, Fixed]]) -> None:
        self.fields = fields
        self.noun = fields[0][0].replace("_", " ") + " and what follows" * (len(fields) > 1)
        self.packing = Packing("".join(kind.packing.codes for _, kind in fields))

    def write_one_by_one(self, out: bytearray, record: Any) -> None:
        """Keeps the bits of a NaN, and names the field that does not fit."""
        for name, kind in self.fields:
            try:
                kind.write(out, getattr(record, name), record)
            except FormatError as error:
                raise FormatError(f"{name}: {error.cause}") from error


U8 = Annotated[int, Scalar("B")]
I8 = Annotated[int, Scalar("b")]
U16 = Annotated[int, Scalar("H")]
I16 = Annotated[int, Scalar("h")]
U32 = Annotated[int, Scalar("I")]
I32 = Annotated[int, Scalar("i")]
F32 = Annotated[float, Scalar("f")]
Vector2 = Annotated[tuple[float, ...], Vector(2)]
Vector3 = Annotated[tuple[float, ...], Vector(3)]
Vector4 = Annotated[tuple[float, ...], Vector(4)]
Matrix3 = Annotated[tuple[tuple[float, ...], ...], Matrix(3, 3)]
Matrix4 = Annotated[tuple[tuple[float, ...], ...], Matrix(4, 4)]
