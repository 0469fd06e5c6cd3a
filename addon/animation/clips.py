"""Which actions make up each of a model's animations, and which of them play."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import bpy
from bpy.types import Action, Object, Text

from ...core.scene.clips import groups
from ..blender.versions import fcurves
from ..stored.markers import read_markers
from ..stored.names import file_name
from ..stored.source import Source
from .holders import Holder, holders, material_holders, moved_by
from .material_values import driven_paths
from .rest_pose import is_outdated

_FBX_LAYER = re.compile(r"(Base|Anim)? ?Layer ?\d*")


@dataclass(eq=False)
class Clip:
    """One animation, or a file's whole timeline: an action for each datablock that it moves."""

    record: Text | None = None
    id: int = 0
    actions: dict[Holder, Action | None] = field(default_factory=dict)
    """None for a holder that only NLA strips or drivers move."""
    timeline: bool = False
    playing: bool = False
    name: str = ""
    former_lead: Action | None = None
    """Keeps the name and markers when its datablock is deleted or given another action."""

    @property
    def lead(self) -> Action | None:
        actions = [action for action in (*self.actions.values(), self.former_lead) if action]
        return next((each for each in actions if each.oldbones.leads), next(iter(actions), None))

    @property
    def has_own_file(self) -> bool:
        return self.record is not None and Source(self.record).kind.role.is_animation

    def is_outdated(self) -> bool:
        """Whether it needs Keep Animations."""
        pairs = self.actions.items()
        return any(at.is_armature and each and is_outdated(each, at.owner) for at, each in pairs)


def find_clips(objects: Sequence[Object], *, materials: bool = True) -> list[Clip]:
    """Every animation of these objects, the playing ones first."""
    animated = [each for each in holders(objects) if each.animation or each.owner.oldbones.actions]
    animated += material_holders(objects) if materials else []
    listed: dict[tuple[Text | None, int], Clip] = {}
    for holder in animated:
        for action in holder.listed():
            stored = action.oldbones
            blank = Clip(stored.source, stored.id, timeline=stored.timeline)
            listed.setdefault((stored.source, stored.id), blank).actions[holder] = action
    clips = list(listed.values())
    loose = _mark_playing(animated, clips)
    for holder, action in loose.items():
        clip = _clip_to_join(holder, action, clips)
        if clip is None:
            clips.append(clip := _new_clip(action, clips))
        clip.actions[holder], clip.playing = action, True
    _drop_stopped_duplicates(clips)
    _recall_leads(objects, clips)
    clips += _spare_clips(objects, clips)
    clips.sort(key=lambda clip: (not clip.playing, not clip.has_own_file))
    _name(clips)
    return clips


def main_timeline(clips: Iterable[Clip]) -> Clip | None:
    """The timeline that clips belong to: an animation file's rather than the model's own."""
    timelines = (clip for clip in clips if clip.timeline)
    return max(timelines, key=lambda clip: clip.has_own_file, default=None)


def _mark_playing(animated: list[Holder], clips: list[Clip]) -> dict[Holder, Action | None]:
    """Returns what plays without being listed."""
    by_action = {item: clip for clip in clips for item in clip.actions.items()}
    loose = {}
    for holder in animated:
        action = holder.action
        strips = holder.live_strips()
        if action is None and len(strips) == 1:
            action = strips[0].action
        if (holder, action) in by_action:
            by_action[holder, action].playing = True
        elif action or strips or (holder.is_material and driven_paths(holder.datablock)):
            loose[holder] = action
    return loose


def _clip_to_join(holder: Holder, action: Action | None, clips: list[Clip]) -> Clip | None:
    only_timelines = all(clip.timeline for clip in clips)

    def has_room(clip: Clip) -> bool:
        if holder.is_material and clip.has_own_file:
            return False
        if holder.shape_keys and clip.has_own_file:
            return any(each.shape_keys for each in clip.actions)
        if holder not in clip.actions:
            return True
        if clip.timeline and only_timelines:
            return not _is_further_group(action, holder, clip)
        # Duplicate copies an object's action, but the copy still lists the first one.
        return clip.playing and list(clip.actions.values()).count(clip.actions[holder]) > 1

    open_clips = [clip for clip in clips if clip.playing or (clip.timeline and only_timelines)]
    return max(
        filter(has_room, open_clips),
        key=lambda clip: (holder in clip.actions, clip.playing, clip.has_own_file),
        default=None,
    )


