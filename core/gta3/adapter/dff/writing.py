"""A Scene's edits, put into a DFF."""

import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....changes import Changes
from ....context import Context
from ....errors import FormatError, about_part
from ....scene import Floats, Mesh, Node, Scene
from ....text import code_page
from ...codecs import dff
from ...codecs.dff_plugins import FrameName, HAnim, Skin
from ...codecs.renderware import GTA3_STAMP, Extension, Unknown, plugin_of, type_of, with_plugin
from .dictionary import write_textures
from .geometry import new_geometry, reshaped
from .layout import ARMATURE_ID, FIRST_ATOMIC_ID, Layout
from .materials import MaterialTable, MaterialWriter, report_emission
from .skins import SkeletonWriter
from .tree import as_clump

MAX_NAME_BYTES = 23
_ROOT_FLAGS, _CHILD_FLAGS = 0x20003, 3
_RIGHTS, _LIGHT = 0x1F, 0x12
_SKIN_RIGHTS = struct.pack("<2I", Skin.TYPE, 1)


def apply(changes: Changes, document: dff.Document | None, context: Context) -> dff.Document:
    if context.animations():
        context.report.warn("A DFF holds no animation, so the model is written at rest")
    report_emission(changes, context.report)
    return build(changes, document, context, write_textures(changes, context))


def build(
    changes: Changes, document: dff.Document | None, context: Context, names: dict[int, str]
) -> dff.Document:
    """The DFF alone. `names` gives the texture of each material that has one."""
    if document is None and not any(node.mesh for node in changes.after.nodes.values()):
        raise FormatError("there is no mesh to write")
    with np.errstate(all="ignore"):
        clump = _Writer(
            changes, document.clump if document else _new_clump(), context, names
        ).clump()
    return replace(document, clump=clump) if document else dff.Document(clump)


def _new_clump() -> dff.Clump:
    return dff.Clump(
        counts=dff.Counts(),
        frame_list=dff.FrameList(data=dff.Frames(), extensions=[]),
        geometry_list=dff.GeometryList(count=dff.Number(), geometries=[]),
        atomics=[],
        extension=Extension(stamp=GTA3_STAMP),
    )


