"""Keep Animations: rewrites actions for an edited rest pose, so that they look as they did."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object, PoseBone
from mathutils import Matrix, Quaternion

from ...core.scene import Curve, Floats
from ...core.scene.fitting import fit_linear
from ...core.scene.transforms import IDENTITY, affine, compose, inverse
from ..animation.clips import Clip
from ..animation.holders import Holder
from ..animation.placement import bone_prefix
from ..animation.rest_pose import child_changes, remember_rest, rest_changes
from ..blender.linked import require_local
from ..blender.versions import CurveMaker, fcurves
from ..capture.animation import curves_by_path, rate_of
from ..capture.curves import Channels, quaternions, rotation_property
from .curves import fill_fcurves

_SHEAR = 2e-3
"""As a share of a bone's length: what passes for the same motion."""


def _work(clips: Sequence[Clip]) -> list[tuple[Holder, Action, dict[str, Floats]]]:
    return [
        (holder, action, changes)
        for clip in clips
        for holder, action in clip.actions.items()
        if action and holder.is_armature and (changes := rest_changes(action, holder.owner))
    ]


def sheared_actions(clips: Sequence[Clip]) -> list[str]:
    """The names of those whose old motion would take a shear, which no bone can have."""
    names = (
        action.name
        for holder, action, changes in _work(clips)
        if any(_shears(*each) for each in _channels(holder, action, changes))
    )
    return list(dict.fromkeys(names))


def _shears(bone: PoseBone, change: Floats, channels: dict[str, Channels]) -> bool:
    _, rotation, scale = channels.values()
    if not (knots := [each.knots() for each in (rotation, scale) if each.curves]):
        return False
    times, turn = np.unique(np.concatenate(knots)), _turn(change)
    turns, scales = quaternions(rotation.sample(times), bone.rotation_mode), scale.sample(times)
    turned = compose(np.zeros_like(scales), turns, np.ones_like(scales))[:, :3, :3]
    wanted = change[:3, :3] @ (turned * scales[:, None]) @ inverse(change)[:3, :3]
    kept = (turn @ turned @ turn.T) * (scales @ (turn**2).T)[:, None]
    return bool(np.abs(wanted - kept).max() > _SHEAR)


def keep_animations(clips: Sequence[Clip], *, rewrite: bool = True) -> int:
    """Returns how many actions it concerned. Without `rewrite` they count as right as they are."""
    work = _work(clips)
    require_local(*(each for holder, action, _ in work for each in (holder.owner.data, action)))
    # Poses and children are set right once, by the first action of each armature.
    firsts = {holder.owner: (action, changes) for holder, action, changes in reversed(work)}
    for armature in firsts if rewrite else ():
        own = (changes for holder, _, changes in work if holder.owner == armature)
        moved = {name for changes in own for name, each in changes.items() if each[:3, 3].any()}
        _disconnect(armature, moved, clips)
    for holder, action, changes in {each[1]: each for each in work}.values() if rewrite else ():
        _rewrite(holder, action, changes)
    for armature, (action, changes) in firsts.items() if rewrite else ():
        _keep_children(armature, child_changes(action, armature))
        _keep_poses(armature, changes)
    for holder, action, _ in work:
        remember_rest(action, holder.owner, anew=True)
    return len({action for _, action, _ in work})


def _disconnect(armature: Object, names: set[str], clips: Sequence[Clip]) -> None:
    """Blender ignores the location of a Connected bone, and these need one."""
    if not (connected := [name for name in names if armature.data.bones[name].use_connect]):
        return
    for name in connected:
        armature.pose.bones[name].location = 0, 0, 0
    ignored = {f"{bone_prefix(name)}location" for name in connected}
    for holder, action in (each for clip in clips for each in clip.actions.items()):
        if action and holder.owner == armature:
            for curve in [each for each in fcurves(action, armature) if each.data_path in ignored]:
                CurveMaker(action, armature).remove(curve)
    with _edit_mode(armature):
        for name in connected:
            armature.data.edit_bones[name].use_connect = False


@contextmanager
def _edit_mode(armature: Object) -> Iterator[None]:
    objects = bpy.context.view_layer.objects
    active, is_hidden = objects.active, armature.hide_get()
    mode = active.mode if active else "OBJECT"
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    armature.hide_set(False)
    objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        yield
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
        armature.hide_set(is_hidden)
        objects.active = active
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)


def _keep_children(armature: Object, changes: dict[str, tuple[Floats, Floats]]) -> None:
    world = np.array(armature.matrix_world)
    for child in armature.children:
        change = changes.get(child.parent_bone) if child.parent_type == "BONE" else None
        if change is not None and not armature.data.bones[child.parent_bone].use_relative_parent:
            offset = change[0] @ np.array(child.matrix_parent_inverse)
            child.matrix_parent_inverse = Matrix(
                (offset @ world @ change[1] @ inverse(world)).tolist()
            )


