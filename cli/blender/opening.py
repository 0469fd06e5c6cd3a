"""Opens any file that the command line reads, in an empty Blender."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ...addon import import_file
from ...addon.blender.objects import SHAPED_TYPES
from ...core.errors import FormatError
from ...core.report import Report
from ..tasks import INTERCHANGE


def call(operator: Callable[..., set[str]], path: Path, **options: Any) -> None:
    """Run one of Blender's own importers or exporters."""
    try:
        finished = "FINISHED" in operator(filepath=str(path.absolute()), **options)
    except RuntimeError as error:
        lines = [line for line in str(error).splitlines() if not line.startswith(("Location", " "))]
        cause = next(filter(None, reversed(lines)), "").removeprefix("Error: ")
        raise FormatError(f"Blender refused the {path.suffix} file: {cause}") from error
    if not finished:
        raise FormatError(f"Blender refused the {path.suffix} file")


def open_file(path: Path, options: dict[str, Any], scale: float | None, report: Report) -> None:
    extension = path.suffix.lower()
    if extension in INTERCHANGE:
        path.stat()
        _open_with_blender(path, extension)
        return
    report.add(*import_file(path, scale=scale, **options).report.findings)


def _open_with_blender(path: Path, extension: str) -> None:
    if extension == ".blend":
        call(bpy.ops.wm.open_mainfile, path, load_ui=False, use_scripts=False)
        bpy.ops.file.make_paths_absolute()
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
    elif extension == ".fbx":
        call(bpy.ops.import_scene.fbx, path, anim_offset=0)
    elif extension == ".obj":
        call(bpy.ops.wm.obj_import, path)
    else:
        # Its bone shapes are meshes, which would be exported with the model.
        call(bpy.ops.import_scene.gltf, path, disable_bone_shape=True)


def shapes() -> list[Object]:
    """The objects that have something to draw."""
    return [
        obj
        for obj in bpy.context.scene.objects
        if obj.type in SHAPED_TYPES and (obj.type != "MESH" or obj.data.polygons or obj.modifiers)
    ]


def unseen_shapes() -> list[Object]:
    """Collision meshes and the like. A file that has nothing else is shown by them."""
    drawn = shapes()
    off = {obj for each in bpy.data.collections if each.hide_render for obj in each.objects}
    unseen = [
        obj for obj in drawn if obj in off or (obj.hide_render and not hides_by_animation(obj))
    ]
    return unseen if len(unseen) < len(drawn) else []


def hides_by_animation(obj: Object) -> bool:
    return bool(obj.animation_data and obj.animation_data.drivers.find("hide_render"))
