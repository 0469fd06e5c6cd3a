"""Copying morphs, their keys and text keys from one mesh to another."""

from typing import Any

import numpy as np
from bpy.types import FCurve, Object

from ...core.errors import FormatError
from ...core.report import Report
from ...core.scene import Floats
from ..animation.clips import Clip, find_clips
from ..animation.holders import Holder
from ..animation.placement import morph_path
from ..animation.switching import clip_to_edit, model_of, show_frames
from ..blender.linked import require_local
from ..capture.animation import curves_by_path, rate_of
from ..capture.mesh import read, read_shape_keys
from ..stored.markers import read_markers
from .keying import basis_name, empty_curve, morph_action, put_text_keys, shape_key
from .matching import Match, Surface

_POINTS = ("co", "handle_left", "handle_right")
_SETTINGS = ("interpolation", "easing", "handle_left_type", "handle_right_type")


def has_morphs(obj: Object) -> bool:
    return obj.type == "MESH" and len(getattr(obj.data.shape_keys, "key_blocks", ())) > 1


def copy_morphs(
    source: Object, target: Object, *, fit: bool = True, keys: bool = True, text_keys: bool = True
) -> Report:
    """The target's shape keys and text keys of the same names are replaced.

    With `fit`, the two may differ in size and place, but should face the same way.
    """
    if not has_morphs(source):
        raise FormatError(f'"{source.name}" has no morphs to copy')
    if source.data == target.data:
        raise FormatError("choose two different meshes")
    require_local(target, target.data)
    report = Report()
    names = _copy_shapes(source, target, fit, report)
    clips = [clip for clip in find_clips(model_of(source)) if clip.lead]
    moving = [clip for clip in clips if clip.actions.get(Holder(source, True))]
    if clip := next(iter(moving or clips), None):
        if keys and moving:
            _copy_keys(source, clip, target, names)
        if text_keys:
            _copy_text_keys(clip, target)
        if keys and len(moving) > 1:
            report.note(f'Only the keys of "{clip.name}" were copied. Play another and copy again')
    return report


def _surface(obj: Object, basis: Floats) -> Surface:
    if not obj.data.polygons:
        raise FormatError(f'"{obj.name}" has no faces')
    world = np.array(obj.matrix_world)
    points = basis @ world[:3, :3].T + world[:3, 3]
    if not np.isfinite(points).all() or np.linalg.matrix_rank(world[:3, :3]) < 3:
        raise FormatError(f'"{obj.name}" is scaled to nothing, or has vertices that are nowhere')
    return Surface(points, read(obj.data.loop_triangles, "vertices", 3, np.intc))


def _copy_shapes(source: Object, target: Object, fit: bool, report: Report) -> dict[str, str]:
    """Returns the target's name for each of the source's shape keys."""
    their_basis, morphs = read_shape_keys(source, source.data)
    basis = read_shape_keys(target, target.data)[0]
    theirs, ours = _surface(source, their_basis), _surface(target, basis)
    match = Match(theirs, ours, line_up=fit)
    to_world = np.array(source.matrix_world)[:3, :3].T
    to_target = np.linalg.inv(np.array(target.matrix_world)[:3, :3]).T
    names = {}
    for morph in morphs:
        offsets = match.carry(morph.offsets @ to_world) @ to_target
        is_basis = morph.name == basis_name(target)
        key = shape_key(target, f"{morph.name} morph" if is_basis else morph.name)
        key.points.foreach_set("co", (basis + offsets).astype(np.float32).ravel())
        key.relative_key, key.vertex_group = key.id_data.reference_key, ""
        original = source.data.shape_keys.key_blocks[morph.name]
        key.slider_min, key.slider_max = original.slider_min, original.slider_max
        names[morph.name] = key.name
        if morph.offsets.any() and not offsets.any():
            report.warn(f'"{key.name}" moves nothing on "{target.name}"', target.name)
    target.data.update()
    if not match.by_order:
        report.note("The vertices differ, so each follows the nearest surface. Look at the lips")
    return names


def _copy_keys(source: Object, clip: Clip, target: Object, names: dict[str, str]) -> None:
    holder = Holder(source, True)
    theirs = clip.actions[holder]
    curves = curves_by_path(theirs, holder)
    playing = clip_to_edit(model_of(target))
    action = morph_action(target, playing)
    # A duplicate may share its original's action, and then has the keys already.
    for name, new_name in names.items() if action != theirs else ():
        if curve := curves.get(morph_path(name)):
            copy = empty_curve(shape_key(target, new_name), action)
            _copy_curve(curve[0], copy, rate_of(action) / rate_of(theirs))
    show_frames(clip_to_edit(model_of(target)))


def _copy_curve(curve: FCurve, copy: FCurve, stretch: float) -> None:
    old, new = curve.keyframe_points, copy.keyframe_points
    new.add(len(old))
    for name in _SETTINGS:
        new.foreach_set(name, read(old, name, 1, np.intc))
    for name in _POINTS:
        new.foreach_set(name, (read(old, name, 2) * np.array([stretch, 1], np.float32)).ravel())
    copy.auto_smoothing, copy.extrapolation = curve.auto_smoothing, curve.extrapolation
    copy.update()


def _copy_text_keys(clip: Clip, target: Object) -> None:
    actions: Any = filter(None, dict.fromkeys(clip.actions.values()))
    markers = [marker for each in actions for marker in read_markers(each, rate_of(each))]
    if markers:
        put_text_keys(clip_to_edit(model_of(target)), markers)
