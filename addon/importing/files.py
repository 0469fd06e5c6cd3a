"""Import: read a file, build it in Blender, and store how Blender then holds it."""

from dataclasses import dataclass, field, replace
from functools import partial, singledispatch
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Collection, FCurve, Object

from ...core.changes import as_baseline
from ...core.context import Context
from ...core.errors import FormatError, MissingModelError, about_file
from ...core.files.disk import AnyPath, read_bytes
from ...core.formats import FileType, file_type
from ...core.game.protocols import AnimationAdapter
from ...core.game.roles import AnimationRole, LibraryRole, Role, SlotsRole
from ...core.report import Report
from ...core.scene import Curve, Scene
from ...core.scene.limits import refuse_if_too_large
from ...core.scene.slots import NEW_SWATCH
from ...core.scene.tree import parents_first
from ...core.text import code_page
from ..animation.clips import Clip, find_clips, play
from ..blender.bulk_work import bulk_work
from ..blender.objects import selected_objects
from ..blender.transaction import Transaction
from ..build.images import Images
from ..build.objects import ObjectBuilder
from ..build.timing import Clock
from ..exporting import slots
from ..options import checked_scale, game_options
from ..scope import scope_of
from ..stored.names import shown_name
from ..stored.preferences import code_page_of, data_folders
from ..stored.source import Source
from .rigs import Rig, best_rig


@dataclass(eq=False)
class Imported:
    report: Report
    collection: Collection | None = None
    """The model's. None for slots or an animation that went onto the user's own objects."""
    objects: list[Object] = field(default_factory=list)


@dataclass(eq=False)
class _File:
    kind: FileType
    data: bytes
    document: Any
    context: Context

    def scene(self) -> Scene:
        with about_file(self.context.path):
            scene: Scene = self.kind.role.adapter.to_scene(self.document, self.context)
            refuse_if_too_large(scene)
            scene.nodes = parents_first(scene.nodes.values())
            return scene


@bulk_work()
def import_file(
    path: AnyPath,
    *,
    scale: float | None = None,
    weld: bool = True,
    animations: bool = True,
    encoding: str | None = None,
    **options: Any,
) -> Imported:
    """Open the file in the current scene. Raises FormatError, leaving the scene as it was.

    `scale` and `encoding`, the code page, default to the game's. `options` are the game's own.
    """
    path = Path(path)
    game = file_type(path).game
    encoding = encoding or code_page_of(game)
    context = Context(
        path,
        options={
            **game_options(game, "import_options", options),
            "animations": animations,
            "weld": weld,
            "encoding": encoding,
        },
        data_folders=data_folders(game),
    )
    with about_file(path), code_page.using(encoding), Transaction() as transaction:
        job = _Import(context, transaction, checked_scale(scale), weld)
        file = job.read(path)
        imported = _open(file.kind.role, job, file)
    for problem in context.lookup.problems:
        context.report.warn(problem)
    return imported


