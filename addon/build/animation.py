"""An Animation as one action for each datablock that it moves."""

from collections.abc import Mapping
from functools import cached_property

import bpy
import numpy as np
from bpy.types import Action, FCurve, Material, Text

from ...core.report import Report
from ...core.scene import Animation, Curve, Floats, MaterialTarget, Scene, Target
from ...core.scene.animation import TRANSFORM_CHANNELS
from ...core.scene.arrays import finite
from ...core.scene.spaces import Space, stacked_space
from ...core.scene.stacks import in_order, playable_stacks
from ..animation.clips import Clip
from ..animation.holders import Holder
from ..animation.material_values import FLIP_V, path_of, socket_to_key
from ..animation.placement import Placement, frames_a_second, morph_path, spaces_of
from ..blender.keyframes import repeat, without_smoothing
from ..blender.transaction import Transaction
from ..blender.versions import CurveMaker
from ..capture.exact_keys import local_curves
from ..stored.declared import declared, write_values
from ..stored.markers import add_marker
from ..stored.names import remember, shown_name, storable
from .curves import fill_fcurves
from .visibility import show_hiding

_PATHS = {
    "translation": "location",
    "rotation": "rotation_quaternion",
    "scale": "scale",
    "hidden": "oldbones.hidden",
}
_SLIDER_LIMIT = 10


