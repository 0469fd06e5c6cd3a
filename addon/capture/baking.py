"""What constraints, IK, drivers and NLA do, sampled on copies frame by frame."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...core.errors import FormatError
from ...core.scene import Animation, Curve, Floats, Node, Scene, Target
from ...core.scene.animation import TRANSFORM_CHANNELS
from ...core.scene.posing import local_matrices
from ...core.scene.transforms import IDENTITY, continuous, decompose, in_units, inverse
from ..animation.clips import Clip
from ..animation.holders import Holder, holders
from ..animation.placement import Placement
from ..blender.objects import armature_of, rides_on_shape
from .matrices import read_matrices
from .mesh import read
from .temporary_scene import Stage

MAX_BAKED_FRAMES = 100_000
_MOVING_PATHS = ("location", "rotation_", "scale", "value")
_TOLERANCE = 2e-4


def is_constrained(posed: Any) -> bool:
    return bool(posed.constraints) and any(each.enabled for each in posed.constraints)


def _inherits_plainly(bone: Any) -> bool:
    return bone.use_inherit_rotation and bone.inherit_scale == "FULL" and bone.use_local_location


def _has_deltas(obj: Object) -> bool:
    turned = any(obj.delta_rotation_euler[:]) or any(obj.delta_rotation_quaternion[1:])
    return turned or any(obj.delta_location[:]) or obj.delta_scale[:] != (1, 1, 1)


def is_blended(holder: Holder) -> bool:
    """Whether the NLA or an influence changes what plays."""
    return bool(holder.live_strips() or (holder.action and holder.animation.action_influence != 1))


def is_rigged(objects: Iterable[Object]) -> bool:
    """Whether constraints, drivers or the like take part in every animation."""
    return any(_needs_baking(holder, Clip()) for holder in holders(objects))


def _needs_baking(holder: Holder, clip: Clip) -> bool:
    animation, obj = holder.animation, holder.owner
    if animation:
        paths = (driver.data_path.rpartition(".")[2] for driver in animation.drivers)
        if any(path.startswith(_MOVING_PATHS) for path in paths):
            return True
        if clip.playing and is_blended(holder):
            return True
    if holder.shape_keys:
        return False
    if is_constrained(obj) or rides_on_shape(obj) or (holder in clip.actions and _has_deltas(obj)):
        return True
    bones = obj.pose.bones if obj.pose else ()
    return any(is_constrained(bone) or not _inherits_plainly(bone.bone) for bone in bones)


def moves_without_keys(objects: Iterable[Object]) -> bool:
    """Whether drivers or an animated target move something that has no action."""
    for holder in holders(objects):
        obj, animation = holder.owner, holder.animation
        follows = obj.constraints or obj.pose or rides_on_shape(obj)
        driven = animation and animation.drivers
        moved = driven or (follows and any(each.animation_data for each in _targets(obj)))
        if moved and _needs_baking(holder, Clip()):
            return True
    return False


def bake(
    animation: Animation,
    clip: Clip,
    model: Scene,
    placements: Mapping[int, Placement],
    scale: float,
) -> list[str]:
    """Replace the tracks that do not show what Blender does. Returns the names of their nodes."""
    objects = list(dict.fromkeys(placement.object for placement in placements.values()))
    needing = {holder for holder in holders(objects) if _needs_baking(holder, clip)}
    if not needing:
        return []
    frames = frames_to_bake(clip, needing)
    times = frames / (animation.rate or 1)
    with Stage() as stage:
        samples = _sample(stage, clip, needing, frames)
    baked = []
    for id, placement in placements.items():
        node = model.nodes[id]
        shape_keys = Holder(placement.object, True)
        if not placement.bone and shape_keys in needing:
            _bake_morphs(animation, id, placement.object, times, samples[shape_keys])
        if Holder(placement.object) in needing:
            local = _local(placement, placements.get(node.parent), samples, scale)
            if _bake_transform(animation, node, times, local):
                baked.append(node.label)
    return baked


def _targets(obj: Object) -> Iterator[Any]:
    """The datablocks that it follows."""
    if rides_on_shape(obj):
        shape = obj.parent.data
        yield from filter(
            None, (shape, getattr(shape, "shape_keys", None), armature_of(obj.parent))
        )
    for posed in (obj, *(obj.pose.bones if obj.pose else ())):
        for constraint in posed.constraints:
            for name in ("target", "pole_target"):
                target = getattr(constraint, name, None)
                while target and target != obj:
                    yield target
                    target = target.parent


def frames_to_bake(clip: Clip, needing: set[Holder]) -> Floats:
    actions = [action for action in clip.actions.values() if action]
    ends = []
    if clip.playing:
        strips = [strip for holder in needing for strip in holder.live_strips()]
        ends += [frame for strip in strips for frame in (strip.frame_start, strip.frame_end)]
        actions = [action for action in actions if all(s.action != action for s in strips)]
        animations = (each.animation_data for holder in needing for each in _targets(holder.owner))
        actions += [animation.action for animation in animations if animation and animation.action]
    ends += [frame for action in actions for frame in action.frame_range]
    scene = bpy.context.scene
    start, end = min(ends, default=scene.frame_start), max(ends, default=scene.frame_end)
    if end - start > MAX_BAKED_FRAMES:
        raise FormatError(f'"{clip.name}" is over {MAX_BAKED_FRAMES:,} frames, too long to bake')
    return np.unique([start, *np.arange(np.ceil(start), end), end])


def _sample(stage: Stage, clip: Clip, needing: set[Holder], frames: Floats) -> dict[Holder, Floats]:
    """For shape keys their values. For an object its bones' poses, then its own local matrix."""
    originals = dict.fromkeys(
        holder.owner for holder in (*needing, *clip.actions) if not holder.is_material
    )
    ridden = {holder.owner.parent for holder in needing if rides_on_shape(holder.owner)}
    copies = {obj: _rigged_copy(stage, obj, clip) for obj in {*originals, *ridden}}
    for obj in copies.keys() - ridden:
        copies[obj].modifiers.clear()
    _retarget(copies)
    samples: dict[Holder, list[Floats]] = {holder: [] for holder in needing}
    for frame in frames.tolist():
        graph = stage.evaluate(frame)
        for holder, rows in samples.items():
            obj = copies[holder.owner].evaluated_get(graph)
            if holder.shape_keys:
                keys = copies[holder.owner].data.shape_keys.evaluated_get(graph)
                rows.append(read(keys.key_blocks, "value", 1))
            else:
                bones = obj.pose.bones if obj.pose else ()
                poses = read_matrices(bones, "matrix") if bones else np.zeros((0, 4, 4))
                rows.append(np.append(poses, [local_matrix(obj)], axis=0))
    return {holder: np.array(rows, np.float64) for holder, rows in samples.items()}