class _Import:
    def __init__(self, context: Context, transaction: Transaction, scale: float, weld: bool):
        self.context = context
        self.report = context.report
        self.transaction = transaction
        self.scale = scale
        self.weld = weld
        self.clock = Clock(transaction)

    def read(self, path: Path) -> _File:
        kind, data = file_type(path), read_bytes(path)
        return _File(
            kind, data, kind.parse(data, path), replace(self.context, path=path, companions={})
        )

    def _source(self, file: _File, scale: float) -> Source:
        source = Source.create(file.data, file.context, scale)
        self.transaction.made(source.record)
        return source

    def model(self, file: _File, *, animations: bool = False) -> tuple[Imported, Rig]:
        scene, path = file.scene(), file.context.path
        scale = self.scale or file.kind.game.scale
        _leave_other_objects()
        source = self._source(file, scale)
        collection = self.transaction.made(bpy.data.collections.new(shown_name(path.stem, "Model")))
        collection.oldbones.source = source.record
        collection.oldbones.is_bare = not scene.nodes
        bpy.context.scene.collection.children.link(collection)
        images = Images(file.kind.game, file.context, self.transaction)
        builder = ObjectBuilder(scene, source.record, images, scale, weld=self.weld)
        builder.build(collection)
        images.report_missing()
        objects = list(builder.objects.values())
        rig = Rig(objects, source, scale, self.report)
        clips, curves = self._add_clips(rig, scene, source, model=scene)
        if isinstance(file.kind.role, SlotsRole):
            slots.adopt(objects[0], source)
        else:
            model = rig.capture.model(builder.given)
            captured = rig.capture.animated(model, clips, source.record, curves)
            source.set_baseline(as_baseline(captured))
        self._play_first(clips, scene)
        if animations and file.kind.role.animation_files:
            self._add_animation_files(rig, file.kind.role.animation_files(file.context))
        activate(collection, objects)
        return Imported(self.report, collection, objects), rig

    def slots(self, file: _File) -> Imported:
        obj = None if NEW_SWATCH.of(file.context.options) else slots.active_mesh()
        if obj is None:
            return self.model(file)[0]
        scene, source = file.scene(), self._source(file, file.kind.game.scale)
        (node,) = scene.nodes.values()
        images = Images(file.kind.game, file.context, self.transaction)
        builder = ObjectBuilder(scene, source.record, images, source.scale)
        materials = [builder.material(id) for id in (node.mesh.materials if node.mesh else ())]
        images.report_missing()
        _enter_object_mode()
        slots.put_on(obj, node, materials, source, self.report)
        return Imported(self.report, None, [obj])

    def _add_clips(
        self, rig: Rig, scene: Scene, source: Source, model: Scene
    ) -> tuple[list[Clip], dict[FCurve, Curve]]:
        """The new clips, and curves that need not be read back."""
        if not scene.animations or not model.nodes:
            return [], {}
        builder = rig.action_builder(model, self.transaction)
        clips = []
        for animation in scene.animations.values():
            self.clock.adopt(animation)
            clips.append(builder.build(animation, source.record))
        return clips, builder.given

    def _play_first(self, clips: list[Clip], scene: Scene) -> None:
        if clips:
            marked = scene.playing
            clip = next((each for each in clips if marked and each.id == marked.id), clips[0])
            play(clip)
            self.clock.show(clip)

    def _add_animation_files(self, rig: Rig, paths: list[Path]) -> None:
        clips = []
        for path in paths:
            try:
                clips += self._put_on(rig, self.read(path))
            except FormatError as error:
                self.report.warn(f"Skipped {error}")
        self._play_first(clips, Scene())

    def _put_on(self, rig: Rig, file: _File) -> list[Clip]:
        file.context.model = rig.scene
        scene = file.scene()
        source = self._source(file, rig.scale)
        clips, curves = self._add_clips(rig, scene, source, model=rig.scene)
        captured = rig.capture.animated(rig.capture.skeleton, clips, source.record, curves)
        source.set_baseline(replace(as_baseline(captured), name=rig.scene.name))
        return clips

    def animation(self, file: _File, adapter: AnimationAdapter[Any]) -> Imported:
        model_path = adapter.model_file(file.document, file.context)
        rig = best_rig(
            partial(adapter.fit, file.document), file.kind, model_path, self.scale, self.report
        )
        if rig is not None:
            holding = (each for obj in rig.objects for each in obj.users_collection)
            collection = next((each for each in holding if each.oldbones.source), None)
            result = Imported(self.report, collection, rig.objects)
        elif model_path is not None:
            result, rig = self.model(self.read(model_path))
        else:
            raise MissingModelError(
                "its model is neither open nor beside it. Import the model first"
            )
        others = [clip for clip in find_clips(rig.objects) if not clip.timeline]
        clips = rig.unedited_clips(file.context.path, file.data) or self._put_on(rig, file)
        if clips:
            play(clips[0], others)
            self.clock.show(clips[0])
        if rig.objects and bpy.context.mode == "OBJECT":
            activate(result.collection, scope_of(rig.objects).objects)
        return result


@singledispatch
def _open(role: Role[Any], job: _Import, file: _File) -> Imported:
    return job.model(file, animations=file.context.options["animations"])[0]


@_open.register(AnimationRole)
def _open_animation(role: AnimationRole[Any], job: _Import, file: _File) -> Imported:
    return job.animation(file, role.adapter)


@_open.register(SlotsRole)
def _open_slots(role: SlotsRole[Any], job: _Import, file: _File) -> Imported:
    return job.slots(file)


@_open.register(LibraryRole)
def _open_library(role: LibraryRole[Any], job: _Import, file: _File) -> Imported:
    name = role.entry_to_open(file.document, file.context)
    if name is None:
        return job.slots(file)
    inner = job.read(file.context.path / name)
    return _open(inner.kind.role, job, inner)


def _enter_object_mode() -> None:
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def _leave_other_objects() -> None:
    _enter_object_mode()
    for obj in selected_objects():
        obj.select_set(False)


def activate(collection: Collection | None, objects: list[Object]) -> None:
    """New objects then land in the model's collection, and an export takes that one."""
    layer = bpy.context.view_layer
    if collection is not None and (entry := layer.layer_collection.children.get(collection.name)):
        layer.active_layer_collection = entry
    armatures = (obj for obj in objects if obj.type == "ARMATURE")
    main = next(armatures, objects[0] if objects else None)
    if main is None or main.name in layer.objects:
        _leave_other_objects()
        layer.objects.active = main
        if main is not None:
            main.select_set(True)
