"""Reshaping an edited Scene into what a NIF can hold. What already fits stays the same object.

A NIF's shapes have one material and no children, and its nodes one scale.
"""

from dataclasses import replace
from itertools import count

import numpy as np

from ....scene import Channel, Floats, Mesh, Node, Target
from ....scene.animation import TRANSFORM_CHANNELS
from ....scene.flatten import transformed
from ....scene.transforms import IDENTITY, affine, decompose, determinant, inverse, to_matrix
from ...codecs import nif
from ...properties import CHILD_ORDER, LOD_RANGE, NOTES, TYPE
from ..animation.morphs import is_head
from ..blocks.tree import is_close
from ..nodes.settings import node_class
from .draft import Draft

_NOISE = 1e-3
_NODE_CHANNELS: tuple[Channel, ...] = (*TRANSFORM_CHANNELS, "hidden")


def with_origins(mesh: Mesh, old: Mesh | None) -> Mesh:
    """The mesh with an `origin` on each of the file's morphs, also if none was edited."""
    if old is None or mesh.morphs is not old.morphs:
        return mesh
    return replace(mesh, morphs=[replace(each, origin=at) for at, each in enumerate(old.morphs)])


class Conformer:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.report, self.changes = draft.report, draft.changes
        self.nodes, self.tracks = draft.nodes, draft.tracks
        self._parts: dict[tuple[Mesh, Mesh | None], list[Mesh]] = {}

    def conform(self) -> None:
        self.even_out_scales()
        children = self.changes.after.children()
        for id in list(self.nodes):
            self._fit_node(self.nodes[id], [child.id for child in children[id]])

    def even_out_scales(self) -> None:
        """Pass stretches and mirrors down the tree until they reach vertices."""
        above_joints: set[int] = set()
        for node in reversed(self.nodes.values()):
            if node.kind == "bone" or node.id in above_joints or self.draft.is_keyed(node.id):
                above_joints.add(node.parent)
        passed: dict[int, Floats] = {}
        for node in list(self.nodes.values()):
            was = self.changes.was(node)
            if node.parent not in passed and was and self._is_turned_alike(node, was):
                continue
            outer = passed.get(node.parent, IDENTITY)
            stretch = _stretch_of(outer @ node.matrix)
            is_joint = node.kind == "bone" or node.id in above_joints
            if is_joint and not is_close(np.abs(stretch), IDENTITY, _NOISE):
                self.report.warn(
                    f'"{node.label}" is stretched unevenly above moving parts, which the game '
                    "lights wrongly. Apply its scale",
                    node.name,
                )
                stretch = affine(np.eye(3) * np.sign(determinant(stretch)))
            if stretch is not IDENTITY:
                passed[node.id] = stretch
            if stretch is not IDENTITY or outer is not IDENTITY:
                self._restretch(node, outer, stretch)

    @staticmethod
    def _is_turned_alike(node: Node, was: Node) -> bool:
        """Whether any stretch that it has is the file's own."""
        a, b = node.matrix[:3, :3], was.matrix[:3, :3]
        return node.matrix is was.matrix or (
            is_close(a.T @ a, b.T @ b, _NOISE) and ((determinant(a) < 0) == (determinant(b) < 0))
        )

    def _restretch(self, node: Node, outer: Floats, inner: Floats) -> None:
        undo = inverse(inner)
        was = self.changes.was(node)
        self.nodes[node.id] = replace(
            node,
            matrix=outer @ node.matrix @ undo,
            pose=None if node.pose is None else outer @ node.pose @ undo,
            mesh=node.mesh
            if node.mesh is None or inner is IDENTITY
            else transformed(with_origins(node.mesh, was.mesh if was else None), inner),
        )
        gains = {"translation": outer[:3, :3].T, "scale": np.diag(np.diag(outer @ undo)[:3])}
        for channel in TRANSFORM_CHANNELS:
            target = Target(node.id, channel)
            if target in self.tracks and channel in gains:
                self.tracks[target] = self.tracks[target].mapped(gains[channel])

    def _fit_node(self, node: Node, children: list[int]) -> None:
        was = self.changes.was(node)
        if node.kind == "sphere":
            self.report.note(f'"{node.label}" is written as a plain node: a NIF has no spheres')
        if node.kind == "particles":
            if children or not was:
                self._wrap(node, [node.mesh], children)
            return
        if node.mesh is None:
            if children and was and was.kind == "empty" and not node_class(was):
                self._wrap(node, [None], children)
            return
        old = was.mesh if was else None
        if (node.mesh, old) not in self._parts:
            whole = node.mesh is old
            self._parts[node.mesh, old] = [node.mesh] if whole else _by_material(node.mesh, old)
        parts = self._parts[node.mesh, old]
        if parts and not parts[0].in_file_order and (loose := _loose_vertices(node.mesh)):
            self.report.note(f'"{node.label}": {loose:,} vertices without faces are left out')
        if not parts:
            self.report.note(f'"{node.label}" has no faces, so it is written as a plain node')
            self.nodes[node.id] = replace(node, kind="empty", mesh=None)
        elif len(parts) > 1 or children or node_class(node) not in (nif.NiNode, None):
            self._wrap(node, list(parts), children)
        elif parts[0] is not node.mesh:
            self.nodes[node.id] = replace(node, mesh=parts[0])

    def _wrap(self, node: Node, parts: list[Mesh | None], children: list[int]) -> None:
        """Put a node in its place that has its children, its motion and a shape for each part."""
        outer = {LOD_RANGE.key, CHILD_ORDER.key}
        if node.mesh and node.kind != "particles":
            outer.add(TYPE.key)
        holder = Node(self.draft.new_id(), node.name, parent=node.parent, matrix=node.matrix)
        holder.label = node.label
        holder.properties = {key: node.properties[key] for key in outer & node.properties.keys()}
        for id in children:
            self.nodes[id] = replace(self.nodes[id], parent=holder.id)
        self.nodes[holder.id] = holder
        for channel in _NODE_CHANNELS:
            if curve := self.tracks.pop(Target(node.id, channel), None):
                self.tracks[Target(holder.id, channel)] = curve
        properties = {key: value for key, value in node.properties.items() if key not in outer}
        was = self.changes.was(node)
        # The game finds a body part's shapes by this prefix.
        stem = node.name if node.name.lower().startswith("tri ") else f"Tri {node.name}"
        names = (f"{stem} {number}" for number in count())
        if is_head(self.draft.markers):
            parts = _talking_part_first(parts)
        for index, mesh in enumerate(parts):
            part = replace(
                node, parent=holder.id, matrix=IDENTITY, mesh=mesh, properties=properties
            )
            part.name = next(name for name in names if name.lower() not in self.draft.names)
            self.draft.names.add(part.name.lower())
            if index:
                part.id, part.origin = self.draft.new_id(), was.id if was else 0
                part.properties = {
                    key: each for key, each in properties.items() if key != NOTES.key
                }
            for morph in mesh.morphs if mesh else ():
                if curve := self.tracks.get(Target(node.id, "morph", morph.name)):
                    self.tracks[Target(part.id, "morph", morph.name)] = curve
            self.nodes[part.id] = part


