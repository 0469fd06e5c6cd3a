"""PKMDL models."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ....changes import Changes
from ....context import Context, Edit
from ....errors import FormatError
from ....scene import Mesh, Node, Scene, Skin
from ....scene.flatten import Joint, curves_of, transformed
from ...codecs import pkmdl
from ...installation import LAYOUT
from .. import ani
from ..axes import matrices_to_file
from ..skeleton import game_joints, joint_names
from .meshes import MeshWriter, Shape
from .reading import FIRST_BONE, FIRST_MESH, IDS_A_MODEL
from .reading import to_scene as to_scene
from .weights import STILL, bone_indices, fitted_skin

_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def animation_files(context: Context) -> list[Path]:
    stem = context.path.stem.lower()
    listing = LAYOUT.files(context).neighbours(f"{stem}.", "")
    # With both zombie.pkmdl and zombie.big.pkmdl, zombie.big.walk.ani belongs to the second.
    models = (name for name in listing if name.endswith(".pkmdl") and name != f"{stem}.pkmdl")
    longer = tuple(name.removesuffix("pkmdl") for name in models)
    return [
        path
        for name, path in listing.items()
        if name.endswith(".ani") and not name.startswith(longer)
    ]


def animation_path(model: Path, name: str, imported_from: Path | None) -> Path:
    return model.with_name(f"{model.stem}.{_NOT_IN_A_FILE_NAME.sub('_', name)}.ani")


def apply(changes: Changes, document: pkmdl.Document | None, context: Context) -> pkmdl.Document:
    is_new = document is None
    if document is None:
        stem = context.path.stem
        document = pkmdl.Document(names=[context.path.name, stem, "AnimatedMesh"])
    elif context.source and context.source.path:
        _rename(document, context.source.path, context.path)
    if changes.after.nodes and not document.objects:
        document.objects.append(pkmdl.Object(model=pkmdl.Model(path=context.path.stem)))
    stored = [replace(model) for model in document.models]
    for number, scene in enumerate(_scenes_by_model(changes, len(stored))):
        _ModelWriter(changes, scene, stored, context, is_new).write(document.models[number])
    had_meshes = is_new or any(model.meshes for model in stored)
    if had_meshes and not any(model.meshes for model in document.models):
        raise FormatError("there is no mesh with faces to export")
    return document


def _rename(document: pkmdl.Document, old: Path, new: Path) -> None:
    """A model names its own file, with or without folders and an extension."""
    if old.name.lower() == new.name.lower():
        return
    own_name = re.compile(rf"(?<![^/\\]){re.escape(old.stem)}(?=(\.\w+)?$)", re.IGNORECASE)

    def renamed(name: str) -> str:
        return own_name.sub(lambda _: new.stem, name)

    classes = {item.entry.kind for item in document.objects}
    document.names = [
        name if index in classes else renamed(name) for index, name in enumerate(document.names)
    ]
    for model in document.models:
        model.path = renamed(model.path)


def _scenes_by_model(changes: Changes, count: int) -> list[Scene]:
    """Each tree of objects goes to the model that its root came from, or else to the first."""
    scenes = [Scene() for _ in range(count)]
    model_of: dict[int, int] = {}
    for node in changes.after.nodes.values():
        old = changes.was(node)
        own = old.id // IDS_A_MODEL if old else 0
        model_of[node.id] = model_of[node.parent] if node.parent else own
        scenes[model_of[node.id]].add(node)
    return scenes


class _ModelWriter:
    def __init__(
        self, changes: Changes, scene: Scene, stored: list[pkmdl.Model], context: Context, new: bool
    ) -> None:
        self.changes = changes
        self.scene = scene
        self.stored = stored
        self.context = context
        self.report = context.report
        self.is_new = new

    def write(self, model: pkmdl.Model) -> None:
        has_bones = any(node.kind == "bone" for node in self.scene.nodes.values())
        needs_bones = has_bones or self.is_new or model.bones
        skeleton = game_joints(self.scene, self.report) if needs_bones else []
        shapes = self._shapes(skeleton)
        bones = self._bones(skeleton)
        index_of = {joint.node.id: index for index, joint in enumerate(skeleton)}
        loose = [s.node.name for s in shapes if s.mesh.skin and (s.mesh.skin.bones == STILL).any()]
        if loose:
            index_of = self._place_unweighted(bones, skeleton, index_of, loose)
        roots = pkmdl.parents(bones).count(-1)
        if roots != pkmdl.parents(model.bones).count(-1):
            model.skeleton_count = roots
        model.bones = bones
        writer = MeshWriter(self.changes, index_of, self.report)
        model.meshes = [
            record for shape in shapes for record in writer.records(_rebound(shape, index_of))
        ]

    def _bones(self, skeleton: list[Joint]) -> list[pkmdl.Bone]:
        bones = {}
        for joint, name in zip(skeleton, joint_names(skeleton, self.report), strict=True):
            old = self.changes.was(joint.node)
            if old and old.kind == "bone" and joint.node.matrix is old.matrix and joint.is_plain():
                model, index = divmod(old.id - FIRST_BONE, IDS_A_MODEL)
                matrix = self.stored[model].bones[index].matrix
            else:
                matrix = tuple(map(tuple, matrices_to_file(joint.rest()).tolist()))
            bones[joint] = pkmdl.Bone(name=name, matrix=matrix)
            if joint.parent is not None:
                parent = bones[joint.parent]
                parent.child_count += 1
                if parent.child_count > pkmdl.MAX_CHILDREN:
                    raise FormatError(
                        f'the bone "{parent.name}" has over {pkmdl.MAX_CHILDREN} children, the '
                        "most that a PKMDL holds. Put some under a bone in between"
                    )
        return list(bones.values())

    def _shapes(self, skeleton: list[Joint]) -> list[Shape]:
        world = self.scene.world_matrices()
        bones = {joint.node.id for joint in skeleton}
        carrier = {0: STILL}
        parents = {node.parent for node in self.scene.nodes.values()}
        shapes = []
        for node in self.scene.nodes.values():
            carrier[node.id] = node.id if node.id in bones else carrier[node.parent]
            if node.mesh is not None:
                shape = self._shape(node, transformed(node.mesh, world[node.id]))
                if shape.mesh is not node.mesh:
                    self.report.note(f'"{node.name}": applied its transform', node.name)
                shapes.append(self._weighted(shape, bones, carrier[node.id]) if bones else shape)
            elif node.kind in ("empty", "sphere") and node.id not in parents:
                self.report.warn(f'A PKMDL holds no empties: "{node.name}" is left out', node.name)
        return shapes

    def _shape(self, node: Node, mesh: Mesh) -> Shape:
        old = self.changes.was(node)
        if old is None or old.mesh is None:
            return Shape(node, mesh, None, None)
        model, index = divmod(old.id - FIRST_MESH, IDS_A_MODEL)
        return Shape(node, mesh, old.mesh, self.stored[model].meshes[index])

    def _weighted(self, shape: Shape, bones: set[int], carrier: int) -> Shape:
        mesh = shape.mesh
        old = shape.old if mesh.in_file_order else None
        if old and mesh.skin is old.skin and (mesh.skin or carrier == STILL):
            return shape
        count = len(mesh.positions)
        if mesh.skin is None:
            if carrier not in (STILL, shape.node.id):
                bone = self.scene.nodes[carrier].name
                self.report.note(f'"{shape.node.name}": weighted to its parent bone "{bone}"')
            skin = Skin(np.full((count, 1), carrier, np.int32), np.ones((count, 1), np.float32))
        else:
            skin = fitted_skin(shape.node, mesh.skin, old.skin if old else None, bones, self.report)
        return replace(shape, mesh=replace(mesh, skin=skin))

    def _place_unweighted(
        self,
        bones: list[pkmdl.Bone],
        skeleton: list[Joint],
        index: dict[int, int],
        meshes: list[str],
    ) -> dict[int, int]:
        """They stand still in Blender, but a file's skeleton must go on fitting its animations."""
        root = skeleton[0].node
        edits = self.context.animations() if self.is_new else []
        animations = [each for edit in edits for each in edit.changes.after.animations.values()]
        if any(curves_of(root, animation) for animation in animations):
            name = ani.ADDED_ROOT
            while any(bone.name.lower() == name.lower() for bone in bones):
                name += "_"
            roots = pkmdl.parents(bones).count(-1)
            bones.insert(0, pkmdl.Bone(name=name, child_count=roots))
            self._give_tracks(name, edits)
            index = {id: at + 1 for id, at in index.items()}
            where = f'a new root bone, "{name}"'
        else:
            where = f'the root bone "{bones[0].name}"'
        for mesh in meshes:
            self.report.warn(f'"{mesh}" has unweighted vertices. They now follow {where}', mesh)
        return index | {STILL: 0}

    def _give_tracks(self, root: str, edits: list[Edit]) -> None:
        for edit in edits:
            if edit.document is not None:
                continue
            animation = next(iter(edit.changes.after.animations.values()))
            path = animation_path(self.context.path, animation.name, None)
            if path in self.context.outputs:
                raise FormatError(f"two animations would be saved as {path.name}. Rename one")
            document = ani.apply(edit.changes, None, replace(self.context, path=path))
            self.context.outputs[path] = ani.with_still_root(document, root)


def _rebound(shape: Shape, index_of: dict[int, int]) -> Shape:
    """The file's weights follow their bones to wherever those now are in the list."""
    if shape.stored is None or shape.old is None or shape.old.skin is None or not index_of:
        return shape
    first = int(shape.old.skin.bones.max()) // IDS_A_MODEL * IDS_A_MODEL + FIRST_BONE
    old = shape.stored.influences
    bones = bone_indices(old.bones.astype(np.int64) + first, index_of)
    return replace(shape, stored=replace(shape.stored, influences=replace(old, bones=bones)))