def local_matrix(evaluated: Object) -> Floats:
    """Relative to the parent, or to the head of the parent bone."""
    world, parent = np.array(evaluated.matrix_world), evaluated.parent
    if parent is None:
        return world
    above = np.array(parent.matrix_world)
    if evaluated.parent_type == "BONE" and (bone := parent.pose.bones.get(evaluated.parent_bone)):
        above = above @ np.array(bone.matrix)
    return inverse(above) @ world


def _rigged_copy(stage: Stage, obj: Object, clip: Clip) -> Object:
    copy = stage.copy(obj)
    if copy.type == "ARMATURE":
        copy.data.pose_position = "POSE"
    for holder in holders([copy]) if not clip.playing else ():
        action = clip.actions.get(Holder(obj, holder.shape_keys))
        if action or holder.animation:
            holder.assign(action)
            holder.animation.use_nla = False
    return copy


def _retarget(copies: Mapping[Object, Object]) -> None:
    """Make the copies follow one another rather than the originals."""
    for holder in holders(copies.values()):
        obj = holder.owner
        drivers = holder.animation.drivers if holder.animation else ()
        for variable in (each for curve in drivers for each in curve.driver.variables):
            for target in variable.targets:
                if target.id in copies:
                    target.id = copies[target.id]
        if holder.shape_keys:
            continue
        if obj.parent in copies:
            offset, kind = obj.matrix_parent_inverse.copy(), obj.parent_type
            obj.parent = copies[obj.parent]
            obj.parent_type, obj.matrix_parent_inverse = kind, offset
        for modifier in obj.modifiers:
            if getattr(modifier, "object", None) in copies:
                modifier.object = copies[modifier.object]
        for posed in (obj, *(obj.pose.bones if obj.pose else ())):
            for constraint in posed.constraints:
                for name in ("target", "pole_target"):
                    if getattr(constraint, name, None) in copies:
                        setattr(constraint, name, copies[getattr(constraint, name)])


def _local(
    placement: Placement, parent: Placement | None, samples: Mapping[Holder, Floats], scale: float
) -> Floats:
    poses = samples[Holder(placement.object)]
    above = inverse(parent.after) if parent else IDENTITY
    if not placement.bone:
        above = above if placement.outer is None else placement.outer
        return above @ in_units(poses[:, -1], 1 / scale)
    bones = placement.object.pose.bones
    local = poses[:, bones.find(placement.bone)]
    if parent and parent.bone:
        local = inverse(poses[:, bones.find(parent.bone)]) @ local
    return above @ in_units(local, 1 / scale) @ placement.after


def _bake_transform(animation: Animation, node: Node, times: Floats, local: Floats) -> bool:
    keyed = local_matrices(node, animation, times)
    size = np.maximum(np.abs(local).max(axis=(0, 1)), 1)
    if (np.abs(keyed - local) <= _TOLERANCE * size).all():
        return False
    translation, rotation, scale = decompose(local)
    parts = (translation, continuous(rotation), scale)
    for channel, values in zip(TRANSFORM_CHANNELS, parts, strict=True):
        keys = slice(None) if np.ptp(values, axis=0).max() > 1e-5 else slice(1)
        animation.tracks[Target(node.id, channel)] = Curve(times, values).select(keys)
    return True


def _bake_morphs(animation: Animation, node: int, obj: Object, times: Floats, rows: Floats) -> None:
    for index, key in enumerate(obj.data.shape_keys.key_blocks[1:], 1):
        target, values = Target(node, "morph", key.name), rows[:, index, None]
        if key.mute:
            continue
        keyed = animation.tracks.get(target)
        expected = keyed.sample(times) if keyed else values[0]
        if np.abs(values - expected).max() > 10 * _TOLERANCE:
            animation.tracks[target] = Curve(times, values)
