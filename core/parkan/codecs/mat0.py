"""MAT0, an entry of Material.lib: a material's phases, and the animations that run through them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import numpy as np

from ...binary import I8, U8, U16, U32, Array, Bytes, ListOf, Reader, Record, Rows, Vector, empty
from ...text import code_page

BLEND_MODES = ("opaque", "blend", "add", "multiply", "multiply twice")
MAX_ANIMATIONS = 19
KEY = np.dtype([("phase", "<u2"), ("time", "<u2"), ("unknown", "<u2")])

# Each version from 2 to 4 adds to the header: two bytes, a float and another four bytes.
_METADATA_BYTES = (0, 0, 2, 6, 10)

Colour = Annotated[tuple[int, ...], Vector(4, "B")]
"""Red, green and blue from 0 to 255, and alpha from 0 to 100."""


class Phase(Record):
    noun = "phase"

    ambient: Colour
    diffuse: Colour
    specular: Colour
    emissive: Colour
    specular_power: U8
    page: I8
    """Which of its texture's rectangles it shows, or -1 for all of it."""
    texture_field: Annotated[bytes, Bytes(16)]

    @property
    def texture(self) -> str:
        """Empty for a surface that is meant to have none."""
        return code_page.decode(self.texture_field.partition(b"\0")[0])


class Animation(Record):
    noun = "animation"

    flags: U32
    """The low three bits are the way that it plays; the rest say what is blended between keys."""
    keys: Annotated[Rows, Array(KEY, count=U16)] = empty(KEY)


@dataclass
class Material:
    flags: int = 0
    metadata: bytes = b""
    phases: list[Phase] = field(default_factory=list)
    animations: list[Animation] = field(default_factory=list)

    @cached_property
    def textures(self) -> list[str]:
        """Each once, in the order of the phases."""
        return list(dict.fromkeys(phase.texture for phase in self.phases if phase.texture))

    @property
    def blend_mode(self) -> str | None:
        index = self.flags >> 2 & 0xF
        return BLEND_MODES[index] if index < len(BLEND_MODES) else None


def read(data: bytes, version: int, flags: int = 0) -> Material:
    """`flags` and `version` are the first and second attributes of the archive's entry."""
    reader = Reader(data)
    phases, animations = reader.read(U16), reader.read(U16)
    return Material(
        flags,
        reader.take(_METADATA_BYTES[min(version, len(_METADATA_BYTES) - 1)], "the header"),
        reader.read(ListOf(Phase, phases, "phases")),
        reader.read(ListOf(Animation, animations, "animations")),
    )
