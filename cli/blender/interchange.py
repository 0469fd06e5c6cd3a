"""Saves the scene in the formats that other programs read, and as a .blend."""

from pathlib import Path

import bpy

from ...addon.animation.clips import Clip, find_clips
from ...addon.animation.switching import current_clip, show_frames
from ...addon.build import flipbook
from ...addon.build.alpha import stop_adding
from ...core.errors import NOTHING_TO_SHOW, UnusableError
from ...core.report import Report, counted
from .gltf import save_gltf
from .materials import drop_missing_textures, link_textures_plainly
from .opening import call, shapes, unseen_shapes


def save_with_blender(path: Path, report: Report) -> None:
    if path.suffix == ".blend":
        call(bpy.ops.wm.save_as_mainfile, path, copy=True, compress=True, relative_remap=False)
        return
    require_objects()
    _empty_unseen_shapes(report)
    flipbook.stop_all()
    for material in bpy.data.materials:
        stop_adding(material)
    drop_missing_textures()
    if path.suffix == ".fbx":
        _save_fbx(path)
    elif path.suffix == ".obj":
        _save_obj(path, report)
    else:
        save_gltf(path, report)


def _empty_unseen_shapes(report: Report) -> None:
    """These formats cannot hide a mesh. Its node stays, for the sake of its children."""
    if unseen := [obj for obj in unseen_shapes() if obj.type == "MESH"]:
        report.note(f"Left out {counted(len(unseen), 'hidden or collision shape')}")
        nothing = bpy.data.meshes.new("Hidden")
        for obj in unseen:
            obj.data = nothing
            obj.modifiers.clear()


def _rewound_clips() -> list[Clip]:
    """Blender's exporters go by the scene's frame range, which need not be the animation's."""
    scene = bpy.context.scene
    clips = find_clips(list(scene.objects))
    if clip := current_clip(clips):
        show_frames(clip)
        scene.frame_set(scene.frame_start)
    return clips


def _save_fbx(path: Path) -> None:
    link_textures_plainly(Path(bpy.app.tempdir))
    clips = _rewound_clips()
    call(
        bpy.ops.export_scene.fbx,
        path,
        path_mode="COPY",
        embed_textures=True,
        add_leaf_bones=False,
        bake_anim=bool(clips),
        bake_anim_use_all_actions=len(clips) > 1,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0,
    )


def _save_obj(path: Path, report: Report) -> None:
    if not shapes():
        raise UnusableError(NOTHING_TO_SHOW, "an OBJ holds only meshes, and this file has none")
    if _rewound_clips():
        report.warn("An OBJ holds no animation: only the first pose is kept")
    link_textures_plainly(Path(bpy.app.tempdir))
    for obj in bpy.context.scene.objects:
        obj.hide_set(False)
    call(bpy.ops.wm.obj_export, path, path_mode="COPY", export_colors=True)


def require_objects() -> None:
    if not bpy.context.scene.objects:
        raise UnusableError(NOTHING_TO_SHOW, "there are no objects in this file to convert")