class ActionBuilder:
    """Makes actions for the nodes of `model`, which stand in Blender as `placements` say."""

    def __init__(
        self,
        model: Scene,
        placements: Mapping[int, Placement],
        scale: float,
        transaction: Transaction,
        report: Report,
    ) -> None:
        self.model = model
        self.placements = placements
        self.scale = scale
        self.transaction = transaction
        self.report = report
        self._spaces: dict[int, Space] = {}
        self.given: dict[FCurve, Curve] = {}
        """What a capture would read of a transform's track, under its first F-curve."""

    def build(self, animation: Animation, record: Text | None, rate: float | None = None) -> Clip:
        """The clip is listed on its objects, and does not play yet."""
        rate = rate or frames_a_second(bpy.context.scene)
        self._prepare_spaces(animation)
        by_holder: dict[Holder, list[Target]] = {}
        for target in animation.tracks:
            holder = Holder(self.placements[target.node].object, target.channel == "morph")
            by_holder.setdefault(holder, []).append(target)
        sockets = self._material_sockets(animation)
        by_holder |= {holder: [] for holder in sockets}
        by_holder = by_holder or {Holder(self._main_object()): []}
        clip = Clip(
            record, animation.id, timeline=animation.timeline, name=storable(animation.name)
        )
        order = sorted(by_holder, key=lambda each: (not each.is_armature, not each.shape_keys))
        fcurves, collections = {}, []
        for holder in order:
            action = self._action(animation, holder, record, rate, leads=not clip.actions)
            maker = CurveMaker(action, holder.datablock)
            for target in by_holder[holder]:
                fcurves[target] = self._new_fcurves(maker, target, animation.tracks[target])
                if target in animation.repeats:
                    repeat(fcurves[target], mirrored=animation.repeats[target])
            for path, at in sockets.get(holder, {}).items():
                curve = animation.material_tracks[at]
                curve = curve.mapped(FLIP_V) if at.channel == "uv_offset" else curve
                made = [maker.new(path, axis, "") for axis in range(curve.values.shape[1])]
                if at in animation.repeats:
                    repeat(made, mirrored=animation.repeats[at])
                fill_fcurves(made, in_order(curve), rate)
            clip.actions[holder] = action
            collections.append(maker.owner.fcurves)
        with without_smoothing(collections):
            for targets, stack in playable_stacks(animation.tracks):
                self._fill([fcurves[target] for target in targets], targets, stack, rate)
        for holder, action in clip.actions.items():
            holder.add_to_list(action)
        hiding = [target.node for target in animation.tracks if target.channel == "hidden"]
        show_hiding(self.model, self.placements, hiding)
        return clip

    @cached_property
    def _materials(self) -> dict[int, Material]:
        return {
            id: slot.material
            for node in self.model.nodes.values()
            if node.mesh
            for id, slot in zip(
                node.mesh.materials, self.placements[node.id].object.material_slots, strict=False
            )
        }

    def _material_sockets(self, animation: Animation) -> dict[Holder, dict[str, MaterialTarget]]:
        """For each material, its tracks by the path of their socket."""
        found: dict[Holder, dict[str, MaterialTarget]] = {}
        for target in animation.material_tracks:
            id, channel, role = target
            material = self._materials.get(id)
            if material is None:
                continue
            if channel == "opacity" and material.oldbones.alpha_mode == "AUTO":
                # Otherwise the mode would follow the value at the current frame.
                material.oldbones.alpha_mode = self.model.materials[id].alpha_mode
            if socket := socket_to_key(material, channel, role):
                found.setdefault(Holder(material), {})[path_of(socket)] = target
        return found

    def _main_object(self) -> bpy.types.Object:
        objects = [placement.object for placement in self.placements.values()]
        return next((obj for obj in objects if obj.type == "ARMATURE"), objects[0])

    def _prepare_spaces(self, animation: Animation) -> None:
        moved = {target.node for target in animation.tracks if target.channel in TRANSFORM_CHANNELS}
        new = list(moved - self._spaces.keys())
        placements = [self.placements[node] for node in new]
        self._spaces.update(zip(new, spaces_of(placements, self.scale), strict=True))
        for placement in placements:
            stored = placement.stored
            if not placement.bone and not stored.is_property_set("rest_location"):
                parts = placement.object.matrix_basis.decompose()
                stored.rest_location, stored.rest_rotation, stored.rest_scale = parts

    def _action(
        self, animation: Animation, holder: Holder, record: Text | None, rate: float, *, leads: bool
    ) -> Action:
        name = animation.name if leads else f"{animation.name} ({holder.owner.name})"
        action = self.transaction.made(bpy.data.actions.new(shown_name(name, "Animation")))
        action.use_fake_user = True
        stored = remember(action, animation.name, animation.id, record)
        stored.rate, stored.timeline, stored.leads = rate, animation.timeline, leads
        if animation.span:
            action.use_frame_range = True
            action.frame_range = np.nan_to_num(animation.span).clip(-1e4, 1e4) * rate
        if leads:
            write_values(stored, animation.properties, declared("animation"))
            for marker in animation.markers:
                add_marker(action, marker, rate)
        return action

    def _new_fcurves(self, maker: CurveMaker, target: Target, curve: Curve) -> list[FCurve]:
        placement = self.placements[target.node]
        if target.channel == "morph":
            path = self._widened_morph(target, curve)
        else:
            path = placement.prefix + _PATHS[target.channel]
        if target.channel == "rotation" and placement.posed.rotation_mode != "QUATERNION":
            self.transaction.set(placement.posed, "rotation_mode", "QUATERNION")
        return [maker.new(path, axis, placement.bone) for axis in range(curve.values.shape[1])]

    def _fill(
        self, tracks: list[list[FCurve]], targets: list[Target], stack: Curve, rate: float
    ) -> None:
        fcurves, channel = [each for track in tracks for each in track], targets[0].channel
        if channel not in TRANSFORM_CHANNELS:
            fill_fcurves(fcurves, stack, rate)
            return
        members = [self._spaces[target.node] for target in targets]
        space = stacked_space(members, channel)
        stack = space.to_basis(channel, stack)
        if channel == "rotation":
            # With the sign of an unposed bone, a key that the user inserts turns the short way.
            stack.values[stack.values[:, 0, 0] < 0] *= -1
        if channel == "scale" and not space.scales_along_axes:
            self._warn_if_uneven(stack.values[[not each.scales_along_axes for each in members]])
        given = local_curves(fill_fcurves(fcurves, stack, rate), space, channel, rate)
        self.given |= {track[0]: curve for track, curve in zip(tracks, given, strict=True) if curve}

    def _warn_if_uneven(self, scales: Floats) -> None:
        if np.abs(scales - scales[..., :1]).max() > 1e-3:
            self.report.warn(
                "Some bones stretch along an axis that is not their own in Blender, so they are "
                "shown only roughly. The file's keys are kept"
            )

    def _widened_morph(self, target: Target, curve: Curve) -> str:
        """The path of the shape key's value, whose slider would otherwise clamp the curve."""
        mesh = self.model.nodes[target.node].mesh
        index = [morph.name for morph in mesh.morphs].index(target.morph) if mesh else 0
        key = self.placements[target.node].object.data.shape_keys.key_blocks[index + 1]
        values, reach = finite(curve.values), 0.0
        if curve.incoming is not None and curve.outgoing is not None:
            reach = np.abs(finite(np.append(curve.incoming, curve.outgoing))).max() / 3
        key.slider_min = max(min(key.slider_min, values.min() - reach), -_SLIDER_LIMIT)
        key.slider_max = min(max(key.slider_max, values.max() + reach), _SLIDER_LIMIT)
        return morph_path(key.name)
