"""Writes an armature as the root bone's table, and weights as a skin."""

from dataclasses import replace
from itertools import count

import numpy as np

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....scene import Floats, Ints, Mesh, Node, Scene
from ....scene.transforms import IDENTITY, inverse
from ...codecs import dff_plugins as plugins
from ...codecs.renderware import version_of
from ...dff_properties import BONE_ID
from .layout import Layout

_WEIGHTS = 4
_MAX_BONES = 255
_NOISE = 1e-5
_MARKERS_UNTIL = 0x34000


class SkeletonWriter:
    def __init__(self, changes: Changes, scene: Scene, layout: Layout, stamp: int) -> None:
        """In `scene`, there is at most one armature with bones, and it has one root bone."""
        self.stamp = stamp
        self.bones = {id: node for id, node in scene.nodes.items() if node.kind == "bone"}
        skeleton, before = layout.skeleton, changes.before.nodes
        self.old_rows = [frame + 1 for frame in skeleton.rows] if skeleton else []
        old = {id: node.parent for id, node in before.items() if node.kind == "bone"}
        self.keeps_table = old == {id: node.parent for id, node in self.bones.items()}
        self.rest: dict[int, Floats] = {}
        """In the armature's space."""
        self.poses: dict[int, Floats] = {}
        self.moved: set[int] = set()
        for id, bone in self.bones.items():
            self.rest[id] = self.rest.get(bone.parent, IDENTITY) @ bone.matrix
            self.poses[id] = layout.poses.get(id, self.poses.get(bone.parent, IDENTITY))
            is_touched = bone is not before.get(id) or bone.parent in self.moved
            was = layout.rest.get(id - 1)
            if was is None or (is_touched and not np.allclose(was, self.rest[id], 0, _NOISE)):
                self.moved.add(id)
        self.root = next(iter(self.bones), 0)
        self.rows, self.flags = (
            (self.old_rows, []) if self.keeps_table else self._depth_first(scene)
        )
        self.ids = self._ids()

    def _depth_first(self, scene: Scene) -> tuple[list[int], list[int]]:
        children, rows, flags = scene.children(), [], []
        places = {id: row for row, id in enumerate(self.old_rows)}
        waiting = [(self.root, 0)] if self.root else []
        while waiting:
            id, sibling = waiting.pop()
            below = [each.id for each in children[id] if each.kind == "bone"]
            below.sort(key=lambda each: places.get(each, len(places)))
            rows.append(id)
            flags.append(sibling | (0 if below else plugins.NO_CHILD))
            waiting += [
                (each, plugins.SIBLING_FOLLOWS * (each != below[-1])) for each in below[::-1]
            ]
        return rows, flags

    def _ids(self) -> dict[int, int]:
        """A bone that is new, and has no id or a copied one, gets the lowest that is free."""
        wanted = {id: BONE_ID.of(bone.properties) for id, bone in self.bones.items()}
        ids = {id: wanted[id] for id in self.old_rows if id in wanted}
        claimed, taken = set(wanted.values()), {BONE_ID.default, *ids.values()}
        free = (number for number in count() if number not in claimed)
        for id in self.rows:
            if id not in ids:
                ids[id] = next(free) if wanted[id] in taken else wanted[id]
                taken.add(ids[id])
        return ids

    def frame_matrix(self, bone: Node) -> Floats:
        """With it, the game draws the skin where it did before the bones were edited."""
        own, above = (
            self.poses.get(id, IDENTITY) @ self.rest.get(id, IDENTITY)
            for id in (bone.id, bone.parent)
        )
        return inverse(above) @ own

    def tag(self, node: Node, old: plugins.HAnim | None) -> plugins.HAnim | None:
        if node.id not in self.ids and (self.keeps_table or node.id not in self.bones):
            is_kept = self.keeps_table or not (old and len(old.bones))
            if node.id != self.root:
                return old if node.id > 0 and is_kept else None
        tag = old or plugins.HAnim(stamp=self.stamp)
        table = tag.bones.copy() if self.keeps_table else np.zeros(0, plugins.BONE)
        if node.id == self.root:
            if not self.keeps_table:
                table = np.zeros(len(self.rows), plugins.BONE)
                table["index"], table["flags"] = np.arange(len(table)), self.flags
            table["id"] = [self.ids[id] for id in self.rows]
        return replace(tag, id=self.ids.get(node.id, tag.id), count=len(table), bones=table)

    def skin(
        self,
        mesh: Mesh,
        old: Mesh | None,
        source: plugins.Skin | None,
        vertices: Ints,
        context: Context,
        label: str,
    ) -> plugins.Skin:
        """`old` is the mesh that `source` showed as, if the two line up."""
        assert mesh.skin
        if len(self.rows) > _MAX_BONES:
            raise FormatError(
                f"it has {len(self.rows):,} bones; a DFF holds {_MAX_BONES}. Remove some"
            )
        bones, weights, is_cut = self._strongest(mesh)
        if source and old and old.skin and self.keeps_table:
            kept = ~mesh.skin.repainted_since(old.skin)
            bones[kept], weights[kept] = source.bones[kept], source.weights[kept]
        if is_cut:
            context.report.warn(
                f'Vertices of "{label}" follow more than {_WEIGHTS} bones, and the game takes the '
                f"strongest {_WEIGHTS}. Weights > Limit Total shows the result",
                label,
            )
        bones, weights = bones[vertices], weights[vertices]
        is_late = version_of(self.stamp) >= _MARKERS_UNTIL
        skin = source or plugins.Skin(
            stamp=self.stamp,
            binds=np.zeros(0, plugins.PLAIN_BIND if is_late else plugins.MARKED_BIND),
            used_bones=bytes(is_late),
            rest=bytes(12 * is_late),
        )
        is_same = np.array_equal(bones, skin.bones) and weights.tobytes() == skin.weights.tobytes()
        if skin.used_bones and not is_same:
            used = np.unique(bones[weights != 0]).tobytes() or b"\0"
            most = int((weights != 0).sum(axis=1).max(initial=1))
            skin = replace(skin, used_bones=used, most_weights=most)
        binds = self._binds(
            skin, len(skin.binds) if is_same and self.keeps_table else len(self.rows)
        )
        return replace(skin, bones=bones, weights=weights, binds=binds)

    def _strongest(self, mesh: Mesh) -> tuple[Ints, Floats, bool]:
        """Four rows of the table a vertex, with weights that add up to 1, as Blender takes them."""
        assert mesh.skin
        skin = mesh.skin.widened(max(_WEIGHTS, mesh.skin.bones.shape[1]))
        row_of = {id: row for row, id in enumerate(self.rows)}
        ids, places = np.unique(skin.bones.ravel(), return_inverse=True)
        rows = np.array([row_of.get(id, -1) for id in ids.tolist()], int)[places].reshape(
            skin.bones.shape
        )
        weights = np.where(rows >= 0, np.nan_to_num(skin.weights).clip(0), 0)
        order = np.argsort(-weights, axis=1, kind="stable")
        rows, weights = (np.take_along_axis(each, order, 1) for each in (rows, weights))
        is_cut = bool((weights[:, _WEIGHTS:] > 1e-3).any())
        weights = weights[:, :_WEIGHTS]
        rows = np.where(weights > 0, rows[:, :_WEIGHTS], 0)
        # The game would pull a vertex without weights to the origin, so it follows the root.
        weights[weights[:, 0] == 0, 0] = 1
        return (
            rows.astype(np.uint8),
            (weights / weights.sum(axis=1, keepdims=True)).astype("<f4"),
            is_cut,
        )

    def _binds(self, skin: plugins.Skin, length: int) -> Floats:
        old = dict(zip(self.old_rows, skin.binds, strict=False))
        binds = np.zeros(length, skin.binds.dtype)
        if binds.dtype == plugins.MARKED_BIND:
            binds["marker"] = plugins.MARKER
        for row, id in enumerate(self.rows[:length]):
            if id in old:
                binds[row] = old[id]
            if id in self.moved or id not in old:
                binds["matrix"][row, :, :3] = inverse(self.rest[id])[:3].T
            if id not in old:
                binds["matrix"][row, 3, 3] = 1
        return binds
