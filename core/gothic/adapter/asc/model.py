"""An ASC at rest as a Scene."""

import numpy as np

from ....report import Report
from ....scene import Floats, Node, Scene
from ....scene.arrays import finite
from ....scene.transforms import IDENTITY, determinant, inverse
from ....scene.tree import parents_first
from ...codecs import asc
from .materials import read_materials, slot_ids
from .meshes import read_mesh
from .skins import read_skin

ARMATURE = 1
MAX_SLOTS = 1000
"""How many of a material's parts a mesh is given."""


def node_id(index: int) -> int:
    """The id of the file's node. Where that is a bone with a mesh, the mesh has the next one."""
    return 2 + 2 * index


def rest_worlds(nodes: tuple[asc.Node, ...]) -> Floats:
    """A matrix that flattens its node could not be undone for the mesh and the children."""
    worlds = finite(asc.matrices(nodes), 1e9)
    volume = np.linalg.norm(worlds[:, :3, :3], axis=1).prod(axis=1)
    worlds[np.abs(determinant(worlds)) <= 1e-6 * volume + 1e-18, :3, :3] = IDENTITY[:3, :3]
    return worlds


def hierarchy(document: asc.Document) -> dict[int, Node]:
    """Each node as an empty, parents first."""
    worlds = rest_worlds(document.nodes)
    nodes, parents = document.nodes, document.parent_indices()
    above = np.append(worlds, [IDENTITY], axis=0)[[-1 if at is None else at for at in parents]]
    local = inverse(above) @ worlds
    return parents_first(
        Node(node_id(index), node.name, "empty", 0 if at is None else node_id(at), local[index])
        for index, (node, at) in enumerate(zip(nodes, parents, strict=True))
    )


def own_nodes(document: asc.Document) -> dict[int, asc.Node]:
    return {node_id(index): node for index, node in enumerate(document.nodes)}


def model_scene(document: asc.Document, name: str, report: Report) -> Scene:
    own, nodes = own_nodes(document), hierarchy(document)
    worlds = dict(zip(own, rest_worlds(document.nodes), strict=True))
    skins = {skin.mesh_name.upper(): skin for skin in reversed(document.skins)}
    bones = _bones(nodes, own, {bone.upper() for skin in skins.values() for bone in skin.bones})
    bone_ids = {nodes[id].name.upper(): id for id in sorted(bones, reverse=True)}
    slots = slot_ids(document)
    scene = Scene(name, materials=read_materials(document))
    if bones:
        scene.add(Node(ARMATURE, name, "armature"))
    for id, node in nodes.items():
        holder = scene.add(node)
        if id in bones:
            node.kind, node.parent = "bone", node.parent or ARMATURE
        if (shape := own[id].shape) is None:
            continue
        if id in bones:
            holder = scene.add(Node(id + 1, node.name, parent=id))
        index = own[id].material_index
        materials = slots[index][:MAX_SLOTS] if slots and index is not None else []
        holder.kind, holder.mesh = "mesh", read_mesh(shape, worlds[id], materials)
        skin = skins.get(node.name.upper())
        if skin and skin.vertex_count == len(holder.mesh.positions):
            weights = read_skin(skin, bone_ids, report)
            if weights.bones.any():
                # On its parent in the file, the mesh would move twice with that bone.
                holder.mesh.skin, holder.parent, holder.matrix = weights, ARMATURE, worlds[id]
    return scene


def _bones(nodes: dict[int, Node], own: dict[int, asc.Node], weighted: set[str]) -> set[int]:
    """In a skeleton: what skins and bones need, and the helpers that hang on those."""
    names = {id: node.name.upper() for id, node in nodes.items()}
    bones = {
        id for id, name in names.items() if name in weighted or name.startswith(asc.BONE_PREFIX)
    }
    if not bones:
        return bones
    for node in reversed(nodes.values()):
        if node.id in bones:
            bones.add(node.parent)
    for id, node in nodes.items():
        if node.parent in bones and not own[id].shape:
            bones.add(id)
    return bones - {0}
