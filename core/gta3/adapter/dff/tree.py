"""Brings the user's objects into the shape of a clump: one root, one skeleton, no lights."""

from dataclasses import replace

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....scene import Node, Scene
from ....scene.flatten import is_identity, transformed
from ....scene.transforms import IDENTITY, affine, inverse
from ....scene.tree import parents_first

_ROOT, _ROOT_BONE = -(1 << 30), -(1 << 30) - 1


def as_clump(changes: Changes, context: Context) -> Scene:
    scene = replace(changes.after, nodes=dict(changes.after.nodes))
    children = scene.children()
    for node in changes.after.nodes.values():
        if node.kind == "light" and not children[node.id]:
            del scene.nodes[node.id]
            context.report.note(f'The light "{node.label}" is left out: those belong to the map')
    _one_skeleton(scene)
    _skins_onto_armature(scene)
    _one_root(scene, changes.before, context.path.stem)
    scene.nodes = parents_first(scene.nodes.values())
    return scene


def _one_skeleton(scene: Scene) -> None:
    bones = [node for node in scene.nodes.values() if node.kind == "bone"]
    roots = [node for node in bones if scene.nodes[node.parent].kind != "bone"]
    armatures = [scene.nodes[id] for id in dict.fromkeys(node.parent for node in roots)]
    if len(armatures) > 1:
        names = " and ".join(f'"{each.label or each.name}"' for each in armatures[:2])
        raise FormatError(f"a DFF has one skeleton, but {names} are two. Join them")
    if len(roots) > 1:
        scene.add(Node(_ROOT_BONE, "Root", "bone", roots[0].parent))
        for node in roots:
            scene.add(replace(node, parent=_ROOT_BONE))
        scene.nodes = parents_first(scene.nodes.values())


def _skins_onto_armature(scene: Scene) -> None:
    """The game places a skin by its bones alone, so its object's transform goes into it."""
    armature = next((node.parent for node in scene.nodes.values() if node.kind == "bone"), 0)
    skinned = [node for node in scene.nodes.values() if node.mesh and node.mesh.skin]
    world = scene.world_matrices()
    for node in skinned:
        assert node.mesh
        if not armature:
            scene.add(replace(node, mesh=replace(node.mesh, skin=None)))
        elif node.parent != armature or not is_identity(node.matrix):
            parent = scene.nodes[node.id]
            for child in scene.children()[node.id]:
                scene.add(replace(child, parent=parent.parent, matrix=parent.matrix @ child.matrix))
            mesh = transformed(node.mesh, inverse(world[armature]) @ world[node.id])
            scene.add(replace(node, parent=armature, matrix=IDENTITY, mesh=mesh))
    scene.nodes = parents_first(scene.nodes.values())


def _one_root(scene: Scene, before: Scene, name: str) -> None:
    """The game loads only what hangs from the first frame, and puts that frame where it likes."""
    roots = scene.children()[0]
    old = [node for node in roots if node.id in before.nodes and not before.nodes[node.id].parent]
    strays = [node for node in roots if node not in old]
    if old:
        for node in strays:
            scene.add(replace(node, parent=old[0].id, matrix=inverse(old[0].matrix) @ node.matrix))
    elif len(scene.nodes) == 1 and (node := roots[0]).mesh:
        mesh = transformed(node.mesh, affine(node.matrix[:3, :3]))
        scene.add(replace(node, mesh=mesh, matrix=affine(IDENTITY[:3, :3], node.matrix[:3, 3])))
    elif len(roots) != 1 or not is_identity(affine(roots[0].matrix[:3, :3])):
        scene.add(Node(_ROOT, name))
        for node in roots:
            scene.add(replace(node, parent=_ROOT))
