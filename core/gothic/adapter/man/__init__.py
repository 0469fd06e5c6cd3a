"""A MAN as an animation of a model's nodes."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from ....changes import Changes
from ....context import Context, by_extension
from ....errors import FormatError
from ....report import Report
from ....scene import Animation, Curve, Floats, Ints, Marker, Scene, Target
from ....scene.transforms import compose, continuous, decompose, rotations_differ
from ....text import code_page
from ...codecs import man, mdh
from ...codecs.fields import check_indices
from ...codecs.man import Document
from ...compiled_properties import LAYER, NEXT
from ...folders import compiled_file
from ..compiled.axes import bounded, swapped
from ..compiled.edits import NeedsSourceError, quoted
from ..compiled.hierarchy import candidates, hierarchy_in, mismatch
from ..frames import check_size, frame_times, is_retimed, playable_rate
from .rig import Rig, rig_for

_ID = 1
# Inverting a rotation and mirroring it each negate its axis, so only the order changes.
_TO_SCENE, _TO_FILE = [3, 0, 2, 1], [1, 3, 2, 0]
_SAME_ROTATION = 1e-6


def fit(document: Document, model: Scene) -> float:
    return float(rig_for(document.checksum, model) is not None)


def model_file(document: Document, context: Context) -> Path | None:
    """The model that the file is named after, or else any with its hierarchy."""
    stem, checksum = context.path.stem.partition("-")[0], document.checksum
    own = compiled_file(context, f"{stem}.mdl", f"{stem}.mdh")
    for path in chain(filter(None, [own]), candidates(context, checksum, document.source.path)):
        with suppress(FormatError):
            if hierarchy_in(path, checksum, context):
                is_bare = path.suffix.lower() == ".mdh"
                return (is_bare and compiled_file(context, f"{path.stem}.mdm")) or path
    if own and own.suffix.lower() == ".mdh":
        found = context.read(own, by_extension(mdh=mdh.parse)).checksum
        context.report.warn(f"{context.path.name}: {mismatch(own, found, checksum)}")
    return own


def _rig(document: Document, model: Scene | None) -> Rig:
    rig = model and rig_for(document.checksum, model)
    if not rig:
        raise FormatError(
            f"the checksum does not match: it was compiled for a hierarchy with "
            f"{document.checksum:#010x}, and the model has other nodes. Import its own model first"
        )
    check_indices(document.nodes, len(rig.ids), "a track", "node")
    return rig


def _rotations(document: Document) -> Floats:
    packed: Ints = document.samples["rotation"]
    return man.unpack_rotations(packed)


def to_scene(document: Document, context: Context) -> Scene:
    rig, rate = _rig(document, context.model), playable_rate(document.fps)
    check_size(len(document.samples), len(rig.model.nodes) + len(document.nodes))
    animation = Animation(_ID, document.name)
    # The compiler gives a single pose a rate such as 999, which must not become the scene's.
    animation.rate = rate if len(document.samples) > 1 else None
    animation.properties = {LAYER.key: document.layer, NEXT.key: document.next_animation}
    animation.markers = [
        Marker(event.frame / rate, event.tag or f"Event {event.type}", id)
        for id, event in enumerate(document.events, 1)
    ]
    if document.samples.size:
        rotations = _rotations(document)[..., _TO_SCENE]
        with np.errstate(all="ignore"):
            positions = swapped(bounded(man.positions(document)))
        matrices = compose(positions, rotations, np.ones(3)).swapaxes(0, 1)
        local = rig.local_matrices(dict(zip(document.nodes.tolist(), matrices, strict=True)))
        times = np.arange(len(document.samples)) / rate
        for id, matrix in local.items():
            translation, rotation, _ = decompose(bounded(matrix))
            animation.tracks[Target(id, "translation")] = Curve(times, translation)
            animation.tracks[Target(id, "rotation")] = Curve(times, continuous(rotation))
    return Scene(context.path.stem, animations={_ID: animation})


def apply(changes: Changes, document: Document | None, context: Context) -> Document:
    new = next(iter(changes.after.animations.values()))
    if document is None:
        raise NeedsSourceError(
            f'"{new.name}" is a new animation, so a new MAN would have to be made',
            "Export as ASC or MDS, and the game compiles it. To save the model alone, delete the "
            "animation or turn off Animations",
        )
    old = changes.before.animations[_ID]
    if new.name != old.name:
        document.name = code_page.upper(new.name)
    if new.properties is not old.properties:
        document.layer = LAYER.of(new.properties)
        document.next_animation = NEXT.of(new.properties)
    start = 0.0
    if is_retimed(new, old):
        start = _apply_samples(document, changes, replace(new, markers=[]), context.report)
    if new.markers is not old.markers:
        _apply_events(document, old, new, start, context.report)
    return document


def _apply_samples(document: Document, changes: Changes, new: Animation, report: Report) -> float:
    """Returns the time of the first frame."""
    rig, edited = _rig(document, changes.before), changes.after
    for node in changes.removed_nodes:
        if node.id in rig.ids:
            raise NeedsSourceError(f"{quoted(node)} would have to be removed from the hierarchy")
    _report_losses(rig, edited, new, report)
    times, rate = frame_times(new, len(edited.nodes))
    keyed = {target.node for target in new.tracks}
    columns = {index: column for column, index in enumerate(document.nodes.tolist())}
    nodes = [index for index in columns if rig.ids[index] in keyed or not rig.ids[index]]
    if added := [index for index, id in enumerate(rig.ids) if id in keyed and index not in columns]:
        nodes = sorted(nodes + added)
    # Start from the file's samples, so that those which were not edited keep their bits.
    packed = np.zeros((len(times), len(nodes)), man.SAMPLE)
    frames = np.arange(len(times)).clip(max=len(document.samples) - 1)
    for column, index in enumerate(nodes):
        if index in columns and len(document.samples):
            packed[:, column] = document.samples[frames, columns[index]]
    if max(len(times), len(document.samples)) > 1:
        document.fps = rate
    document.nodes, document.samples = np.array(nodes, np.uint32), packed
    _pack(document, rig.samples(edited, new, times), report)
    return float(times[0])


def _pack(document: Document, samples: dict[int, Floats], report: Report) -> None:
    positions, rotations = bounded(man.positions(document)), _rotations(document)
    for column, index in enumerate(document.nodes.tolist()):
        if index in samples:
            translation, rotation, _ = decompose(samples[index])
            positions[:, column], rotation = swapped(translation), rotation[:, _TO_FILE]
            turned = rotations_differ(rotations[:, column], rotation, _SAME_ROTATION)
            document.samples["rotation"][turned, column] = man.pack_rotations(rotation[turned])
    step = document.position_step
    man.set_positions(document, positions)
    if document.position_step != step:
        report.note("A position lies outside the file's range, so all of them were rounded anew")


def _report_losses(rig: Rig, edited: Scene, animation: Animation, report: Report) -> None:
    for target, curve in animation.tracks.items():
        node = edited.nodes[target.node]
        if node.id not in rig.ids:
            report.warn(f"The keys of {quoted(node)} are left out: it is not in the hierarchy")
        elif target.channel == "hidden":
            report.warn(f"A MAN cannot hide {quoted(node)}", node.name)
        elif target.channel == "scale" and np.abs(curve.values - 1).max() > 1e-3:
            report.warn(f"The scale of {quoted(node)} is left out: a MAN has none", node.name)


def _apply_events(
    document: Document, old: Animation, new: Animation, start: float, report: Report
) -> None:
    events = []
    for marker in new.markers:
        if not marker.id:
            report.warn(f'The marker "{marker.text}" is left out: new events go in the MDS script')
            continue
        event, was = document.events[marker.id - 1], old.markers[marker.id - 1]
        if marker.time != was.time:
            event.frame = max(round((marker.time - start) * playable_rate(document.fps)), 0)
        if marker.text != was.text:
            event.tag = marker.text
        events.append(event)
    document.events = events
