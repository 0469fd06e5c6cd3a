"""ANI animations."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....scene import Animation, Curve, Floats, Scene, Target
from ....scene.animation import TRANSFORM_CHANNELS, even_rate
from ....scene.arrays import finite
from ....scene.flatten import Joint, curves_of
from ....scene.transforms import continuous, decompose
from ....text import listed
from ...codecs import ani, pkmdl
from ...installation import LAYOUT
from ..axes import matrices_to_scene
from ..skeleton import game_joints, joint_names
from . import tracks

ANIMATION = 1
ADDED_ROOT = "ROOOT"
"""Holds the unweighted vertices of a new model whose own root moves."""
_LEAST_FIT = 0.5


def _nodes_of_tracks(document: ani.Document, model: Scene) -> list[int]:
    """The node that each track moves, or 0. A name that repeats goes to the next of that name."""
    bones = [node for node in model.nodes.values() if node.kind == "bone"]
    free = defaultdict(list)
    for each in bones:
        free[each.name.lower()].append(each)
    nodes = []
    for track in document.tracks:
        candidates = free[track.name.lower()]
        bone = next((b for b in candidates if b.name == track.name), next(iter(candidates), None))
        if bone is not None:
            candidates.remove(bone)
        nodes.append(bone.id if bone else 0)
    return nodes


def fit(document: ani.Document, model: Scene) -> float:
    nodes = _nodes_of_tracks(document, model)
    return float(np.count_nonzero(nodes) / len(nodes)) if nodes else 1.0


def model_file(document: ani.Document, context: Context) -> Path | None:
    parts = context.path.stem.split(".")
    names = [".".join(parts[:count]) + ".pkmdl" for count in range(len(parts), 0, -1)]
    return LAYOUT.files(context).beside(*names)


def to_scene(document: ani.Document, context: Context) -> Scene:
    model = context.model or Scene()
    nodes = _nodes_of_tracks(document, model)
    boneless = [track.name for track, node in zip(document.tracks, nodes, strict=True) if not node]
    _report_boneless(boneless, len(nodes), context)
    stem = context.path.stem
    prefix = f"{model.name.lower()}."
    name = stem[len(prefix) :] if stem.lower().startswith(prefix) else stem.partition(".")[2]
    animation = Animation(ANIMATION, name or stem)
    keyed = {n: t.keys for n, t in zip(nodes, document.tracks, strict=True) if n and len(t.keys)}
    if keyed:
        keys = np.concatenate(list(keyed.values()))
        times = keys["time"].astype(np.float64)
        translation, rotation, scale = decompose(matrices_to_scene(finite(keys["matrix"])))
        start = 0
        for node, own in keyed.items():
            rows = slice(start, start := start + len(own))
            parts = translation[rows], continuous(rotation[rows]), scale[rows]
            for channel, values in zip(TRANSFORM_CHANNELS, parts, strict=True):
                animation.tracks[Target(node, channel)] = _curve(times[rows], values, channel)
        by_length = {len(own): own["time"] for own in keyed.values()}
        rates = (even_rate(by_length[length]) for length in sorted(by_length, reverse=True))
        animation.rate = next(filter(None, rates), None)
    return Scene(animations={ANIMATION: animation})


def _curve(times: Floats, values: Floats, channel: str) -> Curve:
    """Most tracks never scale, and one key says that as well as hundreds."""
    is_constant = channel == "scale" and np.abs(values - values[0]).max() < 1e-5
    return Curve(times[:1], values[:1]) if is_constant else Curve(times, values)


def _report_boneless(boneless: list[str], total: int, context: Context) -> None:
    model = f'"{context.model.name}"' if context.model and context.model.name else "the armature"
    problem = f"{len(boneless)} of its {total} tracks have no bone in {model} ({listed(boneless)})"
    if len(boneless) > total * (1 - _LEAST_FIT):
        raise FormatError(f"this animation is for another skeleton: {problem}. Open its own model")
    if boneless:
        context.report.warn(f"{context.path.name}: {problem}. They are kept, but not shown")


def apply(changes: Changes, document: ani.Document | None, context: Context) -> ani.Document:
    scene = changes.after
    animation = scene.playing or next(iter(scene.animations.values()))
    old = changes.before.animations.get(ANIMATION)
    keyed = {target.node for target in old.tracks} if old else set()
    skeleton = game_joints(scene, context.report, keyed)
    names = dict(zip(skeleton, joint_names(skeleton, context.report), strict=True))
    _report_left_out(animation, context)
    _report_still_objects(scene, animation, skeleton, context)
    if document is not None and old is not None:
        return _edited(document, changes, old, animation, names, context)
    if not any(curves_of(node, animation) for joint in skeleton for node in joint.chain):
        context.report.warn(f'"{animation.name}" moves no bone')
    frames = tracks.new_frames(animation)
    if frames.rate != tracks.rate_of(animation):
        context.report.note(
            f'"{animation.name}" moves between frames, so it has {frames.rate:g} keys a second'
        )
    document = ani.Document(
        # PK_tools takes the number of keys over the duration for the rate.
        duration=len(frames.times) / frames.rate,
        tracks=[
            ani.Track(name=name, keys=tracks.new_keys(joint, animation, frames))
            for joint, name in names.items()
        ],
    )
    return with_still_root(document, _added_root(document, context))


def _added_root(document: ani.Document, context: Context) -> str:
    """The bone that an export has given the model beside it, if any."""
    try:
        path = model_file(document, context)
        models = pkmdl.parse(context.lookup.read(path)).models if path else []
    except FormatError:
        return ""
    first = models[0].bones[0].name if models and models[0].bones else ""
    return first if first.rstrip("_") == ADDED_ROOT else ""


def with_still_root(document: ani.Document, name: str) -> ani.Document:
    if name and document.tracks and all(track.name != name for track in document.tracks):
        keys = document.tracks[0].keys.copy()
        keys["matrix"] = np.eye(4)
        document.tracks.insert(0, ani.Track(name=name, keys=keys))
    return document


def _edited(
    document: ani.Document,
    changes: Changes,
    old: Animation,
    animation: Animation,
    names: dict[Joint, str],
    context: Context,
) -> ani.Document:
    own = tracks.file_frames(document)
    even = own and tracks.edited_frames(own, old, animation)
    if own and even:
        is_retimed = not np.array_equal(even.times, own.times)
    else:
        is_retimed = animation.span != old.span or animation.extent()[0] < min(old.extent()[0], 0)
    unwritten = {joint.node.id: joint for joint in names}
    written = []
    nodes = _nodes_of_tracks(document, changes.before)
    for track, node in zip(document.tracks, nodes, strict=True):
        keys = track.keys
        if joint := unwritten.pop(node, None):
            if (is_retimed and len(keys) > 1) or not tracks.is_unedited(joint, old, animation):
                frames = even or tracks.key_frames(joint, animation)
                keys = tracks.edited_keys(keys, joint, old, animation, frames)
            renamed = names[joint] != changes.before.nodes[node].name
            written.append(ani.Track(name=names[joint] if renamed else track.name, keys=keys))
        elif node:
            context.report.note(f'The track of the removed bone "{track.name}" is left out')
        else:
            keys = tracks.retimed(keys, even) if even and is_retimed else keys
            written.append(ani.Track(name=track.name, keys=keys))
    for joint in unwritten.values():
        is_keyed = any(curves_of(node, animation) for node in joint.chain)
        is_named = any(track.name == names[joint] for track in written)
        if is_keyed or (joint.node.id < 0 and not is_named):
            keys = tracks.new_keys(joint, animation, even or tracks.key_frames(joint, animation))
            written = [track for track in written if track.name != names[joint]]
            written.append(ani.Track(name=names[joint], keys=keys))
    duration, old_end, end = document.duration, _last_time(document.tracks), _last_time(written)
    if end != old_end:
        # What follows the last key stays the same number of frames.
        stretch = own.rate / even.rate if own and even else 1
        duration = max(end + (duration - old_end) * stretch, 0.0)
    return ani.Document(duration=duration, tracks=written, trailing=document.trailing)


def _last_time(written: list[ani.Track]) -> float:
    times = [track.keys["time"] for track in written if len(track.keys)]
    return float(finite(np.concatenate(times)).max()) if times else 0.0


def _report_left_out(animation: Animation, context: Context) -> None:
    channels = {target.channel for target in animation.tracks}
    extras = {
        "shape key curves": "morph" in channels,
        "visibility keys": "hidden" in channels,
        "markers": animation.markers,
    }
    if lost := [what for what, present in extras.items() if present]:
        context.report.warn(f'"{animation.name}": an ANI holds no {", nor ".join(lost)}; left out')


def _report_still_objects(
    scene: Scene, animation: Animation, skeleton: list[Joint], context: Context
) -> None:
    """Beside an armature, an object that carries no bone has no track."""
    tracked = {node.id for joint in skeleton for node in joint.chain}
    carriers = {node.id for node in scene.nodes.values() if node.kind in ("mesh", "box")}
    for node in reversed(scene.nodes.values()):
        if node.id in carriers and node.id not in tracked:
            carriers.add(node.parent)
            if curves_of(node, animation):
                context.report.warn(
                    f'"{animation.name}": the motion of "{node.name}" is left out, since an ANI '
                    "moves only bones. Give it a bone, and animate that",
                    node.name,
                )
