"""Properties, which say how shapes are drawn and pass down from a node to its shapes."""

from dataclasses import field
from enum import IntEnum
from typing import Annotated, Any

from ....binary import (
    F32,
    I16,
    U8,
    U16,
    U32,
    Matrix,
    Reader,
    Record,
    Vector3,
)
from ....binary.sequences import Counted
from ....errors import FormatError
from .links import NO_LINK, HoldsRecords, Ref
from .objects import BLACK, WHITE, NiObjectNET


class NiProperty(NiObjectNET):
    flags: U16 = 0


class NiDitherProperty(NiProperty): ...


class NiShadeProperty(NiProperty): ...


class NiSpecularProperty(NiProperty): ...


class NiWireframeProperty(NiProperty): ...


class NiZBufferProperty(NiProperty): ...


class NiAlphaProperty(NiProperty):
    threshold: U8 = 0


class NiFogProperty(NiProperty):
    depth: F32 = 1.0
    color: Vector3 = BLACK


class NiMaterialProperty(NiProperty):
    ambient_color: Vector3 = WHITE
    diffuse_color: Vector3 = WHITE
    specular_color: Vector3 = BLACK
    emissive_color: Vector3 = BLACK
    glossiness: F32 = 0.0
    alpha: F32 = 1.0


class NiStencilProperty(NiProperty):
    """A `draw_mode` of 3 draws both sides of a face."""

    enabled: U8 = 0
    function: U32 = 0
    reference: U32 = 0
    mask: U32 = 0xFFFFFFFF
    fail_action: U32 = 0
    depth_fail_action: U32 = 0
    pass_action: U32 = 0
    draw_mode: U32 = 0


class NiVertexColorProperty(NiProperty):
    vertex_mode: U32 = 2
    lighting_mode: U32 = 1


class TextureSlot(IntEnum):
    BASE = 0
    DARK = 1
    DETAIL = 2
    GLOSS = 3
    GLOW = 4
    BUMP = 5
    DECAL = 6


_BUMP = int(TextureSlot.BUMP)


class TextureMap(Record):
    """`present` is the file's way of saying true, which is any number but 0."""

    present: U32 = 1
    source: Ref = NO_LINK
    clamp_mode: U32 = 3
    filter_mode: U32 = 2
    uv_set: U32 = 0
    ps2_l: I16 = 0
    ps2_k: I16 = -75
    unknown: U16 = 0


class BumpMap(TextureMap):
    luma_scale: F32 = 1.0
    luma_offset: F32 = 0.0
    matrix: Annotated[tuple[tuple[float, ...], ...], Matrix(2, 2)] = ((1.0, 0.0), (0.0, 1.0))


class _Maps(Counted, HoldsRecords):
    item_class = TextureMap
    ABSENT = bytes(4)

    def read(self, reader: Reader, record: Any) -> list[TextureMap | None]:
        count = self.read_count(reader, record, 4)
        maps: list[TextureMap | None] = [None] * count
        data, end = reader.data, reader.offset
        for slot in range(count):
            start, end = end, end + 4
            if data[start:end] != self.ABSENT:
                reader.offset = start
                maps[slot] = self._class_of(slot).layout().read(reader, record)
                end = reader.offset
        reader.offset = end
        return maps

    def write(self, out: bytearray, value: list[TextureMap | None], record: Any) -> None:
        self.write_count(out, len(value), record)
        for slot, texture in enumerate(value):
            if texture is None or not texture.present:
                out += self.ABSENT
            elif type(texture) is self._class_of(slot):
                texture.layout().write(out, texture, record)
            else:
                raise FormatError(f"texture slot {slot} needs a {self._class_of(slot).__name__}")

    @staticmethod
    def _class_of(slot: int) -> type[TextureMap]:
        return BumpMap if slot == _BUMP else TextureMap


class NiTexturingProperty(NiProperty):
    """`maps` is indexed by `TextureSlot`; further decals follow the first."""

    apply_mode: U32 = 2
    maps: Annotated[list[TextureMap | None], _Maps(U32)] = field(
        default_factory=lambda: [None] * len(TextureSlot)
    )
