"""A take's actions as one Animation."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, FCurve

from ...core.scene import Animation, Channel, Curve, Target
from ...core.scene.fitting import fit_linear
from ...core.scene.spaces import Space
from ..keyframes import Keys
from ..placement import Placement, frames_a_second, morph_path, spaces_of
from ..playback import Holder, Take
from ..stored.declared import declared, read_values
from ..stored.markers import read_markers
from ..versions import fcurves
from .curves import Channels, quaternions, rotation_property

Paths = Mapping[str, Mapping[int, FCurve]]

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

    def __init__(self, action: Action, holder: Holder, held: Mapping[FCurve, Keys]) -> None:
        self.action = action
        self.held = held
        self.paths = curves_by_path(action, holder)
        self.rate = rate_of(action)

    def channels(self, path: str, static: Sequence[float] = (0.0,)) -> Channels | None:
        curves = self.paths.get(path)
        if not curves or min(curves) >= len(static):
            return None
        return Channels(curves, static, self.action, self.rate, self.held)


class KeyReader:
    """Reads what actions key directly. What constraints, drivers and NLA add is baked after it."""

    def __init__(self, placements: Mapping[int, Placement], scale: float) -> None:
        self.scale = scale
        self.placements = placements
        self.nodes_of: dict[bpy.types.Object, list[int]] = defaultdict(list)
        for id, placement in placements.items():
            self.nodes_of[placement.object].append(id)
        self._spaces: dict[int, Space] = {}

    def animation(self, take: Take, id: int, held: Mapping[FCurve, Keys]) -> Animation:
        lead = take.lead
        result = Animation(id, take.name, timeline=take.timeline, playing=take.playing)
        result.rate = rate_of(lead)
        for holder, action in take.actions.items():
            if action is not None:
                read = self._morph_tracks if holder.shape_keys else self._node_tracks
                result.tracks.update(read(holder, _Keyed(action, holder, held)))
        actions = filter(None, (lead, *take.actions.values()))
        markers = (marker for each in actions for marker in read_markers(each, rate_of(each)))
        # A duplicated object brings a copy of its action, markers and all.
        result.markers = list(dict.fromkeys(markers))
        if lead is not None:
            result.properties = read_values(lead.oldbones, declared("animation"))
            if lead.use_frame_range:
                result.span = tuple(frame / result.rate for frame in lead.frame_range)
        return result

    def _morph_tracks(self, holder: Holder, keyed: _Keyed) -> Iterator[tuple[Target, Curve]]:
        node = self.nodes_of[holder.object][0]
        for key in holder.object.data.shape_keys.key_blocks[1:]:
            if channels := keyed.channels(morph_path(key.name)):
                yield Target(node, "morph", key.name), _clamped(channels.vector(), key)

    def _node_tracks(self, holder: Holder, keyed: _Keyed) -> Iterator[tuple[Target, Curve]]:
        nodes = self.nodes_of[holder.object]
        if nodes[0] not in self._spaces:
            made = spaces_of([self.placements[node] for node in nodes], self.scale)
            self._spaces.update(zip(nodes, made, strict=True))
        for node in nodes:
            placement = self.placements[node]
            for channel, curve in _transform_curves(placement, keyed).items():
                yield Target(node, channel), self._spaces[node].to_local(channel, curve)
            for name in _HIDING:
                if channels := keyed.channels(placement.prefix + name):
                    yield Target(node, "hidden"), channels.switch()
                    break


def _transform_curves(placement: Placement, keyed: _Keyed) -> dict[Channel, Curve]:
    posed, prefix = placement.posed, placement.prefix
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
        if channels := keyed.channels(prefix + name, getattr(posed, name)[:]):
            if channel == "rotation":
                result[channel] = channels.rotation(mode)
            else:
                result[channel] = channels.vector()
    scale = posed.scale[:]
    if result and min(scale) < 0 < max(scale):
        # The rest matrix puts a mirror on all three axes, so it cannot stand in for these two.
        rotation = quaternions(getattr(posed, names["rotation"])[:], mode)
        result.setdefault("rotation", Curve(np.zeros(1), rotation[None]))
        result.setdefault("scale", Curve(np.zeros(1), np.array([scale])))
    return result


def _clamped(curve: Curve, key: Any) -> Curve:
    """Blender stops a shape key at the ends of its slider."""
    low, high = key.slider_min, key.slider_max
    if low - 1e-4 <= curve.values.min() and curve.values.max() <= high + 1e-4:
        return curve
    if curve.interpolation == "step":
        return replace(curve, values=curve.values.clip(low, high))
    return fit_linear(lambda times: curve.sample(times).clip(low, high), curve.times)
