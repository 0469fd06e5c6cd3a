"""Little-endian binary layouts, declared once and used for both reading and writing.

    class Mesh(Record):                     # a keyword-only dataclass; fields in file order
        noun = "mesh"                       # refusals then say: byte 12, mesh "body": ...
        name: Annotated[str, String(U32)] = ""
        origin: Vector3 = (0.0, 0.0, 0.0)
        count: Annotated[int, Count(U16, "vertices")] = 0       # worked out on writing
        has_normals: Annotated[int, Flag(U32, "normals")] = 0   # likewise
        vertices: Annotated[Floats, Array("<f4", 3, count="count")] = empty("<f4", 3)
        normals: Annotated[Floats | None, Array("<f4", 3, count=U16), When("has_normals")] = None
        parts: Annotated[list[Part], ListOf(Part, count=U32)] = field(default_factory=list)

    reader = Reader(data)
    mesh = reader.read(Mesh)                # also reader.read(U32), reader.read(String(U16))
    out = bytearray()
    write(out, Mesh, mesh)

A count is a number, an integer type stored just before the items, the name of an earlier field, or
a function of the record. A subclass's fields follow its parent's. A field with no kind is not
stored. For a new kind of field, subclass `Kind`; for rules between fields, override `Record.check`.
A count or size that real files sometimes get wrong is `Stated`.
"""

from .arrays import Array, Floats, Integers, Rows, empty
from .kinds import Kind, Reader, kind_of, write
from .numbers import (
    F32,
    I8,
    I16,
    I32,
    U8,
    U16,
    U32,
    Matrix,
    Matrix3,
    Matrix4,
    Scalar,
    Vector,
    Vector2,
    Vector3,
    Vector4,
)
from .records import Count, Derived, Flag, Record, Stated, When, stored_fields
from .sequences import Bytes, ListOf, Rest, String

__all__ = [
    "F32", "I8", "I16", "I32", "U8", "U16", "U32",
    "Array", "Bytes", "Count", "Derived", "Flag", "Floats", "Integers", "Kind", "ListOf",
    "Matrix", "Matrix3", "Matrix4", "Reader", "Record", "Rest", "Rows", "Scalar", "Stated",
    "String",
    "Vector", "Vector2", "Vector3", "Vector4", "When",
    "empty", "kind_of", "stored_fields", "write",
]  # fmt: skip