def _is_further_group(action: Action | None, holder: Holder, timeline: Clip) -> bool:
    """A timeline with text keys can have more groups, so a new action does not take its place."""
    old, lead = timeline.actions[holder], timeline.lead
    return bool(
        action
        and old
        and lead
        and (action.oldbones.source, action.oldbones.id) != (timeline.record, timeline.id)
        and fcurves(old, holder.datablock)
        and groups(read_markers(lead, 1))
    )


def _new_clip(action: Action | None, clips: list[Clip]) -> Clip:
    """A copy of an imported action is compared with it. Any other is a new clip of the timeline."""
    stored = action and action.oldbones
    if stored and any((clip.record, clip.id) == (stored.source, stored.id) for clip in clips):
        return Clip(stored.source, stored.id)
    timeline = main_timeline(clips)
    return Clip(timeline and timeline.record)


def _drop_stopped_duplicates(clips: list[Clip]) -> None:
    """A duplicate lists the action of its original, but has it only while it plays it."""
    for clip in clips:
        users = Counter(clip.actions.values())
        for holder, action in list(clip.actions.items()):
            is_duplicate = (
                users[action] > 1 and holder.owner.name != holder.owner.oldbones.given_name
            )
            if clip.timeline and is_duplicate and not (holder.action or holder.live_strips()):
                del clip.actions[holder]
                users[action] -= 1


def _recall_leads(objects: Sequence[Object], clips: list[Clip]) -> None:
    """Text keys belong to the whole model, so they outlive the object that held them."""
    by_id = {(clip.record, clip.id): clip for clip in reversed(clips)}
    records = None
    for action in bpy.data.actions:
        stored = action.oldbones
        if not (stored.leads and stored.source and action.pose_markers):
            continue
        clip = by_id.get((stored.source, stored.id))
        if clip is None and stored.timeline:
            records = records or {obj.oldbones.source for obj in objects}
            if stored.source in records:
                clip = by_id[stored.source, stored.id] = Clip(
                    stored.source, stored.id, timeline=True
                )
                clips.append(clip)
        others = clip.actions.values() if clip else ()
        if clip and not any(each and (each.oldbones.leads or each.pose_markers) for each in others):
            clip.former_lead = clip.former_lead or action


def _spare_clips(objects: Sequence[Object], clips: list[Clip]) -> list[Clip]:
    """Actions for these objects that are neither listed nor assigned anywhere."""
    known = {action for clip in clips for action in (*clip.actions.values(), clip.lead)}
    spare = [action for action in bpy.data.actions if action not in known]
    if not spare:
        return []
    ours = set(objects)
    for holder in holders(bpy.data.objects):
        known.update(holder.listed())
        if animation := holder.animation:
            known.add(animation.action)
            if holder.owner not in ours:
                known.update(s.action for track in animation.nla_tracks for s in track.strips)
    records = {clip.record for clip in clips} | {None}
    candidates = [each for each in holders(objects) if each.animation or each.is_armature]
    found: list[Clip] = []
    for action in spare:
        if action in known or action.oldbones.source not in records:
            continue
        if moved := moved_by(action, candidates):
            # FBX makes an action for each object, and gives them one name after their own.
            mates = (clip for clip in found if not clip.id and clip.name == _plain_name(action))
            clip = next((each for each in mates if each.actions.keys().isdisjoint(moved)), None)
            if clip is None:
                found.append(clip := _new_clip(action, clips))
                clip.name = _plain_name(action)
            clip.actions |= dict.fromkeys(moved, action)
    return found


def _plain_name(action: Action) -> str:
    """FBX puts the names of objects before an animation's own, and that of a layer after it."""
    name = file_name(action)
    if name == action.oldbones.file_name:
        return name
    parts = [part for part in name.split("|") if part.strip() and not _FBX_LAYER.fullmatch(part)]
    return parts[-1] if parts else name


def _name(clips: list[Clip]) -> None:
    """Names become file names, so each is used once, and a copy gives way to its original."""

    def is_copy(clip: Clip) -> bool:
        return not any(action in holder.listed() for holder, action in clip.actions.items())

    used: Counter[str] = Counter()
    for clip in sorted(clips, key=is_copy):
        lead = clip.lead
        name = _plain_name(lead) if lead else "Animation"
        used[name.lower()] += 1
        clip.name = name if used[name.lower()] == 1 else f"{name}_{used[name.lower()]}"


def play(clip: Clip, others: Iterable[Clip] = ()) -> None:
    """Make the clip's actions active, and stop `others` on the datablocks that it leaves alone."""
    stopped = {holder: None for other in others for holder in other.actions}
    for holder, action in (stopped | clip.actions).items():
        holder.assign(action)
