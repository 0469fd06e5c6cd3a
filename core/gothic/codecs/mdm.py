"""MDM: a model's meshes, which are rigid attachments to nodes and soft skins."""

from dataclasses import field
from typing import Annotated

from ...binary import U16, U32, Count, ListOf
from . import mrm
from .chunks import Chunk, Chunked
from .fields import Line, Source
from .skin import Skin

GOTHIC_2_MODEL = 0x04090506


class Document(Chunked):
    noun = "model mesh"
    chunks = (
        Chunk(0xD000, "header", ("version",)),
        Chunk(0xD010, "source", ("source",)),
        Chunk(0xD020, "attachments", ("attached_to",), ("attachments",), only_with="attachments"),
        Chunk(0xD030, "skins", ("checksum", "skin_count"), ("skins",), only_with="skins"),
        Chunk(0xD040, "end", closes=True),
    )

    version: U32 = GOTHIC_2_MODEL
    source: Source = field(default_factory=Source)
    attached_to: Annotated[list[str], ListOf(Line, U16, "nodes with a mesh")] = field(
        default_factory=list
    )
    """For each attachment, the name of the node in whose space it is."""
    attachments: Annotated[
        list[mrm.Document], ListOf(mrm.Document, count=lambda model: len(model.attached_to))
    ] = field(default_factory=list)
    checksum: U32 = 0
    """The hierarchy's. A file without skins stores none."""
    skin_count: Annotated[int, Count(U16, "skins")] = 0
    skins: Annotated[list[Skin], ListOf(Skin, count="skin_count")] = field(default_factory=list)


parse, serialise = Document.from_bytes, Document.to_bytes


def summarise(document: Document) -> dict[str, object]:
    attachments = zip(document.attached_to, document.attachments, strict=False)
    return {
        "skins": [skin.mesh.summarise() for skin in document.skins],
        "attachments": {node: attachment.mesh.summarise() for node, attachment in attachments},
        "checksum": document.checksum if document.skins else None,
        "source": document.source.path,
    }
