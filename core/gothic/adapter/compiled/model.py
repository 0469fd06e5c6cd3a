"""A hierarchy as an armature, with the meshes that hang on it: what MDH, MDM and MDL share."""

import numpy as np

from ....changes import Changes
from ....context import Context
from ....report import Report
from ....scene import Floats, Node, Scene
from ....scene.transforms import IDENTITY, inverse, transform_points
from ...codecs import mdh, mdm
from ...codecs.fields import Box
from ...compiled_properties import TURNED
from .axes import bounded, swapped_matrices
from .edits import NeedsSourceError, changes_nodes, check_same_parts, quoted
from .materials import MaterialList
from .mesh import apply_mesh, refuse_shape_keys, to_mesh
from .skin import FIRST_BONE, add_skin, apply_skin, bind_matrices, spaces_without_hierarchy

_ARMATURE, _FIRST_ATTACHMENT, _FIRST_SKIN = 1, 100_000, 200_000
_COLLISION_SHARE = np.array([(0.5, 0.7, 0.5), (0.5, 0.8, 0.5)])
"""Of the lower and the upper corner of a hierarchy's bounds, as the compiler sets it."""


def to_scene(hierarchy: mdh.Document | None, meshes: mdm.Document, context: Context) -> Scene:
    scene = Scene(context.path.stem)
    materials = MaterialList(scene)
    bind = None if hierarchy is None else bind_matrices(hierarchy, meshes.skins)
    if hierarchy is not None and bind is not None:
        _add_bones(scene, hierarchy, bind)
    bones = {node.name.upper(): node.id for node in scene.nodes.values() if node.kind == "bone"}
    top = _ARMATURE if scene.nodes else 0
    for index, (name, each) in enumerate(zip(meshes.attached_to, meshes.attachments, strict=True)):
        if top and name.upper() not in bones:
            context.report.warn(f'The hierarchy has no node "{name}", so its mesh is at the origin')
        parent, mesh = bones.get(name.upper(), top), to_mesh(each.mesh, materials)
        scene.add(Node(_FIRST_ATTACHMENT + index, name, "mesh", parent, mesh=mesh))
    for index, skin in enumerate(meshes.skins):
        mesh = to_mesh(skin.mesh, materials)
        if bind is not None:
            add_skin(mesh, skin, bind)
        name = f"ZM_{scene.name}" + (f"_{index + 1}" if index else "")
        scene.add(Node(_FIRST_SKIN + index, name, "mesh", top, mesh=mesh))
    return scene


def _add_bones(scene: Scene, hierarchy: mdh.Document, bind: Floats) -> None:
    scene.add(Node(_ARMATURE, scene.name, "armature", properties={TURNED.key: True}))
    above = np.concatenate([bind, IDENTITY[None]])[[node.parent for node in hierarchy.nodes]]
    local = swapped_matrices(inverse(above) @ bind)
    for index, node in enumerate(hierarchy.nodes):
        parent = _ARMATURE if node.parent == mdh.NO_PARENT else FIRST_BONE + node.parent
        scene.add(Node(FIRST_BONE + index, node.name, "bone", parent, local[index]))


def apply_meshes(
    changes: Changes, hierarchy: mdh.Document | None, meshes: mdm.Document, report: Report
) -> bool:
    """Returns whether any vertex moved."""
    check_same_parts(changes, report)
    if hierarchy and _is_moved(changes, _ARMATURE):
        report.warn("Where the armature stands is not stored. Move its bones or its meshes instead")
    edited = changes_nodes(changes)
    # Before any vertex moves, since the bind pose is read from them.
    bind = bind_matrices(hierarchy, meshes.skins) if hierarchy and edited else None
    edits = []
    for index, attachment in enumerate(meshes.attachments):
        edits.append(apply_mesh(attachment.mesh, changes, _FIRST_ATTACHMENT + index, report))
    for index, skin in enumerate(meshes.skins):
        spaces = spaces_without_hierarchy(skin) if edited and not hierarchy else bind
        edits.append(apply_mesh(skin.mesh, changes, _FIRST_SKIN + index, report))
        if spaces is not None:
            apply_skin(skin, edits[-1], spaces)
    for edit in edits:
        refuse_shape_keys(edit)
    return any(edit.moved.any() for edit in edits)


def _is_moved(changes: Changes, id: int) -> bool:
    return changes.after.nodes[id].matrix is not changes.before.nodes[id].matrix


def moved_bones(changes: Changes) -> list[Node]:
    bones = (id for id, node in changes.before.nodes.items() if node.kind == "bone")
    return [changes.after.nodes[id] for id in bones if _is_moved(changes, id)]


def apply_bones(changes: Changes, hierarchy: mdh.Document, meshes: mdm.Document) -> None:
    """Slots and rigid parts can move. A bone that a skin depends on cannot."""
    bound = {node for skin in meshes.skins for node in skin.weights["node"].tolist()}
    for index in reversed(range(len(hierarchy.nodes))):
        if index in bound:
            bound.add(hierarchy.nodes[index].parent)
    for bone in moved_bones(changes):
        index, matrix = bone.id - FIRST_BONE, swapped_matrices(bone.matrix)
        if index in bound:
            raise NeedsSourceError(
                f"{quoted(bone)} was moved, so its skin would have to be bound anew"
            )
        node = hierarchy.nodes[index]
        if node.parent == mdh.NO_PARENT:
            if sum(each.parent == mdh.NO_PARENT for each in hierarchy.nodes) == 1:
                hierarchy.root_translation = tuple(matrix[:3, 3] - bounded(node.matrix)[:3, 3])
            matrix[:3, 3] -= bounded(hierarchy.root_translation)
        node.matrix = tuple(map(tuple, matrix.tolist()))


def refit(hierarchy: mdh.Document, meshes: mdm.Document) -> None:
    """The hierarchy's bounds, which are round the model with its root at the origin."""
    with np.errstate(all="ignore"):
        matrices = bounded(hierarchy.model_matrices())
        clouds = [skin.posed(matrices) for skin in meshes.skins]
    places = {node.name.upper(): at for node, at in zip(hierarchy.nodes, matrices, strict=True)}
    for name, each in zip(meshes.attached_to, meshes.attachments, strict=True):
        matrix = places.get(name.upper(), IDENTITY)
        clouds.append(transform_points(matrix, bounded(each.mesh.positions)))
    if clouds:
        box = hierarchy.bounds = Box.around(bounded(np.concatenate(clouds)))
        hierarchy.collision_bounds = Box.around(_COLLISION_SHARE * (box.minimum, box.maximum))
