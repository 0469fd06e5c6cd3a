"""Switching between a model's animations, and starting new ones."""

from collections.abc import Sequence
from math import ceil, floor

import bpy
from bpy.types import Object

from ..blender.linked import is_local, require_local
from ..blender.objects import objects_in
from ..blender.versions import CurveMaker
from ..scope import home_of, imported_collections, scope_of
from ..stored.markers import LAST_FRAME
from .clips import Clip, find_clips, main_timeline, play
from .holders import Holder
from .placement import frames_a_second


def model_of(obj: Object | None) -> list[Object]:
    """The objects of the imported model that `obj` is part of, or else all that are in none."""
    if home := home_of(obj):
        return scope_of(objects_in(home), home.oldbones.source).objects
    taken = set(scope_of(obj for at in imported_collections() for obj in objects_in(at)).objects)
    return scope_of(obj for obj in bpy.context.scene.objects if obj not in taken).objects


def current_clip(clips: Sequence[Clip]) -> Clip | None:
    return next((clip for clip in clips if clip.playing and clip.lead), None)


def switch_to(clip: Clip, clips: Sequence[Clip]) -> None:
    """Play one of `clips`. A timeline of another file goes on, as it would in the game."""
    stopped = [each for each in clips if not each.timeline or each.record == clip.record]
    for each in clips:
        if each.playing and each is not clip:
            _keep(each, clips)
    play(clip, stopped)
    show_frames(clip)


def show_frames(clip: Clip) -> None:
    """Fit the scene's frame range to the clip."""
    lead, scene = clip.lead, bpy.context.scene
    if lead is None:
        return
    actions = list(filter(None, clip.actions.values())) or [lead]
    frames = [frame for action in actions for frame in action.curve_frame_range]
    frames += [marker.frame for action in actions for marker in action.pose_markers]
    frames = list(lead.frame_range) if lead.use_frame_range else frames
    if max(frames) - min(frames) > 1:
        scene.frame_start = min(max(floor(min(frames) + 1e-3), 0), LAST_FRAME)
        scene.frame_end = min(max(ceil(max(frames) - 1e-3), 1), LAST_FRAME)
        if not scene.frame_start <= scene.frame_current <= scene.frame_end:
            scene.frame_current = scene.frame_start


def _unused_id(clips: Sequence[Clip]) -> int:
    """Files give positive ids."""
    return min([0, *(clip.id for clip in clips)]) - 1


def _keep(clip: Clip, clips: Sequence[Clip]) -> None:
    """List the actions that the user made, which would be forgotten once they stop playing."""
    is_copy = sum((each.record, each.id) == (clip.record, clip.id) for each in clips) > 1
    for holder, action in clip.actions.items():
        if action is None or not is_local(action) or action in holder.listed():
            continue
        action.use_fake_user = True
        if clip.id and is_copy and holder.is_armature:
            # It is found by its bones, and keeps the id by which it is compared with its original.
            continue
        if is_copy or not clip.id:
            clip.id, is_copy = _unused_id(clips), False
        stored = action.oldbones
        stored.source, stored.id, stored.timeline = clip.record, clip.id, clip.timeline
        _list(action, holder)


def _list(action: bpy.types.Action, holder: Holder) -> None:
    """An override cannot keep the list. Its armature's actions are found by their bones."""
    if is_local(holder.owner):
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


def new_clip(objects: Sequence[Object], name: str) -> Clip:
    """Start an empty animation and play it. On a model with a timeline it is a new clip."""
    holder = _main_holder(objects)
    if holder.datablock and holder.datablock.library:  # An override can be animated.
        require_local(holder.datablock)
    clips = find_clips(objects)
    for clip in clips:
        if clip.playing:
            _keep(clip, clips)
    timeline = main_timeline(clips)
    action = new_action(name, holder, frames_a_second(bpy.context.scene))
    clip = Clip(timeline and timeline.record, _unused_id(clips), {holder: action}, name=name)
    action.oldbones.source, action.oldbones.id, action.oldbones.leads = clip.record, clip.id, True
    _list(action, holder)
    switch_to(clip, clips)
    return clip


def clip_to_edit(objects: Sequence[Object]) -> Clip:
    """The animation that plays, or else the timeline, or else a new one."""
    clips = find_clips(objects)
    timelines = (clip for clip in clips if clip.timeline and clip.lead)
    clip = current_clip(clips) or next(timelines, None) or new_clip(objects, "Animation")
    require_local(clip.lead)
    return clip


def delete_clip(clip: Clip) -> None:
    """With its actions, so that no export has it any more."""
    actions = set(filter(None, (*clip.actions.values(), clip.former_lead)))
    require_local(*actions)
    for holder in clip.actions:
        if animation := holder.animation:
            if animation.action in actions:
                holder.assign(None)
            for track in list(animation.nla_tracks):
                strips = [strip for strip in track.strips if strip.action in actions]
                for strip in strips:
                    track.strips.remove(strip)
                if strips and not track.strips:
                    animation.nla_tracks.remove(track)
        entries = holder.owner.oldbones.actions
        for index in reversed(range(len(entries))):
            if entries[index].action in actions:
                entries.remove(index)
    bpy.data.batch_remove(actions)
