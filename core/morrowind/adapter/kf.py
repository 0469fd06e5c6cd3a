"""KF animations, which move the nodes of a model by name."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...changes import Changes
from ...context import Context
from ...errors import FormatError
from ...report import Report
from ...scene import Animation, Node, Scene
from ...scene.animation import TRANSFORM_CHANNELS
from ..bone_names import game_spelling
from ..codecs import nif
from ..installation import LAYOUT
from ..properties import CREATURE_FILES
from .animation.controllers import (
    CHANNELS,
    TrackReader,
    TrackWriter,
    data_of,
    moved_nodes,
    timeline_of,
)
from .animation.creature import (
    Track,
    animation_of,
    link,
    matched,
    name_of,
    sequence_of,
    still_track,
    tracks_of,
)
from .animation.text_keys import read_markers, write_markers
from .blocks.donors import foreign_ids
from .blocks.editor import Editor
from .reshaping.draft import Draft
from .reshaping.names import renamed, safe_names
from .reshaping.restructuring import Conformer
from .writing import is_edited, on_one_timeline, write_model

_NAMES_SHOWN = 5


def _matched(document: nif.Document, model: Scene) -> dict[Track, int]:
    """In the order of the file's blocks, which Blender's order of objects is not."""
    nodes = sorted(model.nodes.values(), key=lambda node: (node.id < 0, abs(node.id)))
    names = [(node.id, node.name) for node in nodes]
    bones = ((node.id, game_spelling(node.name)) for node in nodes if node.kind == "bone")
    return matched(document, dict.fromkeys([*names, *bones]))


def _is_played(document: nif.Document, track: Track) -> bool:
    controller = document.blocks[track.controller]
    return type(controller) in CHANNELS and data_of(document, controller) is not None


def fit(document: nif.Document, model: Scene) -> float:
    tracks = tracks_of(document)
    return len(_matched(document, model)) / len(tracks) if tracks else 1.0


def model_file(document: nif.Document, context: Context) -> Path | None:
    stem = context.path.stem
    names = [f"{stem}.nif", f"{stem[1:]}.nif"] if stem[:1] in "xX" else [f"{stem}.nif"]
    return LAYOUT.files(context).beside(*names)


def to_scene(document: nif.Document, context: Context) -> Scene:
    nodes = _matched(document, context.model or Scene())
    missing = [name_of(document, track) for track in tracks_of(document) if track not in nodes]
    names = ", ".join(f'"{name}"' for name in missing[:_NAMES_SHOWN])
    if missing and not nodes:
        raise FormatError(
            f"it is for another skeleton: the model has none of its nodes, such as {names}"
        )
    if missing:
        context.report.warn(
            f"{context.path.name}: the model lacks {len(missing):,} of its nodes, such as {names}. "
            "Their keys are kept, but not shown"
        )
    return read_tracks(document, context.model or Scene(), context.path.stem)


def read_tracks(document: nif.Document, model: Scene, name: str) -> Scene:
    reader = TrackReader(document)
    with np.errstate(all="ignore"):
        for track, node in _matched(document, model).items():
            if _is_played(document, track):
                reader.read(node, document.blocks[track.controller])
        markers = read_markers(document, [sequence_of(document)])
        return Scene(name, animations=reader.timeline(name, markers))


def apply(changes: Changes, document: nif.Document | None, context: Context) -> nif.Document:
    if CREATURE_FILES.of(context.options) and context.path.suffix.lower() == ".kf":
        context.report.warn("All Three Creature Files are made only when you export a NIF")
    with np.errstate(all="ignore"):
        changes = on_one_timeline(changes, context.report)
        before, after = timeline_of(changes.before), timeline_of(changes.after)
        names = safe_names(changes, moved_nodes(after), foreign_ids(context), context.report)
        changes = renamed(changes, names)
        if document is not None and sequence_of(document):
            _report_model_tracks(after, before, context)
            write_animation(changes, document, context)
            return document
        model = document or nif.Document()
        write_model(changes, model, context, moved_by_kf=())
    _report_model_tracks(after, None, context)
    return animation_of(model, context)


def _report_model_tracks(
    after: Animation | None, before: Animation | None, context: Context
) -> None:
    added = (after.tracks.keys() if after else set()) - (before.tracks.keys() if before else set())
    if any(target.channel not in TRANSFORM_CHANNELS for target in added):
        context.report.note(
            "Shape key and visibility keys are not in the KF: they belong to the NIF"
        )


def write_animation(changes: Changes, document: nif.Document, context: Context) -> None:
    """`changes` are on one timeline."""
    before, after = timeline_of(changes.before), timeline_of(changes.after)
    if not is_edited(changes):
        return
    editor = Editor(document, context)
    sequence: Any = sequence_of(document)
    # The model's export passes stretches and mirrors down in the same way.
    draft = Draft(changes, Report())
    Conformer(draft).even_out_scales()
    writer = TrackWriter(editor, before, after and replace(after, tracks=draft.tracks))
    tracks = _edited_tracks(editor, writer, changes)
    if not tracks and (tracks_of(document) or after is not before):
        nodes = changes.after.nodes.values()
        places = [
            (each.name, each.matrix if each.pose is None else each.pose)
            for each in nodes
            if each.parent
        ]
        tracks = still_track(document, [(name, at[:3, 3]) for name, at in places])
    names = {track.name for track in tracks_of(document)}
    others = [number for number in document.chain(sequence.extra_data) if number not in names]
    link(document, sequence, "extra_data", [*others, *(track.name for track in tracks)])
    link(document, sequence, "controller", [track.controller for track in tracks])
    markers = after.markers if after else []
    if markers != (before.markers if before else []):
        write_markers(editor, [sequence], markers)
        # The game takes the first extra data for the text keys.
        chain = list(document.chain(sequence.extra_data))
        chain.sort(key=lambda number: not document.get(number, nif.NiTextKeyExtraData))
        if not chain or not document.get(chain[0], nif.NiTextKeyExtraData):
            chain.insert(0, editor.add(nif.NiTextKeyExtraData()))
        link(document, sequence, "extra_data", chain)
    editor.finish()


def _is_renamed(node: Node, was: Node) -> bool:
    """The user's own bone keeps Blender's spelling until export."""
    return node.name != was.name and (was.id > 0 or node.name != game_spelling(was.name))


def _edited_tracks(editor: Editor, writer: TrackWriter, changes: Changes) -> list[Track]:
    document, nodes = editor.document, changes.after.nodes
    old_nodes = _matched(document, changes.before)
    tracks, written = [], set()
    for track in tracks_of(document):
        id = old_nodes.get(track, 0)
        controller = document.blocks[track.controller]
        if id and id not in nodes:
            continue
        if id and _is_renamed(nodes[id], changes.before.nodes[id]):
            name: Any = document.blocks[track.name]
            name.text = editor.text(nodes[id].name)
        if id and _is_played(document, track):
            old, new = writer.curves(type(controller), id, id)
            if old and not new:
                continue
            writer.write(controller, old, new, nodes[id].label)
            written.add((id, type(controller)))
        tracks.append(track)
    for node in nodes.values():
        _, new = writer.curves(nif.NiKeyframeController, 0, node.id)
        if new and (node.id, nif.NiKeyframeController) not in written:
            controller = writer.new_controller(nif.NiKeyframeController, nif.NO_LINK)
            name = nif.NiStringExtraData(text=editor.text(node.name))
            tracks.append(Track(editor.add(name), editor.add(controller)))
            writer.write(controller, {}, new, node.label)
    return tracks
