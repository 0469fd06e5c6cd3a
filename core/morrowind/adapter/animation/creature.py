"""A creature's three files: name.nif is xname.nif with the keys of xname.kf."""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ....context import Context
from ....errors import FormatError
from ...codecs import nif
from ...keywords import BOUNDING_BOX, PLAYS_BY_ITSELF
from ..blocks.editor import Editor
from ..blocks.tree import chained, read_tree
from .controllers import data_of, playing
from .text_keys import text_key_blocks


class Track(NamedTuple):
    """The numbers of a node's name and of its controller in a KF."""

    name: int
    controller: int


def sequence_of(document: nif.Document) -> nif.NiSequenceStreamHelper | None:
    roots = (document.get(root, nif.NiSequenceStreamHelper) for root in document.roots)
    return next(filter(None, roots), None)


def tracks_of(document: nif.Document) -> list[Track]:
    sequence = sequence_of(document)
    if sequence is None:
        raise FormatError("this is no KF animation: its root is not a NiSequenceStreamHelper")
    names, controllers = document.tracks(sequence)
    if len(names) != len(controllers):
        raise FormatError(f"it names {len(names):,} nodes for {len(controllers):,} controllers")
    return list(map(Track, names, controllers))


def matched(document: nif.Document, nodes: Iterable[tuple[int, str]]) -> dict[Track, int]:
    """The node of each track, by name in any letter case. Namesakes are matched in order."""
    by_name = defaultdict(list)
    for id, name in nodes:
        by_name[name.lower()].append(id)
    used: dict[tuple[str, type], int] = defaultdict(int)
    found = {}
    for track in tracks_of(document):
        name = name_of(document, track).lower()
        key = name, type(document.blocks[track.controller])
        if used[key] < len(by_name[name]):
            found[track] = by_name[name][used[key]]
        used[key] += 1
    return found


def name_of(document: nif.Document, track: Track) -> str:
    block: Any = document.blocks[track.name]
    return block.text


def _blocks(model: nif.Document) -> dict[int, Any]:
    return {place.number: place.block for place in read_tree(model).values()}


def _in_groups(model: nif.Document) -> dict[int, Any]:
    """The blocks whose keys belong in the KF: not those of a part that plays by itself."""
    tree, loops = read_tree(model), {0: False}
    for id, place in tree.items():
        is_player = place.parent and isinstance(place.block, nif.NiBSAnimationNode)
        loops[id] = place.block.flags & PLAYS_BY_ITSELF if is_player else loops[place.parent]
    return {place.number: place.block for id, place in tree.items() if not loops[id]}


def _text_keys(document: nif.Document, holders: Iterable[Any]) -> nif.NiTextKeyExtraData:
    keys = [key for *_, block in text_key_blocks(document, holders) for key in block.keys]
    return nif.NiTextKeyExtraData(keys=sorted(keys, key=lambda key: key.time))


def _copied(controller: Any, source: nif.Document, to: nif.Document, target: int) -> Any:
    result = copy.copy(controller)
    result.next, result.target = nif.NO_LINK, target
    result.data = to.add(data_of(source, controller))
    return result


def animation_of(model: nif.Document, context: Context) -> nif.Document:
    """The model's keyframe controllers and text keys as a KF."""
    sequence = nif.NiSequenceStreamHelper()
    result = nif.Document(blocks=[sequence], roots=[0])
    blocks = _blocks(model).values()
    text_keys = _text_keys(model, blocks)
    moving = _in_groups(model).values()
    keyed = [(b.name, c) for b in moving if (c := playing(model, b, nif.NiKeyframeController)[1])]
    if not keyed and not text_keys.keys:
        raise FormatError(
            "there is nothing for a KF: no node is animated, and there are no text keys"
        )
    if not text_keys.keys:
        context.report.warn(
            'The game plays nothing of a KF without text keys. Add "Idle: Start" and "Idle: Stop"'
        )
    extras = [text_keys, *(nif.NiStringExtraData(text=name) for name, _ in keyed)]
    link(result, sequence, "extra_data", [result.add(extra) for extra in extras])
    numbers = [result.add(nif.NiKeyframeController()) for _ in keyed]
    for number, (_, controller) in zip(numbers, keyed, strict=True):
        result.blocks[number] = _copied(controller, model, result, nif.NO_LINK)
    link(result, sequence, "controller", numbers)
    if not keyed:
        _add_tracks(
            result, still_track(result, [(b.name, b.translation) for b in list(blocks)[1:]])
        )
    return result


