"""Edits to a whole Scene."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import overload

import numpy as np

from ..scene import (
    Animation,
    Curve,
    Floats,
    Material,
    MaterialTarget,
    Mesh,
    Node,
    Scene,
    Target,
)
from ..scene.arrays import same_bits
from ..scene.tree import parents_first
from .animation import merged_curve, merged_markers
from .identity import identified
from .material import merged_material, with_split_materials
from .mesh import merged_mesh
from .values import FLOAT32_NOISE, kept_dict, merged, merged_numbers, merged_properties, updated

_BONE_NOISE = 1e-4
"""Every visit to Edit Mode rounds a bone anew: in radians, and as a share of the skeleton."""
_NODE_VALUES = attrgetter(
    "id",
    "origin",
    "name",
    "kind",
    "parent",
    "radius",
    "colour",
    "deforms",
    "properties",
    "instancer",
)


@dataclass(eq=False)
class Changes:
    """What was not edited is the very same object in both Scenes, down to single arrays.

    `after.nodes[id] is before.nodes[id]`, `mesh.positions is old.positions` and the like tell an
    adapter what to leave alone. For a new file, `before` is empty.
    """

    before: Scene
    after: Scene

    @overload
    def was(self, part: Node) -> Node | None: ...
    @overload
    def was(self, part: Material) -> Material | None: ...
    @overload
    def was(self, part: Animation) -> Animation | None: ...
    def was(self, part: Node | Material | Animation) -> Node | Material | Animation | None:
        """The file's part that this one is, or is a copy of. None for a new part."""
        if isinstance(part, Node):
            return self.before.nodes.get(part.origin or part.id)
        if isinstance(part, Material):
            return self.before.materials.get(part.origin or part.id)
        return self.before.animations.get(part.origin or part.id)

    @property
    def removed_nodes(self) -> list[Node]:
        return [node for id, node in self.before.nodes.items() if id not in self.after.nodes]


def compare(original: Scene, baseline: Scene, captured: Scene) -> Changes:
    """`original` is the adapter's Scene of the file, and `baseline` how Blender first held it."""
    # Clips are cut in Blender, so the baseline is all that there is of them.
    before = replace(original, animations=baseline.animations | original.animations)
    with np.errstate(all="ignore"):
        return Changes(before, _Merge(before, baseline, identified(captured, baseline)).scene())


