"""MDL: an MDH and then an MDM, in one file."""

from dataclasses import dataclass, field

from ...binary import Reader
from . import mdh, mdm


@dataclass
class Document:
    hierarchy: mdh.Document = field(default_factory=mdh.Document)
    meshes: mdm.Document = field(default_factory=mdm.Document)


def parse(data: bytes) -> Document:
    reader = Reader(data)
    document = Document(reader.read(mdh.Document), reader.read(mdm.Document))
    document.meshes.trailing = reader.rest()
    return document


def serialise(document: Document) -> bytes:
    return mdh.serialise(document.hierarchy) + mdm.serialise(document.meshes)


def summarise(document: Document) -> dict[str, object]:
    return {
        **mdm.summarise(document.meshes),
        **mdh.summarise(document.hierarchy),
        "source": document.meshes.source.path,
    }