def _talking_part_first(parts: list[Mesh | None]) -> list[Mesh | None]:
    """The game makes a head's first shape talk and blink, and loops the morphs of any other."""

    def movement(mesh: Mesh | None) -> float:
        return sum(float(np.abs(each.offsets).sum()) for each in mesh.morphs) if mesh else 0

    first, *others = sorted(parts, key=movement, reverse=True)
    return [
        first,
        *(mesh if movement(mesh) else mesh and replace(mesh, morphs=[]) for mesh in others),
    ]


def _stretch_of(matrix: Floats) -> Floats:
    """What must come before a rotation and one positive scale to give the matrix."""
    size = np.cbrt(abs(determinant(matrix)))
    if not size > 0:
        return IDENTITY
    stretch = affine(to_matrix(decompose(matrix).rotation).T @ matrix[:3, :3] / size)
    return IDENTITY if is_close(stretch, IDENTITY, _NOISE) else stretch


def _loose_vertices(mesh: Mesh) -> int:
    return int((np.bincount(mesh.triangles.ravel(), minlength=len(mesh.positions)) == 0).sum())


def _by_material(mesh: Mesh, old: Mesh | None) -> list[Mesh]:
    """A part for each material that faces use. A mesh that is one such part is returned itself."""
    of_faces = np.array(mesh.materials or [0])[mesh.slots()]
    used = list(dict.fromkeys(of_faces[np.argsort(mesh.slots(), kind="stable")].tolist()))
    if len(used) == 1 and old and mesh.in_file_order:
        return [
            mesh if len(mesh.materials) <= 1 else replace(mesh, materials=used, face_slots=None)
        ]
    whole = with_origins(mesh, old)
    return [
        replace(whole.part(np.flatnonzero(of_faces == id)), materials=[id], face_slots=None)
        for id in used
    ]
