"""One conversion. Its files go to the task's folder."""

import re
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Collection

from ...addon.animation.clips import Clip, find_clips, play
from ...addon.exporting.files import export_type, plan_save
from ...addon.exporting.preparing import prepare_export
from ...addon.scope import choose_scope, default_collection, imported_collections
from ...core.errors import NOTHING_TO_SHOW, FormatError, UnusableError
from ...core.files.plan import to_write
from ...core.formats import file_type, possible_types, read
from ...core.report import Report
from ..tasks import INTERCHANGE, PICTURE, Outcome, Task, drafting
from .interchange import require_objects, save_with_blender
from .materials import save_image
from .opening import open_file


def perform(task: Task, report: Report) -> Outcome:
    source, target, folder = Path(task.source), Path(task.target), Path(task.folder)
    extension, scale = target.suffix.lower(), task.settings["scale"]
    kind = file_type(source) if possible_types(source) else None
    to_image_file = kind.role.to_image_file if kind else None
    if extension == PICTURE and kind and kind.role.image_files:
        _save_textures(kind.role.image_files(read(source)), folder / target.stem)
    elif extension == PICTURE:
        if to_image_file is None:
            raise UnusableError("not a texture", "only a texture converts to PNG. Try preview")
        _save_texture(to_image_file(read(source)), folder / target.name)
    elif to_image_file and extension in INTERCHANGE:
        raise UnusableError("a texture (--to png converts it)", "a texture converts to PNG")
    else:
        # Between two games' files the scale is the source's, or it would cancel out.
        open_file(source, task.settings["import"], scale, report)
        if extension not in INTERCHANGE:
            return _save_game_file(task, None if kind else scale, report)
        if not task.settings["animations"]:
            _remove_animation()
        save_with_blender(folder / target.with_suffix(extension).name, report)
        (folder / target.with_suffix(extension).name).rename(folder / target.name)
    written = sorted(path for path in folder.rglob("*") if path.is_file())
    return Outcome({str(target.parent / path.relative_to(folder)): str(path) for path in written})


def _save_textures(images: dict[str, bytes], folder: Path) -> None:
    if not images:
        raise UnusableError(NOTHING_TO_SHOW, "there are no textures in this file")
    folder.mkdir()
    for name, data in images.items():
        stem = re.sub(r"[^\w @#()+-]", "_", name) or "_"
        while (folder / f"{stem}{PICTURE}").exists():
            stem += "_"
        _save_texture(data, folder / f"{stem}{PICTURE}")


def _save_texture(data: bytes, path: Path) -> None:
    image = bpy.data.images.new("Texture", 1, 1)
    image.source, image.alpha_mode = "FILE", "CHANNEL_PACKED"
    image.pack(data=data, data_len=len(data))
    if not image.size[0]:
        raise FormatError("Blender cannot decode this texture's pixel format")
    save_image(image, path)


def _save_game_file(task: Task, scale: float | None, report: Report) -> Outcome:
    target, folder = Path(task.target), Path(task.folder)
    is_own_format = Path(task.source).suffix.lower() == target.suffix.lower()
    if not is_own_format:
        require_objects()
    collection = _chosen_collection(task.settings.get("collection"))
    kind = export_type(target, collection, task.settings["game"])
    if kind.role.is_animation and not (bpy.data.actions or is_own_format):
        raise UnusableError("no animation", "this file has no animation to convert")
    export = prepare_export(
        target,
        replace(choose_scope("AUTO", collection, kind), animations=task.settings["animations"]),
        scale,
        task.settings["export"],
        kind,
        task.settings.get("encoding"),
    )
    save = plan_save(export, is_named=task.is_named, **task.settings["saving"])
    report.add(*export.context.report.findings)
    contents, conflicts = to_write(save.steps, overwrite=task.settings["overwrite"])
    files = {}
    for index, (path, data) in enumerate(contents.items()):
        draft = folder / str(index)
        with drafting():
            draft.write_bytes(data)
        files[str(path)] = str(draft)
    return Outcome(files, [str(path) for path in contents if path not in conflicts])


def _chosen_collection(name: str | None) -> Collection | None:
    """None leaves it to the default scope."""
    if name is None:
        collections, cause = imported_collections(), "several models are open, and none is active"
        if len(collections) < 2 or default_collection():
            return None
    else:
        collections = bpy.context.scene.collection.children_recursive
        if found := next((each for each in collections if each.name == name), None):
            return found
        cause = f'there is no collection "{name}"'
    names = ", ".join(f'"{each.name}"' for each in collections) or "there are none"
    raise FormatError(f"{cause}. Choose one with --collection: {names}")


def _remove_animation() -> None:
    play(Clip(), find_clips(list(bpy.context.scene.objects)))
    bpy.data.batch_remove(list(bpy.data.actions))
