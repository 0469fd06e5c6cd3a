"""Which nodes become bones, and the rest pose in which their skins are bound.

A file binds each shape by itself, while Blender has one rest pose. The shape with the most bones
sets it, and a shape that binds a bone differently is shown bent into it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ....binary import Rows
from ....errors import FormatError
from ....scene import Floats, Ints, Mesh, Morph, Node, Scene, Skin
from ....scene.arrays import finite, unit
from ....scene.transforms import IDENTITY, inverse
from ....scene.tree import parents_first
from ...codecs import nif
from ...keywords import BOUNDING_BOX
from ..blocks.tree import Place, Tree, are_close, chained, is_close, matrices_of, world_matrices
from .settings import UNSEEN_TYPES

ARMATURE_ID = 1 << 30
"""Of the armature that is added where the file has no node above all its bones."""
_BONE_NAMES = ("bip01", "root bone")
_SAME_BIND = 1e-4

Bends = dict[int, Floats]
"""By bone: what takes a shape from the pose in which it is bound to the rest pose."""


@dataclass(eq=False)
class Binding:
    instance: nif.NiSkinInstance
    data: nif.NiSkinData
    bones: list[int]
    """The id of the node of each of `data.bones`."""
    weights: Rows
    """Those of all bones, one after the other."""

    @cached_property
    def matrices(self) -> Floats:
        """From the shape's space to each bone's."""
        return matrices_of(self.data.bones)


def binding_of(document: nif.Document, tree: Tree, shape: Any, vertices: int) -> Binding | None:
    instance = document.get(shape.skin, nif.NiSkinInstance)
    data = instance and document.get(instance.data, nif.NiSkinData)
    if not instance or not data or not data.bones or not vertices:
        return None
    part = f'the skin of "{shape.name}"'
    if len(instance.bones) != len(data.bones):
        cause = f"it names {len(instance.bones):,} bones, but has weights for {len(data.bones):,}"
        raise FormatError(cause, part=part)
    for number in instance.bones:
        if number not in tree.ids or not tree[tree.ids[number]].is_node:
            cause = f"its bone, block {number}, is not a node of the tree: the hierarchy is broken"
            raise FormatError(cause, part=part)
    binding = Binding(
        instance, data, [tree.ids[each] for each in instance.bones], data.all_weights()
    )
    if (last := int(binding.weights["vertex"].max(initial=0))) >= vertices:
        name = tree[_bone_of_each_weight(binding)[binding.weights["vertex"].argmax()]].block.name
        raise FormatError(f'"{name}" moves vertex {last:,}, but there are {vertices:,}', part=part)
    return binding


def _bone_of_each_weight(binding: Binding) -> Ints:
    return np.array(binding.bones).repeat([len(bone.weights) for bone in binding.data.bones])


def read_skin(binding: Binding, vertices: int) -> Skin:
    rows, bones = binding.weights, _bone_of_each_weight(binding)
    return Skin.from_influences(rows["vertex"].copy(), bones, rows["weight"], vertices)


def add_skeleton(
    scene: Scene, document: nif.Document, tree: Tree, local: Floats, skins: dict[int, Binding]
) -> None:
    """Turn nodes into bones under one armature, and bind the skinned meshes to them."""
    bones = _bones(document, tree, skins)
    if not bones:
        return
    armature = _armature(scene, tree, bones, skins)
    for id in bones - {armature}:
        scene.nodes[id].kind = "bone"
    if skins:
        for id in skins:
            if not _must_stay(document, tree, tree[id], bones, armature):
                scene.nodes[id].parent = armature
        worlds = world_matrices(tree, local) | {ARMATURE_ID: IDENTITY}
        world = dict(zip(worlds, finite(np.array(list(worlds.values()))), strict=True))
        rest, homes = _bind(skins, world)
        _put_at_rest(scene, tree, local, rest)
        _put_at_home([scene.nodes[id] for id in skins], skins, homes, world, rest)
    scene.nodes = parents_first(scene.nodes.values())


def _put_at_rest(scene: Scene, tree: Tree, local: Floats, bound: dict[int, Floats]) -> None:
    """Where a bone is bound elsewhere than the file has it stand, the latter becomes its pose."""
    rest = {0: IDENTITY}
    for place, matrix in zip(tree.values(), finite(local), strict=True):
        rest[place.id] = bound[place.id] if place.id in bound else rest[place.parent] @ matrix
    nodes = [scene.nodes[id] for id in bound]
    matrices = inverse(np.array([rest[tree[id].parent] for id in bound])) @ list(bound.values())
    stay = are_close(matrices, np.array([node.matrix for node in nodes]))
    for at in np.flatnonzero(~stay):
        nodes[at].matrix, nodes[at].pose = matrices[at], nodes[at].matrix


def _put_at_home(
    shapes: list[Node],
    skins: dict[int, Binding],
    homes: dict[int, Floats],
    world: dict[int, Floats],
    rest: dict[int, Floats],
) -> None:
    places = np.array([homes[node.id] for node in shapes])
    matrices = inverse(np.array([world[node.parent] for node in shapes])) @ places
    stay = are_close(matrices, np.array([node.matrix for node in shapes]), 1e-9)
    for at, bends in enumerate(bends_of(list(skins.values()), places, rest)):
        node = shapes[at]
        node.matrix = node.matrix if stay[at] else matrices[at]
        if node.mesh and bends:
            node.mesh = bent(node.mesh, bends)


def _bones(document: nif.Document, tree: Tree, skins: dict[int, Binding]) -> set[int]:
    """The skins' bones and a biped's, all above them, and the joints that hang on them."""
    bones = {id for binding in skins.values() for id in binding.bones}
    for place in tree.values():
        if place.is_node and place.parent and place.block.name.lower().startswith(_BONE_NAMES):
            bones.add(place.id)
    if not bones:
        return bones
    for place in tree.values():
        if place.parent in bones and type(place.block) in (nif.NiNode, nif.NiBone):
            keyed = chained(document, place.block.controller, nif.NiKeyframeController)
            is_box = place.block.name.lower() == BOUNDING_BOX and not place.children
            if keyed or (not is_box and all(tree[child].is_node for child in place.children)):
                bones.add(place.id)
    for place in reversed(tree.values()):
        if place.id in bones and place.parent:
            bones.add(place.parent)
    return bones


def _armature(scene: Scene, tree: Tree, bones: set[int], skins: dict[int, Binding]) -> int:
    tops = [id for id in bones if not tree[id].parent]
    if len(tops) == 1 and not any(tops[0] in binding.bones for binding in skins.values()):
        scene.nodes[tops[0]].kind = "armature"
        return tops[0]
    for id in tops:
        scene.nodes[id].parent = ARMATURE_ID
    scene.nodes = {ARMATURE_ID: Node(ARMATURE_ID, "Armature", "armature"), **scene.nodes}
    return ARMATURE_ID


def _bind(
    skins: dict[int, Binding], world: dict[int, Floats]
) -> tuple[dict[int, Floats], dict[int, Floats]]:
    """Where in the world the skins' bones rest, and where each shape lies then."""
    rest: dict[int, Floats] = {}
    homes = {}
    for id, binding in sorted(skins.items(), key=lambda item: -len(item[1].bones)):
        bones, binds = binding.bones, finite(binding.matrices)
        order = sorted(range(len(bones)), key=lambda at: -len(binding.data.bones[at].weights))
        home = next((rest[bones[at]] @ binds[at] for at in order if bones[at] in rest), world[id])
        homes[id] = world[id] if is_close(home, world[id]) else finite(home)
        if not all(bone in rest for bone in bones):
            places = finite(homes[id] @ inverse(binds))
            for at in order:
                rest.setdefault(bones[at], places[at])
    return rest, homes


