"""The datablocks that actions are assigned to, and which of them an action is for."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import bpy
from bpy.types import ID, Action, Material, Object

from ..blender.linked import require_local
from ..blender.versions import assign_action, fcurves, is_made_for, played_action, shader_nodes
from .placement import bone_prefix
from .rest_pose import remember_rest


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
    def datablock(self) -> Any:
        if self.shape_keys:
            return getattr(self.owner.data, "shape_keys", None)
        return shader_nodes(self.owner) if self.is_material else self.owner

    @property
    def animation(self) -> Any:
        datablock = self.datablock
        return datablock and datablock.animation_data

    @property
    def action(self) -> Action | None:
        """The one that is assigned, if it plays."""
        return played_action(self.animation)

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
        return [
            strip
            for track in tracks
            for strip in track.strips
            if not strip.mute and played_action(strip)
        ]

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
        if self.is_armature:
            remember_rest(action, self.owner)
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


def holders(objects: Iterable[Object]) -> Iterator[Holder]:
    for obj in sorted(objects, key=lambda each: each.type != "ARMATURE"):
        yield Holder(obj)
        if obj.type == "MESH" and obj.data.shape_keys:
            yield Holder(obj, True)


def material_holders(objects: Iterable[Object]) -> list[Holder]:
    keyed = [each for each in map(Holder, bpy.data.materials) if each.animation or each.listed()]
    used = {slot.material for obj in objects for slot in obj.material_slots} if keyed else set()
    return [each for each in keyed if each.owner in used and each.datablock]


def moved_by(action: Action, candidates: list[Holder]) -> list[Holder]:
    """Those for which an action that does not play was made."""
    armatures = (each for each in candidates if each.is_armature)
    posed = next((each for each in armatures if _moves_bones(action, each.owner)), None)
    others = [
        each
        for each in candidates
        if action.users
        and each != posed
        and all(strip.action != action for strip in each.live_strips())
        and fcurves(action, each.datablock)
    ]
    verdicts = {each: is_made_for(action, each.datablock) for each in others}
    moved = [each for each in others if verdicts[each] or _has_stashed(each, action)]
    if not (moved or posed):
        possible = [each for each in others if verdicts[each] is None]
        named = [each for each in possible if action.name.startswith(each.datablock.name)]
        moved = named[:1] or (possible if len(possible) == 1 else [])
    moved = [each for each in moved if _moves_itself(action, each)]
    return [posed, *moved] if posed else moved


def _has_stashed(holder: Holder, action: Action) -> bool:
    tracks = holder.animation.nla_tracks if holder.animation else ()
    return any(played_action(strip) == action for track in tracks for strip in track.strips)


def _moves_itself(action: Action, holder: Holder) -> bool:
    paths = (curve.data_path for curve in fcurves(action, holder.datablock))
    return any(not path.startswith("pose.") for path in paths)


def _moves_bones(action: Action, armature: Object) -> bool:
    prefixes = {bone_prefix(bone.name) for bone in armature.data.bones}
    paths = (curve.data_path.rpartition(".")[0] + "." for curve in fcurves(action, armature))
    return not prefixes.isdisjoint(paths)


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