class _Merge:
    def __init__(self, original: Scene, baseline: Scene, current: Scene) -> None:
        self.original = original
        self.baseline = baseline
        self.current = current
        self.meshes: dict[tuple[Mesh, Mesh], Mesh] = {}

    def scene(self) -> Scene:
        nodes = {id: self.node(node) for id, node in self.current.nodes.items()}
        # What an earlier release did not show is not in its baseline, and cannot have been deleted.
        for id, node in self.original.nodes.items():
            if id not in self.baseline.nodes and (not node.parent or node.parent in nodes):
                nodes[id] = node
        in_file_order = [nodes.pop(id) for id in self.original.nodes if id in nodes]
        result = Scene(self.original.name, parents_first([*in_file_order, *nodes.values()]))
        # Materials that no mesh uses are not captured, and have not been edited.
        result.materials = self.original.materials | {
            id: self.material(material) for id, material in self.current.materials.items()
        }
        with_split_materials(result, self.original, self.baseline, self.current)
        for id, animation in self.current.animations.items():
            result.animations[id] = self.animation(animation, result)
        for id, animation in self.original.animations.items():
            if id not in self.baseline.animations and self.baseline.nodes:
                tracks = self.unshown(animation, Animation(id, ""), result)
                result.animations[id] = updated(
                    animation, tracks=kept_dict(animation.tracks, tracks)
                )
        return result

    @cached_property
    def skeleton_size(self) -> float:
        bones = [node for node in self.baseline.nodes.values() if node.kind == "bone"]
        return max(float(np.abs(bone.matrix[:3, 3]).max()) for bone in bones)

    @cached_property
    def keyed_values(self) -> dict[int, set[str]]:
        keyed = defaultdict(set)
        for animation in self.current.animations.values():
            for target in animation.material_tracks:
                if not target.role:
                    keyed[target.material].add(str(target.channel))
        return keyed

    def noise(self, node: Node) -> tuple[float, float]:
        """How far a node's rotation and translation can drift without an edit."""
        if node.kind == "bone":
            return _BONE_NOISE, _BONE_NOISE * self.skeleton_size
        if self.baseline.nodes.get(node.parent, node).kind == "bone":
            return _BONE_NOISE / 10, _BONE_NOISE / 10 * self.skeleton_size
        return 4 * FLOAT32_NOISE, 0.0

    def node(self, node: Node) -> Node:
        id = node.origin or node.id
        own, old = self.original.nodes.get(id), self.baseline.nodes.get(id)
        if own is None or old is None:
            return replace(node, origin=0)
        if _is_as_it_was(node, old) and self.mesh(own.mesh, old.mesh, node.mesh) is own.mesh:
            own.label = node.label
            return own
        pose = node.pose
        if own.pose is not None and old.pose is not None and pose is not None:
            pose = self.matrix(own.pose, old.pose, pose, old)
        elif old.pose is None:
            pose = own.pose
        result = updated(
            own,
            id=node.id,
            origin=node.origin,
            name=merged(own.name, old.name, node.name),
            kind=merged(own.kind, old.kind, node.kind),
            parent=merged(own.parent, old.parent, node.parent),
            matrix=self.matrix(own.matrix, old.matrix, node.matrix, old),
            pose=pose,
            instancer=node.instancer,
            mesh=self.mesh(own.mesh, old.mesh, node.mesh),
            radius=merged(own.radius, old.radius, node.radius),
            colour=merged(own.colour, old.colour, node.colour),
            deforms=merged(own.deforms, old.deforms, node.deforms),
            properties=merged_properties(own.properties, old.properties, node.properties),
        )
        result.label = node.label
        return result

    def matrix(self, own: Floats, old: Floats, new: Floats, node: Node) -> Floats:
        if new.tobytes() == old.tobytes():
            return own
        turn_noise, shift_noise = self.noise(node)
        shift_noise = shift_noise + 1e-12 + 1e-9 * np.abs(old[:3, 3])
        own_shift = own[:3, 3]
        shift = merged_numbers(own_shift, old[:3, 3], new[:3, 3], shift_noise)
        turned = np.abs(new - old)[:3, :3].max() > turn_noise * np.abs(old[:3, :3]).max()
        if shift is own_shift and not turned:
            return own
        result = np.array(new if turned else own, np.float64)
        result[:3, 3] = shift
        return result

    def mesh(self, own: Mesh | None, old: Mesh | None, new: Mesh | None) -> Mesh | None:
        if own is None or old is None or new is None:
            return own if new is old else new
        if (own, new) not in self.meshes:
            self.meshes[own, new] = merged_mesh(own, old, new)
        return self.meshes[own, new]

    def material(self, material: Material) -> Material:
        id = material.origin or material.id
        own, old = self.original.materials.get(id), self.baseline.materials.get(id)
        if own is None or old is None:
            return replace(material, origin=0)
        if keyed := self.keyed_values.get(material.id):
            # What a keyed value shows depends on the frame.
            material = replace(material, **{name: getattr(old, name) for name in keyed})
        return merged_material(own, old, material)

    def animation(self, animation: Animation, edited: Scene) -> Animation:
        id = animation.origin or animation.id
        own, old = self.original.animations.get(id), self.baseline.animations.get(id)
        known = own is not None and old is not None
        if own is None or old is None:
            own = old = replace(animation, origin=0, tracks={}, material_tracks={}, markers=[])
        tracks = self.unshown(own, old, edited)
        for target, curve in animation.tracks.items():
            name, own_target, old_target = self.targets(target, edited)
            if own_target in own.tracks and old_target in old.tracks:
                turn_noise, shift_noise = self.noise(self.baseline.nodes[old_target.node])
                noise = shift_noise if target.channel == "translation" else turn_noise
                curve = merged_curve(own.tracks[own_target], old.tracks[old_target], curve, noise)
            tracks[Target(target.node, target.channel, name)] = curve
        result = updated(
            own,
            id=animation.id,
            origin=animation.origin if known else 0,
            name=merged(own.name, old.name, animation.name),
            tracks=kept_dict(own.tracks, tracks),
            material_tracks=self.material_tracks(own, old, animation),
            markers=merged_markers(own.markers, old.markers, animation.markers),
            rate=merged(own.rate, old.rate, animation.rate),
            span=merged(own.span, old.span, animation.span),
            properties=merged_properties(own.properties, old.properties, animation.properties),
        )
        result.playing = animation.playing
        return result

    def unshown(self, own: Animation, old: Animation, edited: Scene) -> dict[Target, Curve]:
        """The file's tracks that are not in the baseline. Morphs may have other names there."""
        return {
            target: curve
            for target, curve in own.tracks.items()
            if target not in old.tracks and target.node in edited.nodes
            if not target.morph or target.node not in self.baseline.nodes
        }

    def material_tracks(
        self, own: Animation, old: Animation, new: Animation
    ) -> dict[MaterialTarget, Curve]:
        mine, shown = own.material_tracks, old.material_tracks
        # A material that no mesh uses is not captured, and neither are its keys.
        tracks = {
            target: curve
            for target, curve in mine.items()
            if target not in shown or target.material not in self.current.materials
        }
        for target, curve in new.material_tracks.items():
            origin = self.current.materials[target.material].origin
            source = target._replace(material=origin or target.material)
            if source in mine and source in shown:
                curve = merged_curve(mine[source], shown[source], curve, 0)
            tracks[target] = curve
        return kept_dict(mine, tracks)

    def targets(self, target: Target, edited: Scene) -> tuple[str, Target, Target]:
        """A track's morph name after the edit, and its target in the file and in the baseline."""
        node = edited.nodes[target.node]
        source = Target(node.origin or node.id, target.channel, target.morph)
        if not target.morph:
            return "", source, source
        captured = self.current.nodes[target.node].mesh
        own, old = (scene.nodes.get(source.node) for scene in (self.original, self.baseline))
        if not (captured and node.mesh and own and own.mesh and old and old.mesh):
            return target.morph, source, source
        index = [morph.name for morph in captured.morphs].index(target.morph)
        morph = node.mesh.morphs[index]
        origin = index if node.mesh.morphs is own.mesh.morphs else morph.origin
        if origin is None:
            return morph.name, source._replace(morph=""), source._replace(morph="")
        return (
            morph.name,
            source._replace(morph=own.mesh.morphs[origin].name),
            source._replace(morph=old.mesh.morphs[origin].name),
        )


def _is_as_it_was(node: Node, old: Node) -> bool:
    """To the bit, leaving its mesh aside. Most nodes are, and a map has many thousands."""
    return (
        _NODE_VALUES(node) == _NODE_VALUES(old)
        and same_bits(node.matrix, old.matrix)
        and same_bits(node.pose, old.pose)
    )