class _Writer:
    def __init__(
        self, changes: Changes, old: dff.Clump, context: Context, names: dict[int, str]
    ) -> None:
        self.changes, self.old, self.context, self.stamp = changes, old, context, old.stamp
        self.layout = Layout(old)
        self.scene: Scene = as_clump(changes, context)
        self.children = self.scene.children()
        table = MaterialTable(old.geometry_list.geometries)
        self.materials = MaterialWriter(changes, table, names, self.stamp)
        self.skeleton = SkeletonWriter(changes, self.scene, self.layout, self.stamp)
        self.frames = self._frame_numbers()

    def clump(self) -> dff.Clump:
        old = self.old
        atomics, geometries = self._atomics()
        attachments = list(self._attachments())
        counts = replace(old.counts, atomics=len(atomics))
        if len(attachments) != len(old.attachments) and counts.cameras is not None:
            lights = sum(each.chunk.type == _LIGHT for each in attachments)
            counts = replace(counts, lights=lights, cameras=len(attachments) - lights)
        count = replace(old.geometry_list.count, value=len(geometries))
        return replace(
            old,
            counts=counts,
            frame_list=self._frame_list(),
            geometry_list=replace(old.geometry_list, count=count, geometries=geometries),
            atomics=atomics,
            attachments=attachments,
        )

    def _attachments(self) -> Iterator[dff.Attachment]:
        """Each follows its frame, and goes when that is deleted."""
        for each in self.old.attachments:
            if (number := self.frames.get(each.frame.value + 1)) is not None:
                yield replace(each, frame=replace(each.frame, value=number))
            elif each.frame.value >= len(self.layout.parents):
                yield each

    def _frame_numbers(self) -> dict[int, int]:
        ids = (id for id, node in self.scene.nodes.items() if self._is_frame(node))
        return {id: number for number, id in enumerate(ids)}

    def _is_frame(self, node: Node) -> bool:
        """What only stood for an atomic or a skeleton becomes a frame once it needs one."""
        was = self.changes.before.nodes.get(node.id)
        if 0 < node.id < ARMATURE_ID:
            return True
        if node.id == ARMATURE_ID and was:
            others = [each for each in self.children[node.id] if each.kind != "bone"]
            return (
                node.matrix is not was.matrix
                or bool(node.parent)
                or any(map(self._is_frame, others))
            )
        if self.children[node.id]:
            return True
        if node.mesh and node.mesh.skin:
            return False
        is_in_place = was and node.matrix is was.matrix and node.name == was.name
        return not (is_in_place and 0 < node.parent < ARMATURE_ID)

    def _frame_list(self) -> dff.FrameList:
        old = self.old.frame_list
        rows, extensions = np.zeros(len(self.frames), dff.FRAME), []
        for id, number in self.frames.items():
            node = self.scene.nodes[id]
            was, parent = self.changes.was(node), self.frames.get(node.parent, -1)
            if was and was.id < ARMATURE_ID:
                rows[number], extension = old.data.rows[was.id - 1], old.extensions[was.id - 1]
            else:
                was, extension = None, Extension(stamp=self.stamp)
                rows["flags"][number] = _CHILD_FLAGS if parent >= 0 else _ROOT_FLAGS
            if max(parent, rows["parent"][number]) >= 0:
                rows["parent"][number] = parent
            if (matrix := self._new_matrix(node, was)) is not None:
                rows["axes"][number], rows["position"][number] = matrix[:3, :3].T, matrix[:3, 3]
            extensions.append(self._frame_extension(node, extension, was))
        return replace(old, data=replace(old.data, rows=rows), extensions=extensions)

    def _new_matrix(self, node: Node, was: Node | None) -> Floats | None:
        """None for a frame that stays where it is."""
        if node.kind != "bone":
            return None if was and node.matrix is was.matrix else node.matrix
        stays = was and node.parent == was.parent
        if stays and self.skeleton.moved.isdisjoint((node.id, node.parent)):
            return None
        return self.skeleton.frame_matrix(node)

    def _frame_extension(self, node: Node, extension: Extension, was: Node | None) -> Extension:
        tag = self.skeleton.tag(node, plugin_of(extension, HAnim))
        extension = with_plugin(extension, HAnim, tag, self.stamp)
        if was and was.name == node.name:
            return extension
        name = FrameName(stamp=self.stamp, name=self._short_name(node))
        return with_plugin(extension, FrameName, name, self.stamp)

    def _short_name(self, node: Node) -> str:
        """A longer one overruns the game's memory. The end stays, since the game goes by it."""
        name = node.name
        while code_page.length(name) > MAX_NAME_BYTES:
            name = name[:-9] + name[-8:]
        if name != node.name:
            self.context.report.warn(
                f'"{node.name}" is written as "{name}": the game holds {MAX_NAME_BYTES} letters',
                node.label,
            )
        return name

    def _atomics(self) -> tuple[list[dff.Atomic], list[dff.Geometry]]:
        """Each keeps its place in the file, and the new ones follow."""
        old, indices = self.old, self.layout.atomics
        nodes = [node for node in self.scene.nodes.values() if node.mesh]
        nodes.sort(key=lambda node: indices.get(node.id, len(indices)))
        drawn = {atomic.data.geometry for atomic in old.atomics}
        geometries = {
            (number, 0): geometry
            for number, geometry in enumerate(old.geometry_list.geometries)
            if number not in drawn
        }
        keys: dict[Mesh | None, tuple[int, int]] = {}
        sources, users = [], Counter[int]()
        for node in nodes:
            index = indices.get(node.origin or node.id)
            sources.append(source := None if index is None else old.atomics[index])
            if node.mesh not in keys:
                number = source.data.geometry if source else -1
                is_first = source is not None and not users[number]
                users[number] += 1
                keys[node.mesh] = (
                    (number, 0) if is_first else (len(old.geometry_list.geometries), len(keys))
                )
                with about_part(f'mesh "{node.label or node.name}"'):
                    geometries[keys[node.mesh]] = self._geometry(node, number)
        numbers = {key: number for number, key in enumerate(sorted(geometries))}
        atomics = [
            self._atomic(node, source, numbers[keys[node.mesh]])
            for node, source in zip(nodes, sources, strict=True)
        ]
        return atomics, [geometries[key] for key in numbers]

    def _atomic(self, node: Node, source: dff.Atomic | None, geometry: int) -> dff.Atomic:
        stamp, was = self.stamp, self.changes.was(node)
        atomic = source or dff.Atomic(
            stamp=stamp, data=dff.AtomicData(stamp=stamp), extension=Extension(stamp=stamp)
        )
        is_skinned = bool(node.mesh and node.mesh.skin)
        own = source.data.frame + 1 if source and is_skinned and node.id >= FIRST_ATOMIC_ID else 0
        frame = next(
            (self.frames[id] for id in (own, node.id, node.parent) if id in self.frames), 0
        )
        atomic = replace(atomic, data=replace(atomic.data, frame=frame, geometry=geometry))
        if is_skinned == bool(source and was and was.mesh and was.mesh.skin):
            return atomic
        # The rights say which of the game's renderers draws it.
        extension = atomic.extension or Extension(stamp=stamp)
        plugins = [each for each in extension.plugins if type_of(each) != _RIGHTS]
        rights = [Unknown(stamp=stamp, type=_RIGHTS, data=_SKIN_RIGHTS)] * is_skinned
        return replace(atomic, extension=replace(extension, plugins=[*rights, *plugins]))

    def _geometry(self, node: Node, number: int) -> dff.Geometry:
        """`number` is that of the geometry that it came from, or -1."""
        mesh, was, label = node.mesh, self.changes.was(node), node.label or node.name
        assert mesh
        source = self.old.geometry_list.geometries[number] if number >= 0 else None
        old = was.mesh if source and was and mesh.in_file_order else None
        material_list, is_tinted = self.materials.written(mesh.materials, source)
        geometry = source or new_geometry(material_list, self.stamp)
        data = replace(geometry.data, flags=geometry.data.flags | dff.TINTED * is_tinted)
        geometry = replace(geometry, data=data, material_list=material_list)
        vertices = np.arange(len(mesh.positions))
        if mesh is not old:
            materials = [self.scene.materials.get(id) for id in mesh.materials]
            drawn_last = [bool(each and each.alpha_mode != "OPAQUE") for each in materials]
            geometry, split = reshaped(geometry, mesh, old, drawn_last)
            vertices = split.vertices
        if mesh.morphs:
            self.context.report.warn(
                f'A DFF holds no shape keys, so "{label}" has none there', label
            )
        shown = self.layout.skin_of(number) if source else None
        skin = None if shown else plugin_of(geometry.extension, Skin)
        if mesh.skin:
            skin = self.skeleton.skin(mesh, old, shown, vertices, self.context, label)
        elif skin and old:
            skin = replace(skin, bones=skin.bones[vertices], weights=skin.weights[vertices])
        elif skin:
            raise FormatError("its skin's bones are not in the file, so its faces cannot change")
        if skin is plugin_of(geometry.extension, Skin):
            return geometry
        return replace(geometry, extension=with_plugin(geometry.extension, Skin, skin, self.stamp))
