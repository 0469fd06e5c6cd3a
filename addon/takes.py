"""Switching between a model's animations, and starting new ones."""

from collections.abc import Sequence
from math import ceil, floor

import bpy
from bpy.types import Object

from .linked import is_local, require_local
from .placement import frames_a_second
from .playback import Holder, Take, find_takes, main_timeline, play
from .scope import home_of, imported_collections, objects_in, scope_of
from .stored.markers import LAST_FRAME
from .versions import CurveMaker


def model_of(obj: Object | None) -> list[Object]:
    """The objects of the imported model that `obj` is part of, or else all that are in none."""
    if home := home_of(obj):
        return scope_of(objects_in(home), home.oldbones.source).objects
    taken = set(scope_of(obj for at in imported_collections() for obj in objects_in(at)).objects)
    return scope_of(obj for obj in bpy.context.scene.objects if obj not in taken).objects


def current_take(takes: Sequence[Take]) -> Take | None:
    return next((take for take in takes if take.playing and take.lead), None)


def switch_to(take: Take, takes: Sequence[Take]) -> None:
    """Play one of `takes`. A timeline of another file goes on, as it would in the game."""
    stopped = [each for each in takes if not each.timeline or each.record == take.record]
    for each in takes:
        if each.playing and each is not take:
            _keep(each, takes)
    play(take, stopped)
    show_frames(take)


def show_frames(take: Take) -> None:
    """Fit the scene's frame range to the take."""
    lead, scene = take.lead, bpy.context.scene
    if lead is None:
        return
    actions = list(filter(None, take.actions.values())) or [lead]
    frames = [frame for action in actions for frame in action.curve_frame_range]
    frames += [marker.frame for action in actions for marker in action.pose_markers]
    frames = list(lead.frame_range) if lead.use_frame_range else frames
    if max(frames) - min(frames) > 1:
        scene.frame_start = min(max(floor(min(frames) + 1e-3), 0), LAST_FRAME)
        scene.frame_end = min(max(ceil(max(frames) - 1e-3), 1), LAST_FRAME)
        if not scene.frame_start <= scene.frame_current <= scene.frame_end:
            scene.frame_current = scene.frame_start


def _unused_id(takes: Sequence[Take]) -> int:
    """Files give positive ids."""
    return min([0, *(take.id for take in takes)]) - 1


def _keep(take: Take, takes: Sequence[Take]) -> None:
    """List the actions that the user made, which would be forgotten once they stop playing."""
    is_copy = sum((each.record, each.id) == (take.record, take.id) for each in takes) > 1
    for holder, action in take.actions.items():
        if action is None or not is_local(action) or action in holder.listed():
            continue
        action.use_fake_user = True
        if take.id and is_copy and holder.object.type == "ARMATURE":
            # It is found by its bones, and keeps the id by which it is compared with its original.
            continue
        if is_copy or not take.id:
            take.id, is_copy = _unused_id(takes), False
        stored = action.oldbones
        stored.source, stored.id, stored.timeline = take.record, take.id, take.timeline
        _list(action, holder)


def _list(action: bpy.types.Action, holder: Holder) -> None:
    """An override cannot keep the list. Its armature's actions are found by their bones."""
    if is_local(holder.object):
        holder.add_to_list(action)


def _main_holder(objects: Sequence[Object]) -> Holder:
    for obj in objects:
        if obj.type == "ARMATURE":
            return Holder(obj)
    morphing = (Holder(obj, True) for obj in objects if obj.type == "MESH" and obj.data.shape_keys)
    return next(morphing, None) or Holder(min(objects, key=lambda obj: obj.parent is not None))


def new_action(name: str, holder: Holder, rate: float) -> bpy.types.Action:
    action = bpy.data.actions.new(name)
    action.use_fake_user = True
    action.oldbones.rate = rate
    CurveMaker(action, holder.datablock)
    return action


def new_take(objects: Sequence[Object], name: str) -> Take:
    """Start an empty animation and play it. On a model with a timeline it is a new clip."""
    holder = _main_holder(objects)
    if holder.datablock and holder.datablock.library:  # An override can be animated.
        require_local(holder.datablock)
    takes = find_takes(objects)
    for take in takes:
        if take.playing:
            _keep(take, takes)
    timeline = main_timeline(takes)
    action = new_action(name, holder, frames_a_second(bpy.context.scene))
    take = Take(timeline and timeline.record, _unused_id(takes), {holder: action}, name=name)
    action.oldbones.source, action.oldbones.id, action.oldbones.leads = take.record, take.id, True
    _list(action, holder)
    switch_to(take, takes)
    return take


def take_to_edit(objects: Sequence[Object]) -> Take:
    """The animation that plays, or else the timeline, or else a new one."""
    takes = find_takes(objects)
    timelines = (take for take in takes if take.timeline and take.lead)
    take = current_take(takes) or next(timelines, None) or new_take(objects, "Animation")
    require_local(take.lead)
    return take
