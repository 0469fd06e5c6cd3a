"""Which actions make up each of a model's animations, and which of them play."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy
from bpy.types import ID, Action, Material, Object, Text

from ..blender.linked import require_local
from ..blender.versions import assign_action, fcurves, shader_nodes
from ..stored.names import file_name
from ..stored.source import Source
from .placement import bone_prefix


class Holder(NamedTuple):
    """What an action is assigned to: an object, its mesh's shape keys, or a material's nodes."""

    owner: Object | Material
    shape_keys: bool = False

    @property
    def is_material(self) -> bool:
        return isinstance(self.owner, Material)

    @property
    def is_armature(self) -> bool:
        return not self.is_material and self.owner.type == "ARMATURE"

    @property
    def datablock(self) -> ID | None:
        if self.shape_keys:
            return getattr(self.owner.data, "shape_keys", None)
        return shader_nodes(self.owner) if self.is_material else self.owner

    @property
    def animation(self) -> Any:
        datablock = self.datablock
        return datablock and datablock.animation_data

    def assign(self, action: Action | None) -> None:
        datablock = self.datablock
        if datablock is None:
            return
        if animation := self.animation:
            # While an NLA strip is being tweaked, the action is read-only.
            animation.use_tweak_mode = False
            # Blender leaves a channel that the next action lacks wherever the last one put it.
            _rest_animated_channels(datablock, animation.action)
        assign_action(datablock, action)

    def live_strips(self) -> list[Any]:
        animation = self.animation
        if not animation or not animation.use_nla:
            return []
        tracks = [track for track in animation.nla_tracks if track.is_solo] or [
            track for track in animation.nla_tracks if not track.mute
        ]
        return [strip for track in tracks for strip in track.strips if not strip.mute]

    def listed(self) -> list[Action]:
        return [
            entry.action
            for entry in self.owner.oldbones.actions
            if entry.action and entry.on_shape_keys == self.shape_keys
        ]

    def add_to_list(self, action: Action) -> None:
        require_local(self.owner)
        entry = self.owner.oldbones.actions.add()
        entry.action, entry.on_shape_keys = action, self.shape_keys
        if (self.shape_keys or self.is_armature) and len(listed := self.listed()) > 1:
            self._stash(listed)

    def _stash(self, actions: list[Action]) -> None:
        """Renaming a bone or shape key mends only the actions that are assigned or in the NLA."""
        datablock = self.datablock
        if datablock is None:
            return
        tracks = (datablock.animation_data or datablock.animation_data_create()).nla_tracks
        stashed = {strip.action for track in tracks for strip in track.strips}
        for action in actions:
            if action not in stashed:
                track = tracks.new()
                track.name, track.mute = action.name, True
                track.strips.new(action.name, int(action.frame_range[0]), action)
                track.lock = True


@dataclass(eq=False)
class Clip:
    """One animation, or a file's whole timeline: an action for each datablock that it moves."""

    record: Text | None = None
    id: int = 0
    actions: dict[Holder, Action | None] = field(default_factory=dict)
    """None for a holder that only its NLA strips move."""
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


def holders(objects: Iterable[Object]) -> Iterator[Holder]:
    for obj in sorted(objects, key=lambda each: each.type != "ARMATURE"):
        yield Holder(obj)
        if obj.type == "MESH" and obj.data.shape_keys:
            yield Holder(obj, True)


def _material_holders(objects: Iterable[Object]) -> list[Holder]:
    keyed = [each for each in map(Holder, bpy.data.materials) if each.animation or each.listed()]
    used = {slot.material for obj in objects for slot in obj.material_slots} if keyed else set()
    return [each for each in keyed if each.owner in used and each.datablock]


def find_clips(objects: Sequence[Object], *, materials: bool = True) -> list[Clip]:
    """Every animation of these objects, the playing ones first."""
    animated = [each for each in holders(objects) if each.animation or each.owner.oldbones.actions]
    animated += _material_holders(objects) if materials else []
    listed: dict[tuple[Text | None, int], Clip] = {}
    for holder in animated:
        for action in holder.listed():
            stored = action.oldbones
            blank = Clip(stored.source, stored.id, timeline=stored.timeline)
            listed.setdefault((stored.source, stored.id), blank).actions[holder] = action
    clips = list(listed.values())
    loose = _mark_playing(animated, clips)
    for holder, action in loose.items():
        clip = _clip_to_join(holder, clips)
        if clip is None:
            clips.append(clip := _new_clip(action, clips))
        clip.actions[holder], clip.playing = action, True
    _drop_unassigned(clips)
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
        action = holder.animation.action if holder.animation else None
        strips = holder.live_strips()
        if action is None and len(strips) == 1:
            action = strips[0].action
        if (holder, action) in by_action:
            by_action[holder, action].playing = True
        elif action or strips:
            loose[holder] = action
    return loose


