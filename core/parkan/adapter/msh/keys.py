"""The poses and the motion of a model's nodes, as its keys and their table of frames."""

import numpy as np

from ....changes import Changes
from ....errors import FormatError
from ....report import Report
from ....scene import Animation, Floats
from ....scene.arrays import rows_differ
from ....scene.fitting import as_linear
from ....scene.flatten import Joint, curves_of
from ....scene.transforms import conjugate, continuous, decompose, rotations_differ
from ...codecs import msh
from ...poses import rotations_of
from .reading import RATE, TIMELINE

_NEAR = 1e-2
"""In frames."""


def timeline_of(changes: Changes, report: Report) -> Animation | None:
    """All of a model's actions share one timeline in its file."""
    animations = changes.after.animations
    chosen = (
        animations.get(TIMELINE) or changes.after.playing or next(iter(animations.values()), None)
    )
    if others := [each.name for each in animations.values() if each is not chosen and each.tracks]:
        raise FormatError(
            f'an MSH has one timeline, so it cannot also hold "{others[0]}". Move its keys to '
            "later frames of the model's own animation, and delete it"
        )
    if chosen and (chosen.markers or any(t.channel in ("hidden", "morph") for t in chosen.tracks)):
        report.warn("An MSH holds no markers, visibility keys or shape key curves; left out")
    return chosen


def apply_keys(
    document: msh.Document, skeleton: list[Joint], changes: Changes, animation: Animation | None
) -> None:
    """`skeleton` is in the order of the file's nodes."""
    numbers = range(len(skeleton))
    spans = [document.keys_of(number) for number in numbers]
    old = [document.keys[span].copy() for span in spans]
    new, moving = list(old), list(map(document.is_animated, numbers))
    for number, joint in enumerate(skeleton):
        if _is_edited(joint, changes, animation):
            moving[number] = any(curves_of(node, animation) for node in joint.chain)
            frames = _frames(joint, animation) if moving[number] else old[number]["frame"][:1]
            new[number] = _keys(joint, animation, frames, old[number])
    is_shared = len({span.stop for span in spans}) < len(spans)
    is_as_timed = moving == list(map(document.is_animated, numbers)) and all(
        a is b or (np.array_equal(a["frame"], b["frame"]) and not is_shared)
        for a, b in zip(old, new, strict=True)
    )
    if is_as_timed:
        for span, keys in zip(spans, new, strict=True):
            document.keys[span] = keys
    else:
        _list_anew(document, old, new, moving)


def _is_edited(joint: Joint, changes: Changes, animation: Animation | None) -> bool:
    was, old = changes.before.nodes[joint.node.id], changes.before.animations.get(TIMELINE)
    curves, old_curves = curves_of(joint.node, animation), curves_of(was, old)
    is_retimed = bool(curves and animation and old and animation.rate != old.rate)
    is_same = joint.node.matrix is was.matrix and curves == old_curves and not is_retimed
    return not (is_same and joint.is_plain(animation))


def _frames(joint: Joint, animation: Animation | None) -> Floats:
    """Keys lie on whole frames, so one between two frames gets both."""
    rate = (animation and animation.rate) or RATE
    curves = [as_linear(curve) for node in joint.chain for curve in curves_of(node, animation)]
    frames = np.concatenate([[0], *(curve.times * rate for curve in curves)])
    if frames.min() < -_NEAR or frames.max() >= msh.NONE:
        name = joint.node.label or joint.node.name
        raise FormatError(f'"{name}" has keys outside frames 0 to {msh.NONE - 1:,}. Move them')
    if any(curves_of(node, animation) for node in joint.chain[:-1]):
        frames = np.append(frames, np.arange(frames.max()))
    return np.union1d(np.floor(frames + _NEAR), np.ceil(frames - _NEAR)) + 0.0


def _keys(joint: Joint, animation: Animation | None, frames: Floats, old: msh.Table) -> msh.Table:
    """With the file's own numbers wherever the pose at a frame is as it was."""
    times = frames.astype(np.float64) / ((animation and animation.rate) or RATE)
    positions, rotations, scales = decompose(joint.matrices(animation or Animation(0, ""), times))
    if np.abs(scales - 1).max() > 1e-3:
        name = joint.node.label or joint.node.name
        raise FormatError(f'"{name}" has keys of scale, which an MSH cannot hold. Delete them')
    keys = np.zeros(len(frames), msh.KEY)
    keys["frame"], keys["position"] = frames, positions
    keys["rotation"] = np.rint(conjugate(continuous(rotations)) * msh.SHORT_STEPS)
    _, new, own = np.intersect1d(keys["frame"], old["frame"], return_indices=True)
    turned = rotations_differ(rotations_of(old[own]), rotations[new], 1e-5)
    keys["rotation"][new[~turned]] = old["rotation"][own[~turned]]
    moved = rows_differ(old["position"][own], positions[new], 1e-6 * np.abs(positions).max())
    keys["position"][new[~moved]] = old["position"][own[~moved]]
    return keys


def _list_anew(
    document: msh.Document, old: list[msh.Table], new: list[msh.Table], moving: list[bool]
) -> None:
    if any(moving) and not document.has_stream("frame_keys"):
        raise FormatError("this model has no stream for frames, so it cannot be animated")
    was_moving = map(document.is_animated, range(len(old)))
    old_end, end = _last_frame(old, list(was_moving)), _last_frame(new, moving)
    # Other files name ranges of frames, so the timeline only grows.
    count = document.frame_count if end <= old_end and document.frame_count else end + 1
    count = max(count, document.frame_count) if any(moving) else document.frame_count
    sizes = np.array([len(keys) for keys in new])
    if max(sizes.sum(), count * (sum(moving) - 1) + 1) > msh.NONE:
        raise FormatError(
            f"{sum(moving):,} nodes move through {count:,} frames with {sizes.sum():,} keys, "
            "which is more than an MSH can number. Shorten the animation"
        )
    tables, firsts = [np.zeros(0, np.int64)], sizes.cumsum() - sizes
    document.nodes["last_key"] = sizes.cumsum() - 1
    document.nodes["first_frame"] = np.where(moving, count * (np.cumsum(moving) - 1), msh.NONE)
    for number in np.flatnonzero(moving):
        places = np.searchsorted(new[number]["frame"], np.arange(count), "right") - 1
        tables.append(firsts[number] + np.maximum(places, 0))
    document.keys, document.frame_count = np.concatenate(new), count
    document.frame_keys = np.concatenate(tables).astype(np.uint16)


def _last_frame(keys: list[msh.Table], moving: list[bool]) -> int:
    ends = [own["frame"][-1] for own, moves in zip(keys, moving, strict=True) if moves]
    return int(np.clip(np.nan_to_num(ends), 0, msh.NONE).max(initial=0))
