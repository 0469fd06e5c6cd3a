"""MMB: a mesh with vertex animations, such as a face, a bow or a flag."""

from dataclasses import field
from typing import Annotated

from ...binary import F32, I32, U8, U16, U32, Array, Count, Floats, Integers, ListOf, Record, empty
from ...errors import FormatError
from ...text import shown
from .chunks import Chunk, Chunked
from .fields import Line, Source, check_indices
from .mesh import AFTER_MESH, GAME_OF_VERSION, MESH_CHUNK, Mesh

MAX_FRAMES = 100_000


class Animation(Record):
    noun = "animation"

    name: Line = ""
    blend_in: F32 = 0.01
    blend_out: F32 = -0.01
    """Both are the change of its weight in a millisecond."""
    duration: F32 = 0.0
    """The script's hold time, in milliseconds."""
    layer: I32 = 1
    speed: F32 = 0.025
    """In frames a millisecond."""
    flags: U8 = 0
    vertex_count: Annotated[int, Count(U32, "vertices")] = 0
    frame_count: Annotated[int, Count(U32, "samples")] = 0
    vertices: Annotated[Integers, Array("<u4", count="vertex_count")] = empty("<u4")
    """The vertices that move."""
    samples: Annotated[Floats, Array("<f4", "vertex_count", 3, count="frame_count")] = empty(
        "<f4", 0, 3
    )
    """By frame and then by moving vertex: the offset from `Document.rest_positions`."""

    def check(self) -> None:
        if self.frame_count > MAX_FRAMES:
            raise FormatError(f"{self.frame_count:,} frames; the limit is {MAX_FRAMES:,}")


class Document(Chunked):
    noun = "morph mesh"
    chunks = (
        Chunk(0xE000, "opening"),
        Chunk(0xE020, "header", ("version", "name")),
        MESH_CHUNK,
        Chunk(AFTER_MESH, "rest positions", ("rest_positions",)),
        Chunk(0xE010, "sources", ("sources",)),
        Chunk(0xE030, "animations", ("animations",)),
    )

    version: U32 = 3
    name: Line = ""
    mesh: Mesh = field(default_factory=Mesh)
    rest_positions: Annotated[
        Floats, Array("<f4", 3, count=lambda document: len(document.mesh.positions))
    ] = empty("<f4", 3)
    sources: Annotated[list[Source], ListOf(Source, U16)] = field(default_factory=list)
    animations: Annotated[list[Animation], ListOf(Animation, U16)] = field(default_factory=list)

    def check(self) -> None:
        for animation in self.animations:
            user = f"the animation {shown(animation.name)}"
            check_indices(animation.vertices, len(self.mesh.positions), user, "vertex")


parse, serialise = Document.from_bytes, Document.to_bytes


def summarise(document: Document) -> dict[str, object]:
    return {
        "name": document.name,
        "compiled_by": GAME_OF_VERSION[document.mesh.version],
        **document.mesh.summarise(),
        "animations": {each.name: len(each.samples) for each in document.animations},
    }
