"""Animation keys and the blocks that hold them."""

from dataclasses import field
from enum import IntEnum
from functools import cache
from typing import Annotated, Any, ClassVar

import numpy as np

from ....binary import (
    U8,
    U32,
    Array,
    Count,
    Floats,
    Kind,
    ListOf,
    Reader,
    Record,
    Rows,
    Stated,
    When,
    empty,
)
from ....errors import FormatError
from .links import no_items
from .objects import NiObject


class KeyType(IntEnum):
    LINEAR = 1
    QUADRATIC = 2
    TCB = 3
    EULER = 4
    CONSTANT = 5


@cache
def key_dtype(key_type: int, width: int = 1, tangents: bool = True) -> np.dtype[np.void]:
    """Columns `time` and `value`, then `in_tangent` and `out_tangent`, or `tcb`."""
    shape = (width,) if width > 1 else ()
    columns: list[Any] = [("time", "<f4"), ("value", "<f4", shape)]
    if key_type == KeyType.QUADRATIC and tangents:
        columns += [("in_tangent", "<f4", shape), ("out_tangent", "<f4", shape)]
    elif key_type == KeyType.TCB:
        columns.append(("tcb", "<f4", (3,)))
    return np.dtype(columns)


_EULER = int(KeyType.EULER)


def _dtypes(width: int, tangents: bool = True) -> dict[int, np.dtype[np.void]]:
    return {int(each): key_dtype(each, width, tangents) for each in KeyType if each != _EULER}


def _row_dtype(curve: "Keys") -> np.dtype[np.void]:
    if curve.key_type in curve.dtypes:
        return curve.dtypes[curve.key_type]
    if curve.key_count and not curve.is_euler:
        raise FormatError(f"{curve.key_count:,} keys are of the unknown type {curve.key_type}")
    return curve.dtype(KeyType.LINEAR)


class Keys(Record):
    """A curve. `keys` is a structured array of `dtype(key_type)`."""

    width: ClassVar[int] = 1
    dtypes: ClassVar[dict[int, np.dtype[np.void]]] = _dtypes(width)

    key_count: Annotated[int, Count(U32, "keys")] = 0
    key_type: Annotated[U32, When("key_count")] = KeyType.LINEAR
    keys: Annotated[Rows, Array(_row_dtype, count="key_count")] = empty(key_dtype(KeyType.LINEAR))

    @classmethod
    def dtype(cls, key_type: int) -> np.dtype[np.void]:
        return cls.dtypes.get(key_type, cls.dtypes[KeyType.LINEAR])

    @property
    def is_euler(self) -> bool:
        return False


class NiFloatData(NiObject, Keys): ...


class NiPosData(NiObject, Keys):
    width = 3
    dtypes = _dtypes(width)


class NiColorData(NiObject, Keys):
    width = 4
    dtypes = _dtypes(width)


class NiRotData(NiObject, Keys):
    """Quaternions w, x, y, z; or, with the type EULER, three curves of angles and no `keys`."""

    width = 4
    dtypes = _dtypes(width, tangents=False)

    key_count: Annotated[int, Stated(U32, lambda r: 1 if r.is_euler else len(r.keys))] = 0
    keys: Annotated[Rows, Array(_row_dtype, count=lambda r: 0 if r.is_euler else r.key_count)] = (
        empty(key_dtype(KeyType.LINEAR, 4))
    )
    axis_order: Annotated[U32, When("is_euler")] = 0
    euler: Annotated[
        list[NiFloatData], ListOf(NiFloatData, count=3, noun="Euler curves"), When("is_euler")
    ] = no_items()

    @property
    def is_euler(self) -> bool:
        return self.key_type == _EULER


class NiKeyframeData(NiObject):
    rotations: NiRotData = field(default_factory=NiRotData)
    translations: NiPosData = field(default_factory=NiPosData)
    scales: NiFloatData = field(default_factory=NiFloatData)


class NiUVData(NiObject):
    u_offset: NiFloatData = field(default_factory=NiFloatData)
    v_offset: NiFloatData = field(default_factory=NiFloatData)
    u_tiling: NiFloatData = field(default_factory=NiFloatData)
    v_tiling: NiFloatData = field(default_factory=NiFloatData)


VISIBILITY_KEY = np.dtype([("time", "<f4"), ("value", "u1")])


class NiVisData(NiObject):
    keys: Annotated[Rows, Array(VISIBILITY_KEY)] = empty(VISIBILITY_KEY)


class Morph(Keys):
    """A target and its weight curve. The first holds positions, the others offsets from it."""

    key_type: U32 = KeyType.LINEAR
    vertices: Floats = empty("<f4", 3)


class _MorphKind(Kind):
    """A morph's vertex count is stored once, in its block."""

    min_size = 8
    vertices = Array("<f4", 3, count="vertex_count", noun="morph vertices")

    def read(self, reader: Reader, record: Any) -> Morph:
        morph: Morph = Morph.layout().read(reader, record)
        morph.vertices = self.vertices.read(reader, record)
        return morph

    def write(self, out: bytearray, value: Morph, record: Any) -> None:
        Morph.layout().write(out, value, record)
        self.vertices.write(out, value.vertices, record)


class NiMorphData(NiObject):
    morph_count: Annotated[int, Count(U32, "morphs")] = 0
    vertex_count: Annotated[
        int, Stated(U32, lambda d: len(d.morphs[0].vertices) if d.morphs else 0)
    ] = 0
    relative: U8 = 1
    morphs: Annotated[list[Morph], ListOf(_MorphKind(), count="morph_count")] = no_items()
