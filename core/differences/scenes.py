"""Two Scenes, compared in a modder's words."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from ..report import counted
from ..scene import Animation, Floats, Mesh, Node, Scene, Target
from ..scene.arrays import finite
from ..scene.properties import Property
from ..scene.transforms import decompose
from .animations import degrees_between, marker_changes, track_changes
from .change import Change, Changes, changed_rows, evidence_of, from_to, printable, value_change
from .matching import match
from .materials import look, material_changes
from .meshes import mesh_changes, pair_morphs
from .nodes import labels, pair_nodes
from .properties import property_changes

_CHANNELS = {"translation": "location", "hidden": "visibility"}
_ROUNDING = 1e-5
"""A Scene's matrices are products, so an edit elsewhere can stir their last digits."""


class Comparison:
    def __init__(self, old: Scene, new: Scene, declared: Mapping[str, Property]) -> None:
        self.old, self.new, self.declared = old, new, declared
        self.nodes = pair_nodes(old, new)
        self.old_labels, self.new_labels = labels(old), labels(new)
        self.materials = self._pair_materials()
        self._morph_names: dict[int, dict[str, str]] = {}

    def changes(self, with_nodes: bool = True) -> Changes:
        if with_nodes:
            yield from self._node_changes()
            yield from self._material_changes()
        yield from self._animation_changes()

    def _pairs(self) -> list[tuple[Node, Node]]:
        kept = (node for node in self.old.nodes.values() if node.id in self.nodes)
        return [(node, self.new.nodes[self.nodes[node.id]]) for node in kept]

    def _node_changes(self) -> Changes:
        compared = set()
        old_world, new_world = self.old.world_matrices(), self.new.world_matrices()
        for old, new in self._pairs():
            place = self.new_labels[new.id]
            yield from value_change(place, "renamed", old.name, new.name)
            if self.nodes.get(old.parent) != new.parent:
                parents = self.old_labels[old.parent], self.new_labels[new.parent]
                yield Change(place, f"parent from {parents[0]} to {parents[1]}")
            # A child that stays where it is while its parent moves has not been moved.
            stays = old.matrix.tobytes() == new.matrix.tobytes() or np.allclose(
                old_world[old.id], new_world[new.id], _ROUNDING / 100, _ROUNDING
            )
            if not stays:
                yield from _transform(place, "", old.matrix, new.matrix)
            if old.pose is not None or new.pose is not None:
                poses = (node.matrix if node.pose is None else node.pose for node in (old, new))
                yield from _transform(place, "pose ", *poses)
            yield from value_change(place, "radius", old.radius, new.radius)
            yield from property_changes(place, old.properties, new.properties, self.declared)
            if old.mesh and new.mesh and (id(old.mesh), id(new.mesh)) not in compared:
                compared.add((id(old.mesh), id(new.mesh)))
                yield from mesh_changes(place, old.mesh, new.mesh, self.nodes)
                yield from self._slot_changes(place, old.mesh, new.mesh)
        yield from _unpaired("removed", self.old, set(self.nodes), self.old_labels)
        yield from _unpaired("added", self.new, set(self.nodes.values()), self.new_labels)

    def _pair_materials(self) -> dict[int, int]:
        """Names may be empty or repeat, so the slots that use a material count too."""
        users: dict[int, tuple[int, int]] = {}
        for pair in self._pairs():
            for scene, node in zip((self.old, self.new), pair, strict=True):
                for slot, material in enumerate(node.mesh.materials if node.mesh else ()):
                    if material:
                        users.setdefault(id(scene.materials[material]), (pair[1].id, slot))
        old, new = list(self.old.materials.values()), list(self.new.materials.values())
        matching = match(
            old,
            new,
            lambda each: (each.name, look(each), users.get(id(each))),
            lambda each: (each.name, look(each)),
            lambda each: (each.name, users.get(id(each))),
            lambda each: each.name or None,
            lambda each: users.get(id(each)),
            look,
        )
        return {0: 0} | {old[i].id: new[j].id for i, j in matching.pairs}

    def _slot_changes(self, place: str, old: Mesh, new: Mesh) -> Changes:
        if len(old.triangles) != len(new.triangles):
            return
        slots = [self.materials.get(each, -1) for each in old.materials]
        before, after = (
            np.array([*slots, 0])[old.slots()],
            np.array([*new.materials, 0])[new.slots()],
        )
        if len(faces := np.flatnonzero(before != after)):
            used = [self.new.materials.get(each) for each in np.unique(after[faces]).tolist()]
            names = ", ".join(printable(each.name) if each else "none" for each in used)
            yield Change(place, f"material of {counted(len(faces), 'triangle')} now {names}")

    def _material_changes(self) -> Changes:
        for old in self.old.materials.values():
            place = f"material {printable(old.name)}".rstrip()
            if old.id in self.materials:
                yield from material_changes(
                    place, old, self.new.materials[self.materials[old.id]], self.declared
                )
            else:
                yield Change(place, "removed")
        kept = set(self.materials.values())
        for new in self.new.materials.values():
            if new.id not in kept:
                yield Change(f"material {printable(new.name)}".rstrip(), "added")

    def _animation_changes(self) -> Changes:
        old, new = list(self.old.animations.values()), list(self.new.animations.values())
        is_alone = len(old) <= 1 and len(new) <= 1
        pairs, removed, added = match(old, new, lambda each: is_alone or each.name)
        for i, j in pairs:
            yield from self._animation(old[i], new[j], "" if is_alone else printable(new[j].name))
        yield from (Change(f"animation {printable(old[i].name)}", "removed") for i in removed)
        yield from (Change(f"animation {printable(new[j].name)}", "added") for j in added)

    def _animation(self, old: Animation, new: Animation, name: str) -> Changes:
        whole = f"animation {name}".rstrip()
        yield from value_change(whole, "range", old.span, new.span, " s")
        yield from value_change(whole, "keys a second", old.rate, new.rate)
        yield from property_changes(whole, old.properties, new.properties, self.declared)
        yield from marker_changes(whole, old.markers, new.markers)
        curves = {self._renamed(target): curve for target, curve in old.tracks.items()}
        kept = set(self.nodes.values())
        for target in dict.fromkeys([*curves, *new.tracks]):
            if target is None or target.node not in kept:
                continue  # Its node or morph has been named as removed or added.
            place = self.new_labels[target.node] + (f", {whole}" if name else "")
            what = _CHANNELS.get(target.channel, target.channel)
            what = f"{what} {printable(target.morph)}".rstrip()
            yield from track_changes(place, what, curves.get(target), new.tracks.get(target))
        yield from self._material_tracks(old, new, f", {whole}" if name else "")

    def _material_tracks(self, old: Animation, new: Animation, suffix: str) -> Changes:
        curves = {
            target._replace(material=self.materials[target.material]): curve
            for target, curve in old.material_tracks.items()
            if target.material in self.materials
        }
        for target in dict.fromkeys([*curves, *new.material_tracks]):
            place = f"material {printable(self.new.materials[target.material].name)}".rstrip()
            what = f"{target.role} {target.channel.replace('uv_', 'UV ')}".lstrip()
            pair = curves.get(target), new.material_tracks.get(target)
            yield from track_changes(place + suffix, what, *pair)

    def _renamed(self, target: Target) -> Target | None:
        """What the new Scene calls it."""
        node = self.nodes.get(target.node)
        if node is None or target.channel != "morph":
            return None if node is None else target._replace(node=node)
        old, new = self.old.nodes[target.node].mesh, self.new.nodes[node].mesh
        if node not in self._morph_names and old and new:
            pairs = pair_morphs(old, new).pairs
            self._morph_names[node] = {old.morphs[i].name: new.morphs[j].name for i, j in pairs}
        name = self._morph_names.get(node, {}).get(target.morph)
        return None if name is None else Target(node, "morph", name)


