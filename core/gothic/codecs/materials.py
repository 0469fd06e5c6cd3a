"""The materials of a compiled mesh, which it holds in a small binary ZenGin archive."""

import re
from dataclasses import dataclass, field, replace
from typing import Annotated

from ...binary import F32, U8, U16, U32, Reader, Record, Rest, Vector, Vector2, When, write
from ...errors import FormatError
from ...text import shown
from .fields import CString

GOTHIC_1_MATERIAL, GOTHIC_2_MATERIAL = 0x4400, 0x9C03

_CLASS = "zCMaterial"
_SIZE_BYTES = 4
_NEW_HEADER = (
    b"ZenGin Archive\nver 1\nzCArchiverGeneric\nBINARY\nsaveGame 0\nEND\nobjects %-9d\nEND\n\n"
)
_HEADER = re.compile(
    rb"ZenGin Archive\n[^\0]{0,80}?\nBINARY\n[^\0]{0,400}?\nobjects [^\n\0]{1,20}\nEND\n\n"
)
_IN_GOTHIC_2 = When(lambda material: material.version != GOTHIC_1_MATERIAL)


class Material(Record):
    noun = "material"

    version: U16 = GOTHIC_2_MATERIAL
    object_index: U32 = 0
    """Set on writing."""
    object_name: CString = "%"
    class_name: CString = _CLASS
    name: CString = "MATERIAL"
    group: U8 = 0
    """What it sounds like underfoot."""
    colour: Annotated[tuple[int, ...], Vector(4, "B")] = (255, 255, 255, 255)
    """Blue, green, red and alpha."""
    smooth_angle: F32 = 60.0
    texture: CString = ""
    texture_scale: CString = "1 1"
    """Two numbers as text: the texture's size in pixels, in compiled files."""
    texture_fps: F32 = 0.0
    texture_scrolls: U8 = 0
    texture_scroll: CString = "0 0"
    no_collision: U8 = 0
    no_lightmap: U8 = 0
    keeps_detail: U8 = 0
    detail_texture: CString = ""
    detail_scale: Annotated[F32, _IN_GOTHIC_2] = 1.0
    force_occluder: Annotated[U8, _IN_GOTHIC_2] = 0
    environment_mapping: Annotated[U8, _IN_GOTHIC_2] = 0
    environment_strength: Annotated[F32, _IN_GOTHIC_2] = 1.0
    wave_mode: Annotated[U8, _IN_GOTHIC_2] = 0
    wave_speed: Annotated[U8, _IN_GOTHIC_2] = 2
    wave_amplitude: Annotated[F32, _IN_GOTHIC_2] = 30.0
    wave_grid_size: Annotated[F32, _IN_GOTHIC_2] = 100.0
    ignores_sun: Annotated[U8, _IN_GOTHIC_2] = 0
    alpha_function: Annotated[U8, _IN_GOTHIC_2] = 1
    """From 0: default, none, blend, add, subtract, multiply, multiply twice."""
    default_mapping: Vector2 = (2.34375, 2.34375)
    unread: Annotated[bytes, Rest()] = b""
    listed_as: str | None = None
    """The name ahead of the object, where that is not `name`."""

    def check(self) -> None:
        if self.class_name != _CLASS:
            raise FormatError(f"expected a {_CLASS}, but found {shown(self.class_name)}")
        if self.version == GOTHIC_1_MATERIAL:
            for name in GOTHIC_2_FIELDS:
                if getattr(self, name) != getattr(Material, name):
                    raise FormatError(f"a material of Gothic 1 has no {name.replace('_', ' ')}")


GOTHIC_2_FIELDS = [
    name
    for name, hint in Material.__annotations__.items()
    if _IN_GOTHIC_2 in getattr(hint, "__metadata__", ())
]


@dataclass
class Archive:
    """What surrounds the materials. It is made anew when their number changes."""

    header: bytes = _NEW_HEADER % 0
    object_indices: list[int] = field(default_factory=list)


def read_materials(reader: Reader, count: int | None = None) -> tuple[list[Material], Archive]:
    """Without a `count`, that follows the archive's header."""
    header = _HEADER.match(reader.data, reader.offset, reader.end)
    if header is None:
        raise reader.error("expected a binary archive of materials. The file is damaged")
    reader.skip(len(header[0]))
    materials = []
    for _ in range(reader.read(U32) if count is None else count):
        listed_as = reader.read(CString)
        material = reader.section(reader.read(U32) - _SIZE_BYTES, "a material").read(Material)
        material.listed_as = None if listed_as == material.name else listed_as
        materials.append(material)
    return materials, Archive(header[0], [material.object_index for material in materials])


def write_materials(
    out: bytearray, materials: list[Material], archive: Archive, *, counted: bool = False
) -> None:
    if len(archive.object_indices) != len(materials):
        archive = Archive(_NEW_HEADER % len(materials), list(range(len(materials))))
    out += archive.header
    if counted:
        write(out, U32, len(materials))
    for material, index in zip(materials, archive.object_indices, strict=True):
        content = bytearray()
        write(content, Material, replace(material, object_index=index))
        write(out, CString, material.name if material.listed_as is None else material.listed_as)
        write(out, U32, len(content) + _SIZE_BYTES)
        out += content
