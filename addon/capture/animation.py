"""A clip's actions as one Animation."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, FCurve, Material

from ...core.scene import Animation, Channel, Curve, Floats, Target
from ...core.scene.fitting import fit_linear
from ...core.scene.spaces import Space, stacked_space
from ...core.scene.transforms import rotations_differ
from ..animation.clips import Clip
from ..animation.holders import Holder
from ..animation.placement import Placement, frames_a_second, morph_path, spaces_of
from ..blender.keyframes import read_keys
from ..blender.versions import fcurves
from ..stored.declared import declared, read_values
from ..stored.markers import read_markers
from .curves import Channels, quaternions, rotation_property
from .exact_keys import local_curves
from .mesh import read
from .value_curves import material_tracks

Paths = Mapping[str, Mapping[int, FCurve]]

_POSE_NOISE = 1e-5
_HIDING = ("oldbones.hidden", "hide_viewport", "hide_render")


def rate_of(action: Action | None) -> float:
    return (action and action.oldbones.rate) or frames_a_second(bpy.context.scene)


def curves_by_path(action: Action, holder: Holder) -> Paths:
    paths: dict[str, dict[int, FCurve]] = defaultdict(dict)
    for curve in fcurves(action, holder.datablock):
        group = curve.group
        if not (curve.mute or curve.is_empty or (group is not None and group.mute)):
            paths[curve.data_path][curve.array_index] = curve
    return dict(paths)


class _Keyed:
    """What one action keys on one datablock."""

    def __init__(self, action: Action, holder: Holder, given: Mapping[FCurve, Curve]) -> None:
        self.action = action
        self.given = given
        self.paths = curves_by_path(action, holder)
        self.rate = rate_of(action)

    def channels(self, path: str, static: Sequence[float] = (0.0,)) -> Channels | None:
        curves = self.paths.get(path)
        if not curves or min(curves) >= len(static):
            return None
        return Channels(curves, static, self.action, self.rate)


class KeyReader:
    """Reads what actions key directly. What constraints, drivers and NLA add is baked after it."""

    def __init__(self, placements: Mapping[int, Placement], scale: float) -> None:
        self.scale = scale
        self.placements = placements
        self.nodes_of: dict[bpy.types.Object, list[int]] = defaultdict(list)
        for id, placement in placements.items():
            self.nodes_of[placement.object].append(id)
        self._spaces: dict[int, Space] = {}

    def animation(
        self, clip: Clip, id: int, materials: Mapping[Material, int], given: Mapping[FCurve, Curve]
    ) -> Animation:
        lead = clip.lead
        result = Animation(id, clip.name, timeline=clip.timeline, playing=clip.playing)
        result.rate = rate_of(lead)
        for holder, action in clip.actions.items():
            if holder.is_material:
                if material := materials.get(holder.owner):
                    keys = _Keyed(action, holder, given).channels if action else None
                    tracks = material_tracks(holder.owner, material, keys, clip, result.rate)
                    result.material_tracks.update(tracks)
            elif action is not None:
                reader = self._morph_tracks if holder.shape_keys else self._node_tracks
                result.tracks.update(reader(holder, _Keyed(action, holder, given)))
        actions = filter(None, (lead, *clip.actions.values()))
        markers = (marker for each in actions for marker in read_markers(each, rate_of(each)))
        # A duplicated object brings a copy of its action, markers and all.
        result.markers = list(dict.fromkeys(markers))
        if lead is not None:
            result.properties = read_values(lead.oldbones, declared("animation"))
            if lead.use_frame_range:
                result.span = tuple(frame / result.rate for frame in lead.frame_range)
        return result

    def held_pose(self, animation: Animation) -> dict[Target, Curve]:
        """Still curves for what the user has posed, and this animation does not key."""
        held, at = {}, np.array([animation.extent()[0]])
        for obj, nodes in self.nodes_of.items():
            if obj.type != "ARMATURE":
                continue
            # What another action keys returns to rest when this one is played.
            holder = Holder(obj)
            playing = filter(None, (holder.action, *(s.action for s in holder.live_strips())))
            moving = {path for action in playing for path in curves_by_path(action, holder)}
            for node in nodes:
                for channel, path, value in _posed_channels(self.placements[node]):
                    target = Target(node, channel)
                    if target not in animation.tracks and path not in moving:
                        held[target] = self._space(node).to_local(channel, Curve(at, value[None]))
        return held

    def _space(self, node: int) -> Space:
        if node not in self._spaces:
            nodes = self.nodes_of[self.placements[node].object]
            made = spaces_of([self.placements[each] for each in nodes], self.scale)
            self._spaces.update(zip(nodes, made, strict=True))
        return self._spaces[node]

    def _morph_tracks(self, holder: Holder, keyed: _Keyed) -> Iterator[tuple[Target, Curve]]:
        for key in holder.owner.data.shape_keys.key_blocks[1:]:
            if not key.mute and (channels := keyed.channels(morph_path(key.name))):
                curve = _clamped(channels.vector(), key)
                for node in self.nodes_of[holder.owner]:
                    yield Target(node, "morph", key.name), curve

    def _node_tracks(self, holder: Holder, keyed: _Keyed) -> Iterator[tuple[Target, Curve]]:
        nodes = self.nodes_of[holder.owner]
        moving = {node: _transform_channels(self.placements[node], keyed) for node in nodes}
        stacked = self._read_stacks(moving, keyed)
        for node, found in moving.items():
            placement = self.placements[node]
            for channel, channels in found.items():
                if (curve := stacked.get((node, channel))) is None:
                    mode = placement.posed.rotation_mode
                    basis = channels.rotation(mode) if channel == "rotation" else channels.vector()
                    curve = self._space(node).to_local(channel, basis)
                yield Target(node, channel), curve
            for channel, value in _mirror(placement.posed).items() if found else ():
                if channel not in found:
                    start = keyed.action.frame_range[0] / keyed.rate
                    basis = Curve(np.array([start]), value[None])
                    yield Target(node, channel), self._space(node).to_local(channel, basis)
            for name in _HIDING:
                if switch := keyed.channels(placement.prefix + name):
                    yield Target(node, "hidden"), switch.switch()
                    break

    def _read_stacks(
        self, moving: Mapping[int, Mapping[Channel, Channels]], keyed: _Keyed
    ) -> dict[tuple[int, Channel], Curve | None]:
        """The local curves that are as they are keyed, which most are."""
        curves: dict[tuple[int, Channel], Curve | None] = {}
        alike: dict[tuple[Channel, object], list[int]] = defaultdict(list)
        for node, found in moving.items():
            has_quaternion = self.placements[node].posed.rotation_mode == "QUATERNION"
            for channel, channels in found.items():
                if given := keyed.given.get(channels.curves.get(0)):
                    curves[node, channel] = given
                elif (has_quaternion or channel != "rotation") and (
                    likeness := channels.likeness()
                ):
                    alike[channel, likeness].append(node)
        for (channel, _), nodes in alike.items():
            members = [each for node in nodes for each in moving[node][channel].curves.values()]
            if keys := read_keys(members):
                space = stacked_space([self._space(node) for node in nodes], channel)
                local = local_curves(keys, space, channel, keyed.rate)
                curves.update(zip(product(nodes, [channel]), local, strict=True))
        return curves


def _transform_channels(placement: Placement, keyed: _Keyed) -> dict[Channel, Channels]:
    posed = placement.posed
    names: dict[Channel, str] = {
        "translation": "location",
        "rotation": rotation_property(posed.rotation_mode),
        "scale": "scale",
    }
    if placement.bone and posed.bone.use_connect:
        del names["translation"]
    return {
        channel: channels
        for channel, name in names.items()
        if (channels := keyed.channels(placement.prefix + name, getattr(posed, name)[:]))
    }


def _posed_channels(placement: Placement) -> Iterator[tuple[Channel, str, Floats]]:
    """Those in which a bone stands otherwise than import left it, with their paths and values."""
    if not placement.bone:
        return
    bone, stored, prefix = placement.posed, placement.stored, placement.prefix
    if (bone.location - stored.rest_location).length > _POSE_NOISE and not bone.bone.use_connect:
        yield "translation", f"{prefix}location", np.array(bone.location)
    name = rotation_property(bone.rotation_mode)
    rotation = quaternions(getattr(bone, name)[:], bone.rotation_mode)
    if rotations_differ(rotation[None], np.array([stored.rest_rotation]), _POSE_NOISE)[0]:
        yield "rotation", prefix + name, rotation
    if (bone.scale - stored.rest_scale).length > _POSE_NOISE:
        yield "scale", f"{prefix}scale", np.array(bone.scale)


def key_times(clip: Clip) -> Floats:
    times = [np.zeros(0)]
    for holder, action in clip.actions.items():
        for curve in fcurves(action, holder.datablock) if action else ():
            times.append(read(curve.keyframe_points, "co", 2)[:, 0].astype(float) / rate_of(action))
    return np.concatenate(times)


def _mirror(posed: Any) -> dict[Channel, Floats]:
    """The rest matrix puts a mirror on all three axes, so it cannot stand in for these two."""
    scale, mode = posed.scale[:], posed.rotation_mode
    if not min(scale) < 0 < max(scale):
        return {}
    rotation = quaternions(getattr(posed, rotation_property(mode))[:], mode)
    return {"rotation": rotation, "scale": np.array(scale)}


def _clamped(curve: Curve, key: Any) -> Curve:
    """Blender stops a shape key at the ends of its slider."""
    low, high = key.slider_min, key.slider_max
    if low - 1e-4 <= curve.values.min() and curve.values.max() <= high + 1e-4:
        return curve
    if curve.interpolation == "step":
        return replace(curve, values=curve.values.clip(low, high))
    return fit_linear(lambda times: curve.sample(times).clip(low, high), curve.times)
