"""What must agree within an ASC file: counts, indices and the hierarchy."""

import numpy as np

from ....errors import FormatError
from ....text import shown
from .document import HEADER, Document
from .layouts import LAYOUTS
from .material import MaterialList
from .mesh import Mesh
from .node import NODE_KEYS, Node
from .rows import Table
from .tree import Entry


def check(document: Document) -> None:
    _check_outline(document)
    block = document.root.find("MATERIAL_LIST")
    if block and not _is_bare(block):
        _check_materials(MaterialList(block))
    nodes, material_count = document.nodes, len(document.materials)
    for node in nodes:
        try:
            _check_node(node, material_count)
        except FormatError as error:
            error.part = f"node {shown(node.name)}"
            raise
    _check_hierarchy(nodes, document.parent_indices())
    _check_skins(document, nodes)


def _check_outline(document: Document) -> None:
    if not document.root.find(HEADER, "SCENE", *NODE_KEYS):
        raise FormatError(f"this is not an ASC model, which starts with *{HEADER}", line=1)
    timing = document.timing
    timing.read_values()
    if timing.fps <= 0 or timing.ticks_per_frame <= 0:
        cause = "*SCENE_FRAMESPEED and *SCENE_TICKSPERFRAME must be above 0"
        raise FormatError(cause, line=timing.entry.line)


def _check_count(block: Entry, key: str, count: int) -> None:
    entry = block.find(key)
    if entry and (declared := entry.integer()) != count:
        cause = f"*{key} declares {declared:,}, but {count:,} are listed. Correct the count"
        raise FormatError(cause, line=entry.line)


def _is_bare(materials: Entry) -> bool:
    """GothicSourcer counts one material in a file that has none."""
    count = materials.find(MaterialList.COUNT)
    return bool(count and count.integer() == 1 and not materials.find(MaterialList.ITEM))


def _check_materials(owner: MaterialList) -> None:
    materials = owner.materials
    _check_count(owner.entry, owner.COUNT, len(materials))
    for index, material in enumerate(materials):
        if (number := material.entry.integer()) != index:
            cause = f"expected *{owner.ITEM} {index}, but found {number}. Number them in order"
            raise FormatError(cause, line=material.entry.line)
        material.read_values()
        _check_materials(material)


def _check_node(node: Node, material_count: int) -> None:
    _ = node.matrix  # Reading it refuses a bad number.
    index = node.material_index
    # KrxImpExp refers to material 0 even in a file without materials.
    if index is not None and not 0 <= index < max(material_count, 1):
        cause = f"*MATERIAL_REF is {index}, but the file has {material_count} materials"
        raise FormatError(cause, line=node.ensure("MATERIAL_REF").line)
    for mesh in filter(None, (node.mesh, *node.mesh_frames)):
        _check_mesh(mesh)


def _check_mesh(mesh: Mesh) -> None:
    mesh.read_values()
    tables = {key: mesh.table(key) for key in Mesh.ORDER if key in LAYOUTS}
    faces = tables["MESH_FACE_LIST"]
    lists = [("MESH_VERTEX_LIST", "MESH_FACE_LIST")]
    # KrxImpExp declares texture faces even for a mesh without texture vertices.
    for pair in (("MESH_TVERTLIST", "MESH_TFACELIST"), ("MESH_CVERTLIST", "MESH_CFACELIST")):
        if len(tables[pair[0]].values):
            lists.append(pair)
        else:
            del tables[pair[1]]
    for key, table in tables.items():
        if counter := table.layout.count:
            _check_count(mesh.entry, counter, len(table.values))
        _check_numbering(table)
        per_face = key in ("MESH_TFACELIST", "MESH_CFACELIST", "MESH_NORMALS")
        if per_face and len(table.values) not in (0, len(faces.values)):
            cause = f"*{key} has {len(table.values):,} rows for {len(faces.values):,} faces"
            raise FormatError(f"{cause}. It needs one for each", line=table.first_line)
    for points, corners in lists:
        _check_indices(tables[corners], tables[points])


def _check_numbering(table: Table) -> None:
    numbers = table.values[:, 0]
    wrong = numbers != np.arange(len(numbers))
    if wrong.any():
        row = int(wrong.argmax())
        cause = f"row {row} of *{table.key} has the number {numbers[row]:.0f}"
        raise FormatError(f"{cause}. Number the rows from 0, in order", line=table.line_of(row))


def _check_indices(corners: Table, points: Table) -> None:
    indices = corners.values[:, 1:4]
    wrong = (indices < 0) | (indices >= len(points.values))
    if wrong.any():
        row = int(wrong.any(axis=1).argmax())
        cause = f"face {row} uses index {indices[wrong][0]:.0f}"
        limit = f"*{points.key} has only {len(points.values):,} rows, numbered from 0"
        raise FormatError(f"{cause}, but {limit}", line=corners.line_of(row))


def _check_hierarchy(nodes: tuple[Node, ...], parents: list[int | None]) -> None:
    reached_from: dict[int, int] = {}
    for start in range(len(nodes)):
        index: int | None = start
        while index is not None and index not in reached_from:
            reached_from[index] = start
            index = parents[index]
        if index is not None and reached_from[index] == start:
            cause = f"{shown(nodes[index].name)} is its own ancestor. Change its *NODE_PARENT"
            raise FormatError(cause, line=nodes[index].ensure("NODE_PARENT").line)


def _check_skins(document: Document, nodes: tuple[Node, ...]) -> None:
    counts: dict[str, set[int]] = {}
    for node in nodes:
        if mesh := node.mesh:
            counts.setdefault(node.name.upper(), set()).add(len(mesh.vertices))
    for skin in document.skins:
        known = counts.get(skin.mesh_name.upper())
        if known and skin.vertex_count not in known:
            cause = f"the skin of {shown(skin.mesh_name)} has {skin.vertex_count:,} vertices"
            raise FormatError(f"{cause}, but its mesh has {min(known):,}", line=skin.line)
