"""Which captured part is which part of the baseline.

A capture numbers its parts -1, -2, ... and gives each the id stored on it as `origin`. That id is
only a claim, since Duplicate and Separate copy it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..scene import Animation, Material, Mesh, Node, Scene, Skin, Target

Part = TypeVar("Part", Node, Material, Animation)
Ids = dict[int, int]


def identified(captured: Scene, baseline: Scene) -> Scene:
    """The capture with the baseline's id on each best claimant, and `origin` on copies alone."""
    nodes = _match(captured.nodes, baseline.nodes, _node_likeness)
    materials = _match(captured.materials, baseline.materials, _material_likeness)
    animations = _match(captured.animations, baseline.animations, lambda part, *_: part.playing)
    _match_unmarked_by_label(nodes, captured, baseline)
    return renumbered(captured, nodes, materials, animations)


def as_baseline(captured: Scene) -> Scene:
    """A capture made just after import, under the ids that it claims."""

    def claims(parts: Mapping[int, Part]) -> Ids:
        first = {part.origin: part.id for part in reversed(list(parts.values())) if part.origin}
        return {0: 0} | {id: id for id in parts} | {id: claim for claim, id in first.items()}

    return renumbered(
        captured, claims(captured.nodes), claims(captured.materials), claims(captured.animations)
    )


def _match(
    captured: Mapping[int, Part],
    baseline: Mapping[int, Part],
    likeness: Callable[[Part, Part, Ids], Any],
) -> Ids:
    below_baseline = min(0, min(baseline, default=0))
    ids = {0: 0} | {id: id + below_baseline for id in captured}
    claimants = defaultdict(list)
    for part in captured.values():
        claimants[part.origin].append(part)
    for id, old in baseline.items():
        if rivals := claimants.get(id):
            scores = [likeness(each, old, ids) for each in rivals] if len(rivals) > 1 else [0]
            ids[rivals[scores.index(max(scores))].id] = id
    return ids


def _node_likeness(node: Node, old: Node, ids: Ids) -> tuple[bool, ...]:
    mesh, old_mesh = node.mesh, old.mesh
    return (
        ids[node.parent] == old.parent,
        bool(mesh and old_mesh and np.array_equal(mesh.triangles, old_mesh.triangles)),
        node.kind == "bone" and node.label == old.label,
        np.allclose(node.matrix, old.matrix, atol=1e-4),
        bool(mesh and old_mesh and np.array_equal(mesh.positions, old_mesh.positions)),
        node.label == old.label,
        node.name == old.name,
    )


def _material_likeness(material: Material, old: Material, _: Ids) -> tuple[bool, ...]:
    return material.label == old.label, material.name == old.name


def _match_unmarked_by_label(ids: Ids, captured: Scene, baseline: Scene) -> None:
    """An animation's baseline can hold bones that came from no file and so carry no id."""
    unmarked = {(node.kind, node.label): id for id, node in baseline.nodes.items() if id < 0}
    for node in captured.nodes.values() if unmarked else ():
        if ids[node.id] < 0:
            ids[node.id] = unmarked.pop((node.kind, node.label), ids[node.id])


def renumbered(scene: Scene, nodes: Ids, materials: Ids, animations: Ids) -> Scene:
    def moved(part: Part, ids: Ids, **changes: Any) -> Part:
        id = ids[part.id]
        return replace(part, id=id, origin=0 if id == part.origin else part.origin, **changes)

    def rebound(skin: Skin) -> Skin:
        low, high = skin.bones.min(initial=0), skin.bones.max(initial=0)
        table = np.array([nodes.get(id, 0) for id in range(low, high + 1)], np.int32)
        return Skin(table.take(skin.bones - low), skin.weights)

    def retargeted(table: dict[Any, Any]) -> dict[Any, Any]:
        return {
            Target(nodes[at.node], at.channel, at.morph)
            if isinstance(at, Target)
            else at._replace(material=materials[at.material]): value
            for at, value in table.items()
        }

    meshes: dict[Mesh | None, Mesh | None] = {None: None}
    result = Scene(scene.name)
    for node in scene.nodes.values():
        if (mesh := node.mesh) and mesh not in meshes:
            skin = mesh.skin and rebound(mesh.skin)
            slots = [materials[id] for id in mesh.materials]
            meshes[mesh] = replace(mesh, skin=skin, materials=slots)
        result.add(moved(node, nodes, parent=nodes[node.parent], mesh=meshes[mesh]))
    for material in scene.materials.values():
        result.materials[materials[material.id]] = moved(material, materials)
    for animation in scene.animations.values():
        result.animations[animations[animation.id]] = moved(
            animation,
            animations,
            tracks=retargeted(animation.tracks),
            material_tracks=retargeted(animation.material_tracks),
            repeats=retargeted(animation.repeats),
        )
    return result
