"""Framed and lit pictures of one file, which Cycles renders on the CPU without a display."""

from math import floor
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from ...addon.animation.clips import find_clips, play
from ...addon.animation.placement import frames_a_second
from ...addon.blender.objects import armature_of
from ...addon.capture.mesh import read
from ...core.errors import NOTHING_TO_SHOW, FormatError, UnusableError
from ...core.formats import possible_types
from ...core.report import Report
from ...core.scene import Floats
from ...core.scene.transforms import transform_points
from ..tasks import Outcome, Task, drafting
from .materials import drop_missing_textures
from .opening import hides_by_animation, open_file, shapes, unseen_shapes
from .studio import Studio

_UNTEXTURED_GREY = 0.5


def perform(task: Task, report: Report) -> Outcome:
    """Leaves the pictures as one array of RGB bytes."""
    source, settings = Path(task.source), task.settings
    open_file(source, settings["import"], None, report)
    drop_missing_textures(_UNTEXTURED_GREY)
    subjects = _subjects()
    frames = _frames(settings["animation"], settings["frames"])
    is_animation = any(kind.role.is_animation for kind in possible_types(source))
    if len(frames) == 1 and (settings["animation"] or is_animation):
        frames = _frames(settings["animation"], 3)[1:2] or frames
    points = np.concatenate([_points(subjects, frame) for frame in frames])
    if not len(points):
        raise UnusableError(NOTHING_TO_SHOW, "this file has no mesh to show")
    studio = Studio(settings["size"])
    studio.frame(points, *(settings["view"] or _best_view(points, _faces_away(source, subjects))))
    pictures = Path(task.folder, "pixels")
    with drafting(), pictures.open("wb") as file:
        for frame in frames:
            _go_to(frame)
            labels = [source.name] if settings["named"] else []
            if len(frames) > 1:
                labels.append(f"{frame / frames_a_second(bpy.context.scene):.2f} s")
            file.write(studio.render("  ".join(labels), Path(task.folder)).tobytes())
    return Outcome({task.target: str(pictures)})


def _subjects() -> list[Object]:
    unseen = set(unseen_shapes())
    subjects = [obj for obj in shapes() if obj not in unseen]
    for obj in subjects:
        if not hides_by_animation(obj):
            obj.hide_render = False
    return subjects


def _frames(name: str | None, count: int) -> list[float]:
    clips = find_clips(list(bpy.context.scene.objects))
    chosen = [clip for clip in clips if name is None or clip.name.lower() == name.lower()]
    if name is not None and not chosen:
        known = ", ".join(clip.name for clip in clips) or "none"
        raise FormatError(f'there is no animation "{name}". This file has: {known}')
    if not chosen:
        return [0.0]
    if not chosen[0].playing:
        play(chosen[0], clips)
    ends = [end for action in chosen[0].actions.values() if action for end in action.frame_range]
    return np.linspace(min(ends, default=0), max(ends, default=0), count).tolist()


def _go_to(frame: float) -> None:
    bpy.context.scene.frame_set(floor(frame), subframe=frame - floor(frame))


def _points(subjects: list[Object], frame: float) -> Floats:
    _go_to(frame)
    wanted, clouds = set(subjects), [np.zeros((0, 3))]
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        if obj.type == "MESH" and (instance.is_instance or obj.original in wanted):
            points = read(obj.data.vertices, "co", 3).reshape(-1, 3)
            clouds.append(transform_points(np.array(instance.matrix_world), points))
    points = np.concatenate(clouds)
    return points[np.isfinite(points).all(axis=1)]


def _faces_away(source: Path, subjects: list[Object]) -> bool:
    faces_plus_y = any(kind.role.faces_plus_y for kind in possible_types(source))
    return faces_plus_y and any(map(armature_of, subjects))


def _best_view(points: Floats, faces_away: bool) -> tuple[float, float]:
    """From the front and a little aside, but facing the broad side of something flat."""
    if faces_away:
        return 210, 15
    extent = np.ptp(points, axis=0)
    thinnest, middle, _ = extent.argsort()
    if extent[thinnest] < extent[middle] / 3:
        return [(70, 15), (20, 15), (25, 55)][thinnest]
    return 30, 15
