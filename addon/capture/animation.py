"""A take's actions as one Animation."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, FCurve

from ...core.scene import Animation, Channel, Curve, Floats, Target
from ...core.scene.fitting import fit_linear
from ...core.scene.spaces import Space
from ..placement import Placement, frames_a_second, morph_path, spaces_of
from ..playback import Holder, Take
from ..stored.declared import declared, read_values
from ..stored.markers import read_markers
from ..versions import fcurves
from .curves import Channels, quaternions, rotation_property

Paths = Mapping[str, Mapping[int, FCurve]]


def rate_of(action: Action | None) -> float:
    return (action and action.oldbones.rate) or frames_a_second(bpy.context.scene)


def curves_by_path(action: Action, holder: Holder) -> Paths:
    paths: dict[str, dict[int, FCurve]] = defaultdict(dict)
    for curve in fcurves(action, holder.datablock):
        muted = curve.mute or (curve.group is not None and curve.group.mute)
        if not muted and not curve.is_empty:
            paths[curve.data_path][curve.array_index] = curve
    return dict(paths)


class KeyReader:
    """Reads what actions key directly. What constraints, drivers and NLA add is baked after it."""

    def __init__(self, placements: Mapping[int, Placement], scale: float) -> None:
        self.scale = scale
        self.placements = placements
        self.nodes_of: dict[bpy.types.Object, list[int]] = defaultdict(list)
        for id, placement in placements.items():
            self.nodes_of[placement.object].append(id)
        self._spaces: dict[int, Space] = {}

    def animation(self, take: Take, id: int) -> Animation:
        lead = take.lead
        result = Animation(id, take.name, timeline=take.timeline, playing=take.playing)
        result.rate = rate_of(lead)
        for holder, action in take.actions.items():
            if action is not None:
                read = self._morph_tracks if holder.shape_keys else self._node_tracks
                result.tracks.update(read(holder, action, curves_by_path(action, holder)))
        actions = filter(None, (lead, *take.actions.values()))
        markers = (marker for each in actions for marker in read_markers(each, rate_of(each)))
        # A duplicated object brings a copy of its action, markers and all.
        result.markers = list(dict.fromkeys(markers))
        if lead is not None:
            result.properties = read_values(lead.oldbones, declared("animation"))
            if lead.use_frame_range:
                result.span = tuple(frame / result.rate for frame in lead.frame_range)
        return result

    def _morph_tracks(
        self, holder: Holder, action: Action, paths: Paths
    ) -> Iterator[tuple[Target, Curve]]:
        node = self.nodes_of[holder.object][0]
        for key in holder.object.data.shape_keys.key_blocks[1:]:
            if curves := paths.get(morph_path(key.name)):
                curve = Channels(curves, [0.0], rate_of(action)).vector(lambda: _frames(action))
                yield Target(node, "morph", key.name), _clamped(curve, key)

    def _node_tracks(
        self, holder: Holder, action: Action, paths: Paths
    ) -> Iterator[tuple[Target, Curve]]:
        nodes = self.nodes_of[holder.object]
        if nodes[0] not in self._spaces:
            made = spaces_of([self.placements[node] for node in nodes], self.scale)
            self._spaces.update(zip(nodes, made, strict=True))
        for node in nodes:
            placement = self.placements[node]
            for channel, curve in _transform_curves(placement, action, paths).items():
                yield Target(node, channel), self._spaces[node].to_local(channel, curve)
            names = ("oldbones.hidden", "hide_viewport", "hide_render")
            if curves := next(filter(None, (paths.get(placement.prefix + n) for n in names)), None):
                yield Target(node, "hidden"), Channels(curves, [0.0], rate_of(action)).switch()


def _frames(action: Action) -> Floats:
    start, end = action.frame_range
    return np.append(np.arange(start, end), end)


def _transform_curves(placement: Placement, action: Action, paths: Paths) -> dict[Channel, Curve]:
    posed, prefix, rate = placement.posed, placement.prefix, rate_of(action)
    mode = posed.rotation_mode
    names: dict[Channel, str] = {
        "translation": "location",
        "rotation": rotation_property(mode),
        "scale": "scale",
    }
    if placement.bone and posed.bone.use_connect:
        del names["translation"]
    result: dict[Channel, Curve] = {}
    for channel, name in names.items():
        if curves := paths.get(prefix + name):
            channels = Channels(curves, getattr(posed, name)[:], rate)
            if channel == "rotation":
                result[channel] = channels.rotation(mode, lambda: _frames(action))
            else:
                result[channel] = channels.vector(lambda: _frames(action))
    if result and min(posed.scale) < 0 < max(posed.scale):
        # The rest matrix puts a mirror on all three axes, so it cannot stand in for these two.
        rotation = quaternions(getattr(posed, names["rotation"])[:], mode)
        result.setdefault("rotation", Curve(np.zeros(1), rotation[None]))
        result.setdefault("scale", Curve(np.zeros(1), np.array([posed.scale[:]])))
    return result


def _clamped(curve: Curve, key: Any) -> Curve:
    """Blender stops a shape key at the ends of its slider."""
    low, high = key.slider_min, key.slider_max
    if low - 1e-4 <= curve.values.min() and curve.values.max() <= high + 1e-4:
        return curve
    if curve.interpolation == "step":
        return replace(curve, values=curve.values.clip(low, high))
    return fit_linear(lambda times: curve.sample(times).clip(low, high), curve.times)
