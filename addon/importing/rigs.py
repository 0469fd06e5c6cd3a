"""The models in the scene that an animation file could go on."""

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ...core.changes import as_baseline
from ...core.formats import FileType
from ...core.report import Report
from ...core.scene import Scene
from ..animation.clips import Clip, find_clips
from ..blender.linked import is_local
from ..blender.transaction import Transaction
from ..build.animation import ActionBuilder
from ..capture.scene import Capture
from ..exporting.edits import Edits
from ..scope import Scope, scope_of
from ..stored.source import Source


class Rig:
    """The objects of one model."""

    def __init__(self, objects: list[Object], source: Source | None, scale: float, report: Report):
        self.objects = objects
        self.source = source
        self.scale = scale
        self.capture = Capture(objects, source.record if source else None, scale, report)

    @cached_property
    def scene(self) -> Scene:
        """Its nodes, under the ids of its file where it has one."""
        scene = as_baseline(self.capture.skeleton)
        scene.name = self.source.path.stem if self.source else ""
        return scene

    def action_builder(self, model: Scene, transaction: Transaction) -> ActionBuilder:
        placements = dict(zip(self.scene.nodes, self.capture.placements.values(), strict=True))
        return ActionBuilder(model, placements, self.scale, transaction, self.capture.report)

    def unedited_clips(self, path: Path, data: bytes) -> list[Clip]:
        """What an earlier import of this very file left, if a second would add nothing."""
        for clip in find_clips(self.objects):
            source = Source(clip.record) if clip.has_own_file and not clip.timeline else None
            if source and source.path.name == path.name and source.data == data:
                scope = Scope(self.objects, [], self.capture.record)
                changes = Edits(scope, source.kind, Report(), self.scale).animation([clip]).changes
                if all(changes.was(each) is each for each in changes.after.animations.values()):
                    return [clip]
        return []


def best_rig(
    fit_of: Callable[[Scene], float],
    kind: FileType,
    model_path: Path | None,
    scale: float,
    report: Report,
) -> Rig | None:
    """None if there is no rig at all, or if the animation's own model would fit better."""
    active = bpy.context.view_layer.objects.active
    ranked = []
    for rig in _rigs(kind, scale, report):
        fit = fit_of(rig.scene)
        is_its_model = bool(
            model_path and rig.source and rig.source.path.name.lower() == model_path.name.lower()
        )
        if fit == 1 or is_its_model or model_path is None:
            ranked.append(((is_its_model, fit, active in rig.objects), rig))
    return max(ranked, key=lambda each: each[0])[1] if ranked else None


def _rigs(kind: FileType, scale: float, report: Report) -> Iterator[Rig]:
    groups: dict[Any, list[Object]] = {}
    for obj in bpy.context.scene.objects:
        record = obj.oldbones.source
        if not is_local(obj):
            continue
        if record and Source(record).kind.game is kind.game:
            groups.setdefault(record, []).append(obj)
        elif obj.type == "ARMATURE":
            yield Rig(scope_of([obj]).objects, None, scale or kind.game.scale, report)
    for record, objects in groups.items():
        source = Source(record)
        yield Rig(scope_of(objects).objects, source, source.scale, report)
