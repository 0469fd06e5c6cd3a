"""COL, version 1: collision models, one after another."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ...binary import (
    F32,
    U16,
    U32,
    Array,
    Floats,
    Kind,
    Reader,
    Record,
    Rest,
    Rows,
    Vector3,
    empty,
    write,
)
from ...binary.arrays import check_indices
from ...binary.kinds import kind_of
from ...errors import FormatError
from ...text import code_page

SIGNATURE = b"COLL"
NAME_BYTES = 22
MAX_MODELS = 100_000

_SURFACE = [("surface", "u1"), ("piece", "u1"), ("brightness", "u1"), ("light", "u1")]
SPHERE = np.dtype([("radius", "<f4"), ("centre", "<f4", 3), *_SURFACE])
BOX = np.dtype([("minimum", "<f4", 3), ("maximum", "<f4", 3), *_SURFACE])
FACE = np.dtype([("indices", "<u4", 3), *_SURFACE])
"""Faces are clockwise."""

_LATER_VERSIONS = (b"COL2", b"COL3", b"COL4")


class _Name(Kind):
    """Text up to a NUL, in a field whose remaining bytes are the model's `after_name`."""

    min_size = NAME_BYTES

    def read(self, reader: Reader, record: Any) -> str:
        stored = reader.take(NAME_BYTES, "the name")
        name = stored.partition(b"\0")[0]
        record.after_name = stored[len(name) :]
        return code_page.decode(name)

    def write(self, out: bytearray, value: str, record: Any) -> None:
        name, leftovers = code_page.encode(value), record.after_name
        if b"\0" in name:
            raise FormatError("the name has a NUL character. Rename the model")
        if leftovers is not None and len(name + leftovers) == NAME_BYTES:
            out += name + leftovers
        elif len(name) < NAME_BYTES:
            out += name.ljust(NAME_BYTES, b"\0")
        else:
            cause = f"the name has {len(name)} letters; a COL holds {NAME_BYTES - 1}. Shorten it"
            raise FormatError(cause)


class Model(Record):
    """The bounds enclose the visible model too, so writing never recomputes them."""

    noun = "model"

    name: Annotated[str, _Name()] = ""
    after_name: bytes | None = None
    """The NUL and the leftovers behind it, kept while the name keeps its length."""
    id: U16 = 0
    radius: F32 = 0.0
    centre: Vector3 = (0.0, 0.0, 0.0)
    minimum: Vector3 = (0.0, 0.0, 0.0)
    maximum: Vector3 = (0.0, 0.0, 0.0)
    spheres: Annotated[Rows, Array(SPHERE)] = empty(SPHERE)
    lines: Annotated[Floats, Array("<f4", 2, 3)] = empty("<f4", 2, 3)
    boxes: Annotated[Rows, Array(BOX)] = empty(BOX)
    vertices: Annotated[Floats, Array("<f4", 3)] = empty("<f4", 3)
    faces: Annotated[Rows, Array(FACE)] = empty(FACE)
    trailing: Annotated[bytes, Rest()] = b""

    def check(self) -> None:
        if len(self.faces):
            check_indices(self.faces["indices"], len(self.vertices))


@dataclass
class Document:
    models: list[Model] = field(default_factory=list)
    trailing: bytes = b""
    """Padding, as a file taken from an IMG archive has."""


def joined(tables: Iterable[NDArray[Any]], dtype: np.dtype[Any]) -> NDArray[Any]:
    """The rows of many models. `np.concatenate` would compare the columns of each table anew."""
    return np.frombuffer(b"".join([table.tobytes() for table in tables]), dtype)


def parse(data: bytes) -> Document:
    reader = Reader(data)
    if data.count(SIGNATURE) > MAX_MODELS:
        raise FormatError(f"the file has more than {MAX_MODELS:,} models. Split it")
    models: list[Model] = []
    while data.startswith(SIGNATURE, reader.offset):
        reader.skip(len(SIGNATURE))
        body = reader.section(kind_of(U32).read(reader, None), f"model {len(models) + 1}")
        models.append(kind_of(Model).read(body, None))
    start, rest = reader.offset, reader.rest()
    if rest.startswith(_LATER_VERSIONS):
        cause = f"this is {rest[:4].decode()}, from San Andreas. Save it as version 1 (COLL)"
        raise reader.error(cause, start)
    if not models:
        raise reader.error('this is not a COL file: it does not start with "COLL"', start)
    if rest and (SIGNATURE in rest or SIGNATURE.startswith(rest)):
        raise reader.error("a model should start here. The file is cut off or damaged", start)
    return Document(models, rest)


def serialise(document: Document) -> bytes:
    if not document.models:
        raise FormatError("there is no collision model to write. Add one")
    out = bytearray()
    for model in document.models:
        body = bytearray()
        write(body, Model, model)
        out += SIGNATURE
        write(out, U32, len(body))
        out += body
    return bytes(out + document.trailing)


def summarise(document: Document) -> dict[str, object]:
    models = document.models
    return {
        "models": len(models),
        "spheres": sum(len(model.spheres) for model in models),
        "boxes": sum(len(model.boxes) for model in models),
        "vertices": sum(len(model.vertices) for model in models),
        "triangles": sum(len(model.faces) for model in models),
        "trailing_bytes": len(document.trailing),
    }