def still_track(animation: nif.Document, places: list[tuple[str, Any]]) -> list[Track]:
    """One that holds a node where it is, given the names and places of those below the root.

    The game drops a KF without tracks, and with it the text keys that morphs and hiding play by.
    """
    counts = Counter(name.lower() for name, _ in places)
    usable = [each for each in places if each[0] and each[0].lower() != BOUNDING_BOX]
    if not usable:
        return []
    name, place = min(usable, key=lambda each: counts[each[0].lower()])
    keys = np.array([(0, place)], nif.NiPosData.dtype(nif.KeyType.LINEAR))
    data = animation.add(nif.NiKeyframeData(translations=nif.NiPosData(keys=keys)))
    controller = animation.add(nif.NiKeyframeController(data=data))
    return [Track(animation.add(nif.NiStringExtraData(text=name)), controller)]


def add_followers(animation: nif.Document, followers: dict[str, str]) -> None:
    """Give each of these names the keys of the one that it maps to."""
    tracks = {name_of(animation, each).lower(): each for each in reversed(tracks_of(animation))}
    for name, leader in followers.items():
        if track := tracks.get(leader.lower()):
            controller = copy.copy(animation.blocks[track.controller])
            added = Track(
                animation.add(nif.NiStringExtraData(text=name)), animation.add(controller)
            )
            _add_tracks(animation, [added])


def _add_tracks(animation: nif.Document, tracks: list[Track]) -> None:
    sequence: Any = sequence_of(animation)
    for track in tracks:
        for field, number in zip(("extra_data", "controller"), track, strict=True):
            link(animation, sequence, field, [*animation.chain(getattr(sequence, field)), number])


def link(document: nif.Document, holder: Any, name: str, numbers: list[int]) -> None:
    """Chain the blocks in place, which is safe in a KF: it has one holder."""
    for number in numbers:
        setattr(holder, name, number)
        holder, name = document.blocks[number], "next"
    setattr(holder, name, nif.NO_LINK)


def _nodes_of(animation: nif.Document, blocks: dict[int, Any]) -> dict[Track, int]:
    return matched(animation, ((number, block.name) for number, block in blocks.items()))


def _keyed_twice(model: nif.Document, animation: nif.Document) -> list[int]:
    """The nodes that have keys both in the model and in the KF."""
    blocks = _blocks(model)
    moved = _nodes_of(animation, blocks).values()
    return [at for at in moved if chained(model, blocks[at].controller, nif.NiKeyframeController)]


def without_animation(
    model: nif.Document, context: Context, only: Iterable[int] | None = None
) -> nif.Document:
    """Without text keys, and without the keys of every node or of `only` these."""
    editor = Editor(copy.deepcopy(model), context)
    blocks = _blocks(editor.document)
    for number in _in_groups(editor.document) if only is None else only:
        editor.remove(blocks[number], "controller", nif.NiKeyframeController)
    for block in blocks.values():
        editor.remove(block, "extra_data", nif.NiTextKeyExtraData)
    editor.finish()
    return editor.document


def with_animation(model: nif.Document, animation: nif.Document, context: Context) -> nif.Document:
    """Nodes that the KF does not move keep their own keys, as the parts of a spell do."""
    editor = Editor(without_animation(model, context, _keyed_twice(model, animation)), context)
    document = editor.document
    blocks = _blocks(document)
    for track, number in _nodes_of(animation, blocks).items():
        controller = animation.blocks[track.controller]
        if isinstance(controller, nif.NiKeyframeController) and data_of(animation, controller):
            copied = _copied(controller, animation, document, number)
            editor.append(blocks[number], "controller", copied)
    text_keys = _text_keys(animation, [sequence_of(animation)])
    if blocks and text_keys.keys:
        editor.append(next(iter(blocks.values())), "extra_data", text_keys)
    editor.finish()
    return document
