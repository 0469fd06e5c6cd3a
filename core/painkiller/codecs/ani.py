"""ANI: one animation, as a track of matrices for each bone."""

from dataclasses import field
from math import isfinite
from typing import Annotated

import numpy as np

from ...binary import (
    F32,
    U32,
    Array,
    ListOf,
    Reader,
    Record,
    Rest,
    Rows,
    String,
    empty,
    write,
)
from ...text import code_page

MAGIC = b"skel"

#: The matrix is for row vectors and relative to the bone's parent; it replaces the rest matrix.
KEY = np.dtype([("time", "<f4"), ("matrix", "<f4", (4, 4))])


class Track(Record):
    noun = "track"

    name: Annotated[str, String(U32, code_page.LATIN_1)] = ""
    keys: Annotated[Rows, Array(KEY)] = empty(KEY)


class Document(Record):
    duration: F32 = 0.0
    tracks: Annotated[list[Track], ListOf(Track)] = field(default_factory=list)
    trailing: Annotated[bytes, Rest()] = b""


def parse(data: bytes) -> Document:
    reader = Reader(data, len(MAGIC))
    if not data.startswith(MAGIC):
        raise reader.error('this is not a Painkiller animation: it does not start with "skel"', 0)
    return reader.read(Document)


def serialise(document: Document) -> bytes:
    out = bytearray(MAGIC)
    write(out, Document, document)
    return bytes(out)


def summarise(document: Document) -> dict[str, object]:
    return {
        "duration": float(document.duration) if isfinite(document.duration) else None,
        "tracks": len(document.tracks),
        "keys": sum(len(track.keys) for track in document.tracks),
        "bone_names": [track.name for track in document.tracks],
    }