def _clip_to_join(holder: Holder, clips: list[Clip]) -> Clip | None:
    only_timelines = all(clip.timeline for clip in clips)

    def has_room(clip: Clip) -> bool:
        if holder.is_material and clip.has_own_file:
            return False
        if holder.shape_keys and clip.has_own_file:
            return any(each.shape_keys for each in clip.actions)
        if holder not in clip.actions or (clip.timeline and only_timelines):
            return True
        # Duplicate copies an object's action, but the copy still lists the first one.
        return clip.playing and list(clip.actions.values()).count(clip.actions[holder]) > 1

    open_clips = [clip for clip in clips if clip.playing or (clip.timeline and only_timelines)]
    return max(
        filter(has_room, open_clips),
        key=lambda clip: (holder in clip.actions, clip.playing, clip.has_own_file),
        default=None,
    )


def _new_clip(action: Action | None, clips: list[Clip]) -> Clip:
    """A copy of an imported action is compared with it. Any other is a new clip of the timeline."""
    stored = action and action.oldbones
    if stored and any((clip.record, clip.id) == (stored.source, stored.id) for clip in clips):
        return Clip(stored.source, stored.id)
    timeline = main_timeline(clips)
    return Clip(timeline and timeline.record)


def _drop_unassigned(clips: list[Clip]) -> None:
    """Where there is only a timeline, taking an action off a datablock removes its animation."""
    if not all(clip.timeline for clip in clips):
        return
    for clip in clips:
        for holder, action in list(clip.actions.items()):
            assigned = holder.animation and (holder.animation.action or holder.live_strips())
            if not assigned and action and fcurves(action, holder.datablock):
                del clip.actions[holder]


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
    """Actions for these armatures' bones that are neither listed nor assigned anywhere."""
    armatures = [obj for obj in objects if obj.type == "ARMATURE"]
    known = {action for clip in clips for action in (*clip.actions.values(), clip.lead)}
    spare = [action for action in bpy.data.actions if action not in known] if armatures else []
    if spare:
        ours = set(objects)
        for obj in bpy.data.objects:
            known.update(entry.action for entry in obj.oldbones.actions)
            if obj not in ours and (animation := obj.animation_data):
                known.add(animation.action)
                known.update(s.action for track in animation.nla_tracks for s in track.strips)
    records = {clip.record for clip in clips} | {None}
    found = []
    for action in spare:
        if action in known or action.oldbones.source not in records:
            continue
        if armature := next((each for each in armatures if _moves_bones(action, each)), None):
            found.append(_new_clip(action, clips))
            found[-1].actions[Holder(armature)] = action
    return found


def _moves_bones(action: Action, armature: Object) -> bool:
    prefixes = {bone_prefix(bone.name) for bone in armature.data.bones}
    paths = (curve.data_path.rpartition(".")[0] + "." for curve in fcurves(action, armature))
    return not prefixes.isdisjoint(paths)


def _name(clips: list[Clip]) -> None:
    """Names become file names, so each is used once, and a copy gives way to its original."""

    def is_copy(clip: Clip) -> bool:
        return not any(action in holder.listed() for holder, action in clip.actions.items())

    used: Counter[str] = Counter()
    for clip in sorted(clips, key=is_copy):
        lead = clip.lead
        name = file_name(lead) if lead else "Animation"
        used[name.lower()] += 1
        clip.name = name if used[name.lower()] == 1 else f"{name}_{used[name.lower()]}"


def play(clip: Clip, others: Iterable[Clip] = ()) -> None:
    """Make the clip's actions active, and stop `others` on the datablocks that it leaves alone."""
    stopped = {holder: None for other in others for holder in other.actions}
    for holder, action in (stopped | clip.actions).items():
        holder.assign(action)


def _rest_animated_channels(datablock: ID, action: Action | None) -> None:
    if action is None:
        return
    for path in {curve.data_path for curve in fcurves(action, datablock)}:
        owner_path, _, name = path.rpartition(".")
        try:
            owner = datablock.path_resolve(owner_path) if owner_path else datablock
        except ValueError:
            continue
        if name == "value":
            owner.value = 0
        elif name in ("location", "scale") or name.startswith("rotation_"):
            _rest_channel(owner, name)


def _rest_channel(owner: Any, name: str) -> None:
    is_bone = isinstance(owner, bpy.types.PoseBone)
    stored = (owner.bone if is_bone else owner).oldbones
    if not is_bone and not stored.is_property_set("rest_location"):
        return
    if name in ("location", "scale"):
        setattr(owner, name, getattr(stored, f"rest_{name}"))
    elif name == "rotation_quaternion":
        owner.rotation_quaternion = stored.rest_rotation
    elif name == "rotation_euler" and len(owner.rotation_mode) == 3:
        owner.rotation_euler = stored.rest_rotation.to_euler(owner.rotation_mode)
