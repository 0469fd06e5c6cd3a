"""Writing one shape: its vertices, morphs and skin, which share their numbering."""

import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ....scene import Floats, Mesh, Node, Skin, Target
from ....scene.arrays import Flags, rows_differ
from ....scene.splitting import Split
from ....scene.transforms import inverse
from ...codecs import nif
from ..animation.controllers import data_of, playing
from ..animation.morphs import morpher_of
from ..blocks.tree import is_close, matrix_of, set_matrix
from ..nodes.hierarchy import Hierarchy
from ..nodes.skeleton import Bends, bends_of, bent, binding_of
from ..reshaping.restructuring import with_origins
from .geometry import edited_data, new_data, shape_data, split_to_fit
from .skins import Weighting, playable


class ShapeWriter:
    def __init__(
        self, model: Hierarchy, node: Node, mesh: Mesh, written: dict[tuple[Mesh, int], int]
    ) -> None:
        self.written = written
        """The data block made for each Mesh, which several nodes may share."""
        self.model = model
        self.editor, self.document = model.editor, model.editor.document
        self.node = node
        self.label = node.label or node.name
        self.number = model.numbers[node.id]
        self.block: Any = self.document.blocks[self.number]
        self.was = model.changes.was(node)
        self.old = self.was.mesh if self.was else None
        self.reshaped = mesh is not self.old
        self.in_order = self.old is not None and mesh.in_file_order
        self.data = shape_data(self.document, self.block)
        count = len(self.data.vertices) if self.data else 0
        self.morpher = morpher_of(self.document, self.block, count)
        self.binding = binding_of(self.document, model.tree, self.block, count)
        self.shown = with_origins(mesh, self.old)
        self.fresh = np.ones(len(mesh.positions), bool)
        if self.old and self.old.skin and mesh.skin and self.in_order:
            self.fresh = mesh.skin.repainted_since(self.old.skin)
        if self.skin is None and self.bends:
            # Without its skin it keeps the shape in which it was shown, not the file's.
            self.in_order = False

    def write(self) -> None:
        if self.reshaped:
            self._write_data()
        self._write_morphs()
        if self.skin is not None:
            self._write_skin(self.skin)
        elif self.old and self.old.skin:
            self.block.skin = nif.NO_LINK

    @cached_property
    def skin(self) -> Skin | None:
        skin = self.shown.skin
        if skin is None or not (self.fresh.any() and skin.bones.any()):
            return None if self.fresh.all() else skin
        nodes = self.model.changes.after.nodes
        anchor = int(skin.bones[skin.bones != 0][0])
        while nodes[anchor].kind == "bone" and nodes[anchor].parent in self.model.numbers:
            anchor = nodes[anchor].parent
        return playable(skin, self.fresh, anchor, self.editor.report, self.label)

    @cached_property
    def bends(self) -> Bends:
        if not self.binding or not self.was:
            return {}
        rest = self.model.old_rest
        return bends_of([self.binding], rest[self.was.id][None], rest)[0]

    @cached_property
    def mesh(self) -> Mesh:
        """The mesh in the pose in which the file binds it."""
        if not self.bends or self.skin is None:
            return self.shown
        mesh = bent(replace(self.shown, skin=self.skin), self.bends, back=True)
        if self.old and self.in_order and self.data.normals is not None:
            own = self.data.normals[mesh.triangles.ravel()]
            mesh.normals = _edited(own, self.old.normals, self.shown.normals, mesh.normals)
        return mesh

    @cached_property
    def split(self) -> Split:
        return split_to_fit(self.mesh, self.label)

    def _positions(self, own: Floats | None) -> Floats:
        """The vertices to write in place of the file's `own`."""
        positions = self.mesh.positions
        if self.old and self.in_order and own is not None:
            positions = _edited(own, self.old.positions, self.shown.positions, positions)
        return positions[self.split.vertices].astype(np.float32)

    def _write_data(self) -> None:
        key = self.node.mesh or self.mesh, self.block.data
        if key not in self.written or self.bends:
            loses_morphs = self.morpher and not self.shown.morphs
            base = data_of(self.document, self.morpher).morphs[0] if loses_morphs else self.data
            vertices = self._positions(base and base.vertices)
            if self.in_order:
                data = edited_data(self.data, self.mesh, self.split, vertices)
            else:
                data = new_data(self.mesh, self.split, vertices)
            self.written[key] = self.editor.revised(self.block.data, data, self.data)
        self.block.data = self.written[key]
        if type(self.document.blocks[self.block.data]) is not type(self.data):
            self.block = self.editor.convert(self.number, nif.NiTriShape)

    def _write_morphs(self) -> None:
        tracks = self.model.tracks
        at, controller = playing(self.document, self.block, nif.NiGeomMorpherController)
        if not self.shown.morphs:
            if self.morpher and self.reshaped:
                self.editor.replace(self.block, "controller", at, None)
            return
        if controller is None:
            controller = tracks.new_controller(nif.NiGeomMorpherController, self.number)
            self.editor.append(self.block, "controller", controller)
        old = data_of(self.document, self.morpher) if self.morpher else None
        data = copy.copy(old) if old else nif.NiMorphData()
        base = copy.copy(old.morphs[0]) if old else nif.Morph()
        if self.reshaped:
            base.vertices = self._positions(old and base.vertices)
        data.morphs = [base]
        data.morphs += [
            self._morph(at, controller, old, base) for at in range(len(self.mesh.morphs))
        ]
        controller.data = self.editor.revised(controller.data, data, old)
        before = self.old.morphs if self.old else []
        tracks.retime(
            controller,
            filter(None, (tracks.old.get(self._old_target(each.name)) for each in before)),
            filter(None, (tracks.new.get(self._target(each.name)) for each in self.mesh.morphs)),
        )

    def _target(self, name: str) -> Target:
        return Target(self.node.id, "morph", name)

    def _old_target(self, name: str) -> Target:
        return Target(self.was.id if self.was else 0, "morph", name)

    def _morph(self, index: int, controller: Any, old: Any, base: nif.Morph) -> nif.Morph:
        tracks, morph = self.model.tracks, self.mesh.morphs[index]
        known = old and self.old and morph.origin is not None
        was = self.old.morphs[morph.origin or 0] if self.old and known else None
        target = copy.copy(old.morphs[(morph.origin or 0) + 1]) if was else nif.Morph()
        if self.reshaped:
            offsets, relative = morph.offsets, not old or old.relative
            if was and self.in_order and relative:
                shown = self.shown.morphs[index].offsets
                offsets = _edited(target.vertices, was.offsets, shown, offsets)
            offsets = offsets[self.split.vertices].astype(np.float32)
            target.vertices = offsets if relative else base.vertices + offsets
        curve = tracks.new.get(self._target(morph.name))
        if curve is not (was and tracks.old.get(self._old_target(was.name))):
            target = tracks.keys(controller, curve, target, f'the shape key "{morph.name}"')
        if not curve and not was:
            self.editor.report.note(
                f'The shape key "{morph.name}" of "{self.label}" has no keys, so it never shows'
            )
        return target

    def _weighting(self, skin: Skin) -> Weighting:
        vertices = shape_data(self.document, self.block).vertices
        if not self.reshaped:
            return Weighting(vertices, skin, self.fresh, self.fresh)
        fresh: Flags = self.fresh[self.split.vertices]
        fresh[len(self.fresh) :] = True
        moved = np.ones(len(vertices), bool)
        if self.in_order:
            moved[: len(self.fresh)] = rows_differ(vertices[: len(self.fresh)], self.data.vertices)
        return Weighting(vertices, skin.select(self.split.vertices), fresh, moved)

    def _write_skin(self, skin: Skin) -> None:
        model, binding = self.model, self.binding
        weighting = self._weighting(skin)
        old: dict[int, nif.SkinBone] = {}
        for id, bone in zip(binding.bones, binding.data.bones, strict=True) if binding else ():
            # A file can list a bone twice.
            old[id] = (
                replace(bone, weights=np.append(old[id].weights, bone.weights))
                if id in old
                else bone
            )
        bones = {}
        for id in dict.fromkeys([*old, *weighting.new_bones()]):
            if id in model.numbers:
                was = old.get(id, nif.SkinBone())
                bone = weighting.bone(id, was, self._bind(id, old.get(id)), in_order=self.in_order)
                if len(bone.weights) or not len(was.weights):
                    bones[id] = bone
        instance = copy.copy(binding.instance) if binding else nif.NiSkinInstance()
        data = copy.copy(binding.data) if binding else nif.NiSkinData()
        instance.bones, data.bones = [model.numbers[id] for id in bones], list(bones.values())
        self._write_root(instance, data, list(bones))
        if data.partition != nif.NO_LINK and (weighting.fresh.any() or len(bones) != len(old)):
            data.partition = nif.NO_LINK
            self.editor.report.note(f'"{self.label}" loses its skin partition, which is optional')
        instance.data = self.editor.revised(instance.data, data, binding.data if binding else None)
        self.block.skin = self.editor.revised(
            self.block.skin, instance, binding.instance if binding else None
        )

    def _bind(self, bone: int, old: nif.SkinBone | None) -> Floats:
        """From the shape's vertices to the bone."""
        model = self.model
        now = inverse(model.new_rest[bone]) @ model.new_rest[self.node.id]
        if old is None or self.was is None:
            return now
        before = inverse(model.old_rest[bone]) @ model.old_rest[self.was.id]
        return matrix_of(old) if is_close(now, before) else now @ inverse(before) @ matrix_of(old)

    def _write_root(self, instance: Any, data: nif.NiSkinData, bones: list[int]) -> None:
        """The skin's own transform undoes that from its root, which is above the bones, to it."""
        model = self.model
        root = old_root = model.tree.ids.get(instance.root, 0)
        lines = [model.ancestors(id) for id in bones or [self.node.id]]
        if not all(root in line for line in lines):
            root = lines[0][-1]
        instance.root = model.numbers[root]
        now = inverse(model.new_worlds[self.node.id]) @ model.new_worlds[root]
        if self.binding and self.was and root == old_root:
            before = inverse(model.old_worlds[self.was.id]) @ model.old_worlds[root]
            now = matrix_of(data) if is_close(now, before) else now
        set_matrix(data, now)


def _edited(own: Floats, old: Floats | None, new: Floats | None, written: Any) -> Floats:
    """The file's `own` rows, but those of `written` where `new` differs from `old`."""
    if old is None or new is None:
        return written
    return np.where(rows_differ(old, new)[:, None], written, own)
