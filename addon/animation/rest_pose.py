"""Keys are relative to the bones at rest, so an action remembers the rest that it is for."""

import json
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object

from ...core.scene import Floats
from ...core.scene.rest_changes import Rest, hanging_changes, key_changes
from ...core.scene.transforms import IDENTITY
from ..blender.linked import is_local
from ..blender.versions import fcurves
from .placement import bone_prefix


def _stored_form(armature: Object) -> str:
    """The names, and a row for each bone with its matrix by columns and its length."""
    bones = armature.data.bones
    matrices, lengths = np.empty(16 * len(bones), "<f4"), np.empty(len(bones), "<f4")
    bones.foreach_get("matrix_local", matrices)
    bones.foreach_get("length", lengths)
    rows = np.column_stack([matrices.reshape(-1, 16), lengths])
    return json.dumps([bones.keys(), rows.tobytes().hex()])


def _read(stored: str) -> tuple[list[str], Rest]:
    names, digits = json.loads(stored)
    rows = np.frombuffer(bytes.fromhex(digits), "<f4").reshape(-1, 17).astype(np.float64)
    return names, Rest(rows[:, :16].reshape(-1, 4, 4).swapaxes(1, 2), rows[:, 16])


def remember_rest(action: Action, armature: Object, *, anew: bool = False) -> None:
    if (anew or not action.oldbones.rest_pose) and is_local(action):
        action.oldbones.rest_pose = _stored_form(armature)


def remember_new_actions(scene: Any, graph: Any) -> None:
    """A handler. Bones keep their old rest until Edit Mode is left, so entering it is in time."""
    if not bpy.data.armatures or all(action.oldbones.rest_pose for action in bpy.data.actions):
        return
    for obj in scene.objects:
        if obj.type == "ARMATURE" and (animation := obj.animation_data):
            users = [animation, *obj.oldbones.actions]
            users += [strip for track in animation.nla_tracks for strip in track.strips]
            for action in filter(None, (each.action for each in users)):
                remember_rest(action, obj)


def _then_and_now(action: Action, armature: Object) -> tuple[list[str], Rest, Rest] | None:
    """The bones that the action knows, by their present names. None if nothing has changed."""
    stored = action.oldbones.rest_pose
    if not stored or stored == (current := _stored_form(armature)):
        return None
    (old_names, old), (names, new) = _read(stored), _read(current)
    rows = {name: row for row, name in enumerate(old_names)}
    gone = [rows[name] for name in rows.keys() - set(names)]
    for row, name in enumerate(names):
        if name not in rows:
            # A renamed bone has its old ends, or else its old place among as many bones.
            ends = new.select([row]).ends()
            same = [at for at in gone if np.abs(old.select([at]).ends() - ends).max() < new.noise()]
            if same or (row in gone and len(names) == len(old_names)):
                gone.remove(rows.setdefault(name, same[0] if same else row))
    kept = {name: row for row, name in enumerate(names) if name in rows}
    was = [rows[name] for name in kept]
    return (list(kept), old.select(was), new.select(list(kept.values()))) if kept else None


def rest_changes(action: Action, armature: Object) -> dict[str, Floats]:
    """By name, `key_changes` of the bones that have changed since the action was made."""
    if (found := _then_and_now(action, armature)) is None:
        return {}
    pairs = zip(found[0], key_changes(*found[1:]), strict=True)
    return {name: change for name, change in pairs if (change != IDENTITY).any()}


def child_changes(action: Action, armature: Object) -> dict[str, tuple[Floats, Floats]]:
    """By name, `hanging_changes` of the bones."""
    if (found := _then_and_now(action, armature)) is None:
        return {}
    before, after = hanging_changes(*found[1:])
    return {name: (each, after) for name, each in zip(found[0], before, strict=True)}


def is_outdated(action: Action, armature: Object) -> bool:
    """Whether an edit of the rest pose has changed what the action does."""
    changes = {bone_prefix(name): each for name, each in rest_changes(action, armature).items()}
    for curve in fcurves(action, armature) if changes else ():
        owner, _, name = curve.data_path.rpartition(".")
        if (change := changes.get(f"{owner}.")) is None:
            continue
        rests_at = name == "scale" or (name == "rotation_quaternion" and curve.array_index == 0)
        if all(abs(key.co.y - rests_at) < 1e-5 for key in curve.keyframe_points):
            continue
        if name == "location":
            matters = (change[:3, :3] != IDENTITY[:3, :3]).any()
        else:
            turn = change[:3, :3] / np.linalg.norm(change[:3, 0])
            matters = change[:3, 3].any() or not np.allclose(turn, IDENTITY[:3, :3], atol=1e-3)
        if matters:
            return True
    return False