def _turn(change: Floats) -> Floats:
    left, _, right = np.linalg.svd(change[:3, :3])
    return left @ right


def _changed_pose(pose: Matrix, change: Floats) -> Matrix:
    """No bone can shear, so an uneven scale acts on the location alone."""
    turn = affine(_turn(change))
    changed = turn @ np.array(pose) @ turn.T
    changed[:3, 3] = (change @ np.array(pose) @ inverse(change))[:3, 3]
    return Matrix(changed.tolist())


def _channels(
    holder: Holder, action: Action, changes: dict[str, Floats]
) -> Iterator[tuple[PoseBone, Floats, dict[str, Channels]]]:
    """Each changed bone with its location, rotation and scale, by their properties' names."""
    paths, rate = curves_by_path(action, holder), rate_of(action)
    for name, change in changes.items():
        bone, prefix = holder.owner.pose.bones[name], bone_prefix(name)
        channels = {
            each: Channels(paths.get(prefix + each, {}), getattr(bone, each)[:], action, rate)
            for each in ("location", rotation_property(bone.rotation_mode), "scale")
        }
        yield bone, change, channels


def _rewrite(holder: Holder, action: Action, changes: dict[str, Floats]) -> None:
    maker, rate = CurveMaker(action, holder.owner), rate_of(action)
    for bone, change, channels in _channels(holder, action, changes):
        name, prefix = bone.name, bone_prefix(bone.name)
        curves = _changed_curves(bone.rotation_mode, change, *channels.values())
        for (path, old), curve in zip(channels.items(), curves, strict=True):
            if curve is not None:
                for each in old.curves.values():
                    maker.remove(each)
                made = [maker.new(prefix + path, axis, name) for axis in range(len(old.static))]
                fill_fcurves(made, curve, rate)
    action.update_tag()


def _changed_curves(
    mode: str, change: Floats, location: Channels, rotation: Channels, scale: Channels
) -> list[Curve | None]:
    """None for a channel that stays as it is."""
    turn, curves = _turn(change), list[Curve | None]([None] * 3)
    if change[:3, 3].any() and (rotation.curves or scale.curves):
        # The bone now turns about another point, and must be moved to make up for it.
        def shifts(times: Floats) -> Floats:
            turns = quaternions(rotation.sample(times), mode)
            poses = compose(location.sample(times), turns, scale.sample(times))
            return (change @ poses @ inverse(change))[:, :3, 3]

        knots = [each.knots() for each in (location, rotation, scale) if each.curves]
        curves[0] = fit_linear(shifts, np.unique(np.concatenate(knots)))
    elif location.curves and (change[:3, :3] != IDENTITY[:3, :3]).any():
        curves[0] = location.vector().mapped(change[:3, :3].T)
    if np.allclose(turn, IDENTITY[:3, :3], atol=1e-4):
        return curves
    if rotation.curves and len(rotation.static) == 4:
        gain = np.eye(4)
        gain[1:, 1:] = turn.T
        curves[1] = rotation.vector().mapped(gain)
    elif rotation.curves:
        curves[1] = _turned_eulers(rotation, mode, turn)
    if scale.curves:
        curves[2] = scale.vector().mapped((turn**2).T)
    return curves


def _turned_eulers(rotation: Channels, mode: str, turn: Floats) -> Curve:
    """Euler angles do not map linearly, so they get a key on every half frame."""
    knots = rotation.knots()
    halves = np.arange(np.ceil(knots[0] * rotation.rate), knots[-1] * rotation.rate, 0.5)
    times = np.union1d(knots.round(6), (halves / rotation.rate).round(6))
    eulers: list[Any] = []
    for w, *vector in quaternions(rotation.sample(times), mode):
        eulers.append(Quaternion((w, *turn @ vector)).to_euler(mode, *eulers[-1:]))
    return Curve(times, np.array(eulers))


def _keep_poses(armature: Object, changes: dict[str, Floats]) -> None:
    """The pose that no key gives, and the axes that a bone has in its file."""
    for name, change in changes.items():
        bone = armature.pose.bones[name]
        stored = bone.bone.oldbones
        bone.matrix_basis = _changed_pose(bone.matrix_basis, change)
        if stored.is_property_set("rest_location"):
            pose = Matrix.LocRotScale(stored.rest_location, stored.rest_rotation, stored.rest_scale)
            parts = _changed_pose(pose, change).decompose()
            stored.rest_location, stored.rest_rotation, stored.rest_scale = parts
        if stored.id:
            stored.axes = (np.reshape(stored.axes[:], (3, 3)) @ _turn(change).T).ravel().tolist()
    armature.update_tag()
