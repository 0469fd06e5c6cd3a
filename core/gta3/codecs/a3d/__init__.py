"""A3D: the text in which the developers' tools wrote placed models and their collision."""

from .... import text
from ....errors import FormatError
from ....text.words import open_text
from .document import Document
from .hierarchy import depth_first, resolve_parents
from .parts import ColBox, ColMesh, ColSphere, Component, Shape
from .syntax import read_tree, write_tree
from .tree import Block, Remark, Row
from .values import ComponentValues, ShapeValues


def parse(data: bytes) -> Document:
    source, bom, final_line_end = open_text(data)
    try:
        document = Document(read_tree(source), text.line_end(source), bom, final_line_end)
        _check(document)
    except FormatError as error:
        line = text.line_at(source, error.offset or 0)
        raise FormatError(error.cause, line=line) from None
    return document


def _check(document: Document) -> None:
    if not document.root.children:
        raise FormatError("the file is empty: an A3D needs a Component")
    components = document.values()
    if not components and not all(isinstance(node, Remark) for node in document.root.children):
        raise FormatError("there is no Component block, so this is not an A3D of GTA III")
    depth_first(components, resolve_parents(components))


def serialise(document: Document) -> bytes:
    source = write_tree(document.root, document.line_end)
    if not document.final_line_end:
        source = source.removesuffix(document.line_end)
    data = text.encode(source, document.bom)
    parse(data)  # The tree can be edited freely, and this finds a fault together with its line.
    return data


def summarise(document: Document) -> dict[str, object]:
    components = document.components
    meshes = [mesh for component in components for mesh in component.meshes]
    names = {component.name.lower() for component in components}
    return {
        "components": len(components),
        "models": len(names),
        "timed": sum(bool(each.attributes.get("Is time object")) for each in components),
        "boxes": sum(len(component.boxes) for component in components),
        "spheres": sum(len(component.spheres) for component in components),
        "meshes": len(meshes),
        "vertices": sum(len(mesh.vertices) for mesh in meshes),
        "triangles": sum(len(mesh.faces) for mesh in meshes),
        "missing_parents": sorted({each.parent.lower() for each in components} - names - {"root"}),
    }
