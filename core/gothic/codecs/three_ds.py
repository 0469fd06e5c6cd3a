"""3DS: the static meshes from which the game compiles its items and worlds.

A chunk is a 16-bit id, a 32-bit length that counts those six bytes too, its data and its children.
"""

from collections.abc import Iterator
from dataclasses import field
from itertools import count
from typing import Annotated, Any, ClassVar, TypeVar

from ...binary import (
    F32,
    U16,
    U32,
    Array,
    Floats,
    Integers,
    Kind,
    Reader,
    Record,
    Vector,
    empty,
    write,
)
from ...errors import FormatError
from ...text import shown
from .fields import CString, check_indices

MAX_CHUNKS = 500_000
MAX_ROWS = 0xFFFF
"""The most vertices, and the most faces, of one object."""
ALL_EDGES_VISIBLE = 7

_HEADER_BYTES = 6

C = TypeVar("C", bound="Chunk")


class Chunk(Record):
    """By itself, one whose content is not understood."""

    noun = "chunk"
    holds: ClassVar[tuple[type["Chunk"], ...]] = ()
    """The kinds of children that are read. A chunk without any has no children."""

    id: int = 0
    children: list["Chunk"] = field(default_factory=list)
    unread: bytes = b""

    def all(self, kind: type[C]) -> list[C]:
        return [child for child in self.children if isinstance(child, kind)]

    def first(self, kind: type[C]) -> C | None:
        return next((child for child in self.children if isinstance(child, kind)), None)

    def ensure(self, kind: type[C]) -> C:
        """The child of this kind, which is added if there is none."""
        return self.first(kind) or self.add(kind())

    def add(self, child: C) -> C:
        """Ahead of the kinds that `holds` lists later, since readers expect that order."""
        later = self.holds[self.holds.index(type(child)) + 1 :]
        others = self.children if later else ()
        places = (at for at, each in enumerate(others) if isinstance(each, later))
        self.children.insert(next(places, len(self.children)), child)
        return child

    def discard(self, *kinds: type["Chunk"]) -> None:
        self.children = [child for child in self.children if not isinstance(child, kinds)]


class Named(Chunk):
    name: CString = ""


class MaterialName(Named):
    id: int = 0xA000


class ByteColour(Chunk):
    id: int = 0x0011
    rgb: Annotated[tuple[int, ...], Vector(3, "B")] = (255, 255, 255)


class LinearByteColour(ByteColour):
    id: int = 0x0012


class FloatColour(Chunk):
    id: int = 0x0010
    rgb: Annotated[tuple[float, ...], Vector(3, "f")] = (1.0, 1.0, 1.0)


class Diffuse(Chunk):
    holds = (ByteColour, FloatColour, LinearByteColour)
    id: int = 0xA020


class Percentage(Chunk):
    id: int = 0x0030
    per_cent: U16 = 100


class Transparency(Chunk):
    holds = (Percentage,)
    id: int = 0xA050


class FileName(Named):
    id: int = 0xA300


class TextureMap(Chunk):
    holds = (Percentage, FileName)
    id: int = 0xA200


class Material(Chunk):
    noun = "material"
    holds = (MaterialName, Diffuse, Transparency, TextureMap)
    id: int = 0xAFFF

    @property
    def name(self) -> str:
        return (self.first(MaterialName) or MaterialName()).name

    @property
    def texture(self) -> str:
        return ((self.first(TextureMap) or TextureMap()).first(FileName) or FileName()).name


class Vertices(Chunk):
    """In world space, Z up."""

    id: int = 0x4110
    positions: Annotated[Floats, Array("<f4", 3, count=U16)] = empty("<f4", 3)


class UVs(Chunk):
    """One a vertex, with v running upwards."""

    id: int = 0x4140
    uvs: Annotated[Floats, Array("<f4", 2, count=U16)] = empty("<f4", 2)


class Axes(Chunk):
    """The object's axes and origin, which the game ignores."""

    id: int = 0x4160
    matrix: Annotated[tuple[float, ...], Vector(12, "f")] = (1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)


class MaterialFaces(Named):
    id: int = 0x4130
    faces: Annotated[Integers, Array("<u2", count=U16)] = empty("<u2")