def _must_stay(
    document: nif.Document, tree: Tree, shape: Place, bones: set[int], armature: int
) -> bool:
    """Skinned meshes hang on the armature, but for those that a still node shows and hides."""
    switched = False
    id = shape.parent
    while id and id != armature:
        block = tree[id].block
        if id in bones or chained(document, block.controller, nif.NiKeyframeController):
            return False
        switched |= isinstance(block, (nif.NiSwitchNode, *UNSEEN_TYPES))
        switched |= bool(chained(document, block.controller, nif.NiVisController))
        id = tree[id].parent
    return switched and id == armature


def bends_of(bindings: Sequence[Binding], homes: Floats, rest: dict[int, Floats]) -> list[Bends]:
    """For each shape, which lies at its home. Nothing for one that is bound in the rest pose."""
    shapes = np.arange(len(bindings)).repeat([len(each.bones) for each in bindings])
    bones = [id for each in bindings for id in each.bones]
    binds = np.concatenate([each.matrices for each in bindings])
    bends = finite(inverse(finite(homes))[shapes] @ [rest[id] for id in bones] @ binds)
    sizes = np.zeros((len(bindings), 4))
    np.maximum.at(sizes[:, 3], shapes, np.abs(finite(binds[:, :3, 3])).max(axis=1))
    differs = np.abs(bends - IDENTITY) > (_SAME_BIND * (1 + sizes))[shapes, None]
    found: list[Bends] = [{} for _ in bindings]
    for at in np.flatnonzero(differs.any(axis=(1, 2))):
        found[shapes[at]][bones[at]] = bends[at]
    return found


def bent(mesh: Mesh, bends: Bends, *, back: bool = False) -> Mesh:
    """The mesh in the rest pose, or `back` in the pose in which the file binds it."""
    if mesh.skin is None:
        return mesh
    weights = finite(mesh.skin.weights).astype(np.float64)
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    shares = np.stack([(weights * (mesh.skin.bones == id)).sum(axis=1) for id in bends], axis=1)
    shifts = np.array(list(bends.values())) - IDENTITY
    matrices = IDENTITY + (shares @ shifts.reshape(-1, 16)).reshape(-1, 4, 4)
    matrices = inverse(matrices) if back else matrices

    def turned(vectors: Floats, rows: Any = slice(None)) -> Floats:
        return np.einsum("nij,nj->ni", matrices[rows, :3, :3], vectors)

    return replace(
        mesh,
        positions=turned(mesh.positions) + matrices[:, :3, 3],
        normals=None
        if mesh.normals is None
        else unit(turned(mesh.normals, mesh.triangles.ravel())),
        morphs=[Morph(morph.name, turned(morph.offsets), morph.origin) for morph in mesh.morphs],
    )
