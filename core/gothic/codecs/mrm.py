"""MRM: a static mesh, compiled from a 3DS."""

from dataclasses import field

from .chunks import Chunk, Chunked
from .mesh import AFTER_MESH, GAME_OF_VERSION, MESH_CHUNK, Mesh


class Document(Chunked):
    noun = "static mesh"
    chunks = (MESH_CHUNK, Chunk(AFTER_MESH, "end", closes=True))

    mesh: Mesh = field(default_factory=Mesh)


parse, serialise = Document.from_bytes, Document.to_bytes


def summarise(document: Document) -> dict[str, object]:
    mesh = document.mesh
    return {
        "compiled_by": GAME_OF_VERSION[mesh.version],
        **mesh.summarise(),
        "materials": [submesh.material.name for submesh in mesh.submeshes],
    }
