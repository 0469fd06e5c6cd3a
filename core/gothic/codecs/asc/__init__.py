"""ASC: 3ds Max's ASCII export, from which Gothic compiles its models and animations."""

import re

from ....text import decode, encode, line_end
from ....text.spacing import first_indent
from .consistency import check
from .document import Document, Timing
from .material import Material
from .mesh import Mesh
from .node import BONE_PREFIX, Node, Track, matrices
from .skin import Skin
from .tree import Entry, read_tree, write_tree

_TRACK = re.compile(rb"\*CONTROL_[A-Z]++_TRACK\s*+\{")
_RESTATED = re.compile(rb"\n[ \t]*+\*(?:TM_(?:POS|ROTA|SCALE)|INHERIT_)[^\r\n*{}]*+\r?(?=\n)")
"""The lines of a *NODE_TM that add nothing to its matrix."""


def parse(data: bytes) -> Document:
    text, bom = decode(data)
    root = read_tree(text)
    document = Document(root, line_end(text), first_indent(part.lead for part in root.walk()), bom)
    check(document)
    return document


def without_samples(data: bytes) -> bytes:
    """The file at rest, which is far quicker to parse where only its nodes matter."""
    kept, start = [], 0
    while (track := _TRACK.search(data, start)) and (end := data.find(b"}", track.end()) + 1):
        kept.append(data[start : track.start()])
        start = end
    return _RESTATED.sub(b"", b"".join([*kept, data[start:]]))


def serialise(document: Document) -> bytes:
    text = write_tree(document.root, document.line_end, document.indent)
    check(document)
    return encode(text, document.bom)


def summarise(document: Document) -> dict[str, object]:
    nodes, timing = document.nodes, document.timing
    meshes = [mesh for node in nodes if (mesh := node.shape)]
    materials = [part for whole in document.materials for part in whole.materials or [whole]]
    return {
        "exporter": document.exporter.strip(),
        "nodes": len(nodes),
        "animated_nodes": sum(node.animated for node in nodes),
        "skins": len(document.skins),
        "meshes": len(meshes),
        "vertices": sum(len(mesh.vertices) for mesh in meshes),
        "triangles": sum(len(mesh.faces) for mesh in meshes),
        "mesh_frames": max((len(node.mesh_frames) for node in nodes), default=0),
        "first_frame": timing.first_frame,
        "last_frame": timing.last_frame,
        "fps": timing.fps,
        "materials": [material.name for material in materials],
        "textures": sorted({material.bitmap for material in materials} - {""}),
    }
