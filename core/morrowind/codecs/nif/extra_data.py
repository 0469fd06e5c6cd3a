"""Extra data: a chain of notes on an object, such as its text keys."""

from typing import Annotated

from ....binary import (
    F32,
    U8,
    U16,
    U32,
    Array,
    Bytes,
    Floats,
    Integers,
    ListOf,
    Record,
    Stated,
    Vector4,
    When,
    empty,
)
from ....text import code_page
from .links import NO_LINK, Ref, no_items
from .objects import ORIGIN, WHITE, NiObject, Text


class NiExtraData(NiObject):
    """Only a block of this very class has a `payload`; subclasses have fields in its place."""

    next: Ref = NO_LINK
    byte_count: Annotated[int, Stated(U32, lambda extra: extra.usual_size())] = 0
    payload: Annotated[
        bytes, Bytes("byte_count"), When(lambda extra: type(extra) is NiExtraData)
    ] = b""

    def usual_size(self) -> int:
        return len(self.payload)


class BrickNiExtraData(NiExtraData): ...


class TES3ObjectExtraData(NiExtraData): ...


class NiStringExtraData(NiExtraData):
    text: Text = ""

    def usual_size(self) -> int:
        return 4 + len(code_page.encode(self.text, code_page.WINDOWS_1252))


class TextKey(Record):
    time: F32 = 0.0
    text: Text = ""


class NiTextKeyExtraData(NiExtraData):
    keys: Annotated[list[TextKey], ListOf(TextKey)] = no_items()


class NiVertWeightsExtraData(NiExtraData):
    weights: Annotated[Floats, Array("<f4", count=U16)] = empty("<f4")

    def usual_size(self) -> int:
        return 2 + 4 * len(self.weights)


class NiBinaryExtraData(NiExtraData):
    value: Annotated[bytes, Bytes(U32)] = b""


class NiBooleanExtraData(NiExtraData):
    value: U8 = 0


class NiIntegerExtraData(NiExtraData):
    value: U32 = 0


class NiFloatExtraData(NiExtraData):
    value: F32 = 0.0


class NiColorExtraData(NiExtraData):
    value: Vector4 = (*WHITE, 1.0)


class NiVectorExtraData(NiExtraData):
    value: Vector4 = (*ORIGIN, 0.0)


class NiIntegersExtraData(NiExtraData):
    values: Annotated[Integers, Array("<u4")] = empty("<u4")


class NiFloatsExtraData(NiExtraData):
    values: Annotated[Floats, Array("<f4")] = empty("<f4")


class NiStringsExtraData(NiExtraData):
    values: Annotated[list[str], ListOf(Text)] = no_items()
