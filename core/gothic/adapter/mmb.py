"""An MMB as a mesh with a morph for each frame, and animations that blend from one to the next."""

from copy import copy, deepcopy
from math import isfinite

import numpy as np

from ...changes import Changes
from ...context import Context
from ...errors import FormatError
from ...report import Report
from ...scene import Animation, Floats, Ints, Mesh, Morph, Node, Scene, Target
from ...scene.arrays import rows_differ
from ...scene.limits import MAX_MORPHS
from ...text import code_page
from ..codecs import mmb
from ..codecs.mmb import Document
from ..compiled_properties import LAYER
from .compiled.axes import bounded, swapped
from .compiled.edits import check_same_parts, imported
from .compiled.materials import MaterialList
from .compiled.mesh import MeshEdit, apply_mesh, set_vertex_normals, shifted, to_mesh
from .frames import (
    add_played,
    check_size,
    frame_times,
    in_turn,
    is_retimed,
    playable_rate,
    unplayed_morphs,
)

_MESH = 1
_MILLISECONDS = 1000
_FOR_EVER = -1000.0
_LOOPS = 2
"""The flag L. The game's scripts give it to a single pose, and hold that for ever."""
_SAME_OFFSET = 1e-5


def to_scene(document: Document, context: Context) -> Scene:
    frames = sum(len(each.samples) for each in document.animations)
    if max(frames, len(document.animations)) > MAX_MORPHS:
        raise FormatError(f"more than {MAX_MORPHS:,} frames or animations, too many for shape keys")
    check_size(frames, len(document.rest_positions))
    scene = Scene(context.path.stem)
    mesh = to_mesh(document.mesh, MaterialList(scene))
    mesh.positions = swapped(document.rest_positions)
    scene.add(Node(_MESH, document.name or scene.name, "mesh", mesh=mesh))
    names: set[str] = set()
    for id, stored in enumerate(document.animations, 1):
        animation = scene.animations[id] = Animation(id, stored.name)
        animation.rate = playable_rate(float(np.float32(stored.speed * _MILLISECONDS).round(4)))
        animation.properties = {LAYER.key: stored.layer}
        _add_frames(mesh, animation, stored, names)
    return scene


def _offsets(stored: mmb.Animation, vertex_count: int) -> Floats:
    """[frames, vertices, 3], in the file's axes."""
    offsets = np.zeros((len(stored.samples), vertex_count, 3), np.float32)
    offsets[:, stored.vertices] = stored.samples
    return offsets


def _add_frames(mesh: Mesh, animation: Animation, stored: mmb.Animation, names: set[str]) -> None:
    count = len(stored.samples)
    for frame, offsets in enumerate(swapped(_offsets(stored, len(mesh.positions)))):
        name = stored.name if count == 1 else f"{stored.name} {frame:02}"
        while not name or name in names:
            name += f" ({animation.id})"
        names.add(name)
        mesh.morphs.append(Morph(name, offsets))
    own = [morph.name for morph in mesh.morphs[len(mesh.morphs) - count :]]
    animation.tracks = in_turn(_MESH, own, np.arange(count) / (animation.rate or 1))


def apply(changes: Changes, document: Document | None, context: Context) -> Document:
    document, report = imported(document, "MMB"), context.report
    check_same_parts(changes, report)
    edit = apply_mesh(document.mesh, changes, _MESH, report)
    _copy_vertices(document, edit.copied)
    document.rest_positions = shifted(document.rest_positions, edit)
    set_vertex_normals(document.mesh, edit.reshaded)
    if edit.node.name != changes.before.nodes[_MESH].name:
        document.name = code_page.upper(edit.node.name)
    edited = sorted(changes.after.animations.values(), key=lambda each: (each.id < 0, abs(each.id)))
    if len(edited) < len(changes.before.animations):
        report.note("The animations whose actions were deleted are left out")
    edited += unplayed_morphs(edit.node, changes)
    document.animations = [_applied(each, changes, document, edit, report) for each in edited]
    return document