class _Groups(Kind):
    """They have no count of their own."""

    _ROWS = Array("<u4", count=int)

    def read(self, reader: Reader, record: Any) -> Integers:
        return self._ROWS.read(reader, reader.remaining // 4)

    def write(self, out: bytearray, value: Integers, record: Any) -> None:
        self._ROWS.write(out, value, len(value))


class Smoothing(Chunk):
    """A bit for each group that a face is in."""

    id: int = 0x4150
    groups: Annotated[Integers, _Groups()] = empty("<u4")


class Faces(Chunk):
    holds = (MaterialFaces, Smoothing)
    id: int = 0x4120
    faces: Annotated[Integers, Array("<u2", 4, count=U16)] = empty("<u2", 4)
    """Three vertices, counter-clockwise, and flags for the edges that 3ds Max draws."""


class Mesh(Chunk):
    noun = "mesh"
    holds = (Vertices, UVs, Axes, Faces, Smoothing)
    id: int = 0x4100

    @property
    def positions(self) -> Floats:
        return (self.first(Vertices) or Vertices()).positions

    @property
    def faces(self) -> Faces:
        return self.first(Faces) or Faces()

    @property
    def smoothing(self) -> Smoothing | None:
        """Some exporters put it beside the faces, not among their children."""
        return self.faces.first(Smoothing) or self.first(Smoothing)

    def check_indices(self) -> None:
        faces = self.faces
        check_indices(faces.faces[:, :3], len(self.positions), "a face", "vertex")
        for each in faces.all(MaterialFaces):
            check_indices(each.faces, len(faces.faces), f"the material {shown(each.name)}", "face")


class Object(Named):
    noun = "object"
    holds = (Mesh,)
    id: int = 0x4000


class MeshVersion(Chunk):
    id: int = 0x3D3E
    version: U32 = 3


class Scale(Chunk):
    id: int = 0x0100
    scale: F32 = 1.0


class Editor(Chunk):
    holds = (MeshVersion, Material, Scale, Object)
    id: int = 0x3D3D


class NodeHeader(Named):
    """It names an object."""

    id: int = 0xB010
    flags: U32 = 0
    parent: U16 = 0xFFFF


class ObjectNode(Chunk):
    holds = (NodeHeader,)
    id: int = 0xB002

    @property
    def name(self) -> str:
        return (self.first(NodeHeader) or NodeHeader()).name


class Keyframer(Chunk):
    """The game ignores it, but other programs show only the objects that it lists."""

    holds = (ObjectNode,)
    id: int = 0xB000


class Version(Chunk):
    id: int = 0x0002
    version: U32 = 3


class Document(Chunk):
    noun = "3DS"
    holds = (Version, Editor, Keyframer)
    id: int = 0x4D4D
    trailing: bytes = b""

    @classmethod
    def new(cls) -> "Document":
        return cls(children=[Version(), Editor(children=[MeshVersion(), Scale()])])

    @property
    def materials(self) -> list[Material]:
        return (self.first(Editor) or Editor()).all(Material)

    @property
    def meshes(self) -> list[tuple[Object, Mesh]]:
        """Lights and cameras are objects too, but have none."""
        objects = (self.first(Editor) or Editor()).all(Object)
        return [(each, mesh) for each in objects if (mesh := each.first(Mesh))]

    @property
    def material_faces(self) -> list[MaterialFaces]:
        return [each for _, mesh in self.meshes for each in mesh.faces.all(MaterialFaces)]


def parse(data: bytes) -> Document:
    if not data.startswith(b"MM"):
        raise FormatError('this is not a 3DS, which starts with "MM"', offset=0)
    reader = Reader(data)
    document = _read_chunk(reader, (Document,), count(1))
    assert isinstance(document, Document)
    document.trailing = reader.rest()
    return document


def _read_chunk(reader: Reader, kinds: tuple[type[Chunk], ...], numbers: Iterator[int]) -> Chunk:
    start = reader.offset
    if next(numbers) > MAX_CHUNKS:
        raise reader.error(f"more than {MAX_CHUNKS:,} chunks. The file is damaged")
    id, length = reader.read(U16), reader.read(U32)
    if not _HEADER_BYTES <= length <= reader.end - start:
        cause = f"chunk 0x{id:04X} declares {length:,} bytes, but {reader.end - start:,} remain"
        raise reader.error(f"{cause}. The file is cut off or damaged", start)
    content = reader.section(length - _HEADER_BYTES)
    chunk = content.read(next((kind for kind in kinds if kind.id == id), Chunk))
    chunk.id = id
    while chunk.holds and content.remaining >= _HEADER_BYTES:
        chunk.children.append(_read_chunk(content, chunk.holds, numbers))
    chunk.unread = content.rest()
    _check(chunk, start)
    return chunk


def _check(chunk: Chunk, offset: int | None = None) -> None:
    if isinstance(chunk, Object) and (mesh := chunk.first(Mesh)):
        try:
            mesh.check_indices()
        except FormatError as error:
            error.offset, error.part = offset, f"object {shown(chunk.name)}"
            raise


def serialise(document: Document) -> bytes:
    out = bytearray()
    _write_chunk(out, document)
    return bytes(out + document.trailing)


def _write_chunk(out: bytearray, chunk: Chunk) -> None:
    _check(chunk)
    content = bytearray()
    write(content, type(chunk), chunk)
    for child in chunk.children:
        _write_chunk(content, child)
    content += chunk.unread
    write(out, U16, chunk.id)
    write(out, U32, len(content) + _HEADER_BYTES)
    out += content


def summarise(document: Document) -> dict[str, object]:
    meshes = [mesh for _, mesh in document.meshes]
    return {
        "objects": len(meshes),
        "vertices": sum(len(mesh.positions) for mesh in meshes),
        "triangles": sum(len(mesh.faces.faces) for mesh in meshes),
        "materials": len(document.materials),
        "textures": sorted({each.texture for each in document.materials} - {""}),
    }