def _transform(place: str, prefix: str, old: Floats, new: Floats) -> Changes:
    if not len(changed_rows(old, new)):
        return
    whole = evidence_of(old[:3], new[:3])
    start, end = old[:3, 3], new[:3, 3]
    if not np.allclose(start, end, 1e-8, _ROUNDING, equal_nan=True):
        yield Change(place, f"{prefix}moved {from_to(start, end)}", whole + evidence_of(start, end))
    if np.allclose(old[:3, :3], new[:3, :3], 0, _ROUNDING, equal_nan=True):
        return
    (_, turn, scale), (_, new_turn, new_scale) = decompose(finite(old)), decompose(finite(new))
    angle = degrees_between(turn[None], new_turn[None])[0]
    texts = [f"turned {angle:.3g}°"] if np.radians(angle) > _ROUNDING else []
    if not np.allclose(scale, new_scale, _ROUNDING, 0):
        texts.append(f"scaled {from_to(scale, new_scale)}")
    evidence = whole + evidence_of(old[:3, :3], new[:3, :3])
    yield Change(place, prefix + (" and ".join(texts) or "skewed"), evidence)


def _unpaired(verb: str, scene: Scene, paired: set[int], names: dict[int, str]) -> Changes:
    """One line for each branch."""
    tops: dict[int, int] = {}
    for node in scene.nodes.values():
        if node.id not in paired:
            tops[node.id] = tops.get(node.parent, node.id)
    for top, size in Counter(tops.values()).items():
        below = f", with {counted(size - 1, 'part')} below it" if size > 1 else ""
        yield Change(names[top], f"{scene.nodes[top].kind} {verb}{below}")