def _copy_vertices(document: Document, copied: Ints) -> None:
    count = len(document.rest_positions)
    document.rest_positions = document.rest_positions[np.append(np.arange(count), copied)]
    for stored in document.animations if len(copied) else ():
        copies, columns = np.nonzero(copied[:, None] == stored.vertices)
        stored.vertices = np.append(stored.vertices, count + copies).astype(np.uint32)
        stored.samples = np.concatenate([stored.samples, stored.samples[:, columns]], axis=1)


def _applied(
    new: Animation, changes: Changes, document: Document, edit: MeshEdit, report: Report
) -> mmb.Animation:
    old = changes.was(new)
    stored = deepcopy(document.animations[old.id - 1]) if old and old.id > 0 else mmb.Animation()
    if old is None or new.name != old.name:
        stored.name = code_page.upper(new.name)
    stored.layer = LAYER.of(new.properties)
    if new.markers or any(target.channel != "morph" for target in new.tracks):
        report.warn(f'"{new.name}": an MMB holds the keys of shape keys alone')
    retimed = old is None or is_retimed(new, old)
    if retimed or edit.matrix is not None or edit.new.morphs is not edit.old.morphs:
        times, rate = frame_times(new, len(edit.moved))
        if retimed:
            _retime(stored, len(times), rate if old is None or new.rate != old.rate else None)
        _set_samples(stored, _blended(new, edit, times))
    return stored


def _blended(animation: Animation, edit: MeshEdit, times: Floats) -> Floats:
    offsets = np.zeros((len(times), len(edit.moved), 3))
    for morph in edit.new.morphs:
        if curve := animation.tracks.get(Target(_MESH, "morph", morph.name)):
            add_played(offsets, bounded(morph.offsets), curve, times)
    return swapped(offsets if edit.matrix is None else offsets @ edit.matrix[:3, :3].T)


def _retime(stored: mmb.Animation, frames: int, rate: float | None) -> None:
    speed = stored.speed if rate is None else rate / _MILLISECONDS
    count = len(stored.samples)
    if count > 1 and frames > 1 and stored.duration > 0 and speed > 0:
        # Whether the last frame is held for one frame more is the script's choice: keep it.
        if (frames, speed) != (count, stored.speed):
            stored.duration = (stored.duration * stored.speed + frames - count) / speed
    elif frames == 1 and count != 1:
        stored.duration, stored.flags = _FOR_EVER, stored.flags | _LOOPS
    elif frames > 1 and count <= 1:
        stored.duration = frames / playable_rate(speed * _MILLISECONDS) * _MILLISECONDS
        stored.flags &= ~_LOOPS
    stored.speed = speed


def script_values(animation: Animation, context: Context) -> dict[str, float | str]:
    """What the MMS said of an animation that came from an MMB. Nothing for any other."""
    source = context.source
    if not source or not isinstance(source.document, Document):
        return {}
    old = source.changes.was(animation)
    if old is None or old.id <= 0:
        return {}
    stored = copy(source.document.animations[old.id - 1])
    times, rate = frame_times(animation, 1)
    _retime(stored, len(times), rate if animation.rate != old.rate else None)
    if stored.flags & ~_LOOPS:
        context.report.warn(f'"{animation.name}" has flags other than L in the MMB. Set them again')
    milliseconds = {
        "blend_in": stored.blend_in and 1 / abs(stored.blend_in),
        "blend_out": stored.blend_out and 1 / abs(stored.blend_out),
        "hold_time": stored.duration,
    }
    seconds = {name: round(time / _MILLISECONDS, 4) for name, time in milliseconds.items()}
    known = {name: time for name, time in seconds.items() if isfinite(time)}
    return {**known, "flags": "L" if stored.flags & _LOOPS else ""}


def _set_samples(stored: mmb.Animation, offsets: Floats) -> None:
    frames, count, _ = offsets.shape
    if frames == len(stored.samples):
        old = _offsets(stored, count)
        differs = np.abs(offsets - bounded(old)) > _SAME_OFFSET
        offsets = np.where(differs, offsets.astype("<f4"), old)
    moving = np.flatnonzero(rows_differ(offsets.swapaxes(0, 1), np.zeros(1), _SAME_OFFSET))
    if len(np.setdiff1d(moving, stored.vertices)):
        stored.vertices = np.union1d(moving, stored.vertices).astype(np.uint32)
    stored.samples = offsets[:, stored.vertices].astype("<f4")
