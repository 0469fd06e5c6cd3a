"""Controllers, keys, text keys, and the three files of a creature."""

import re
from collections import Counter
from math import isfinite

import numpy as np

from ...context import by_extension
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...scene import Floats
from ...text import shown
from ..codecs import nif
from ..installation import LAYOUT
from .blocks import Blocks, nodes_in_order

_GROUP_KEY = re.compile(r"(.*[^ ]): (start$|stop)")
_NEAR_MISS = re.compile(r"[^:]++:\s*+(start|stop)\W*+")
_SHOWN = (nif.NiKeyframeController, nif.NiVisController, nif.NiGeomMorpherController)
_NO_RANGE = 1e30
"""A controller without keys starts at the largest float and stops at the smallest."""


def controller(blocks: Blocks, number: int, block: nif.NiTimeController) -> Findings:
    start, stop = block.start_time, block.stop_time
    if not isfinite(start + stop + block.frequency + block.phase):
        yield rules.not_a_number(blocks.part(number), "timing")
    elif stop < start < _NO_RANGE:
        message = f"it starts at {start:g} s and stops at {stop:g} s"
        yield blocks.part(number).warning(message, "Put the stop after the start")
    # In a KF the game plays a controller whatever its flags say.
    if not block.flags & nif.ACTIVE_BIT and isinstance(block, _SHOWN) and not blocks.is_kf:
        message = "it is not active, so the game does not play the keys that Blender shows"
        yield blocks.part(number).warning(message, "Add 8 to its flags in a NIF editor")


def curve(
    blocks: Blocks, number: int, curve: nif.Keys | nif.NiVisData, what: str = "key"
) -> Findings:
    keys = curve.keys
    if not len(keys):
        return
    times: Floats = keys["time"]
    is_visibility = isinstance(curve, nif.NiVisData)
    if not np.isfinite(times if is_visibility else np.frombuffer(keys.tobytes(), "<f4")).all():
        yield rules.not_a_number(blocks.part(number), f"{what}s")
    if (times[1:] < times[:-1]).any():  # Naming a part walks the whole file.
        yield from rules.times_in_order(blocks.part(number), times, what)


def keyframes(blocks: Blocks, number: int, data: nif.NiKeyframeData) -> Findings:
    yield from curve(blocks, number, data.rotations, "rotation key")
    for angles in data.rotations.euler:
        yield from curve(blocks, number, angles, "rotation key")
    yield from curve(blocks, number, data.translations, "location key")
    yield from curve(blocks, number, data.scales, "scale key")


def uv_keys(blocks: Blocks, number: int, data: nif.NiUVData) -> Findings:
    for each in (data.u_offset, data.v_offset, data.u_tiling, data.v_tiling):
        yield from curve(blocks, number, each, "UV key")


def morphs(blocks: Blocks, number: int, data: nif.NiMorphData) -> Findings:
    if not data.relative:
        message = "its morphs are not relative, so the model vanishes in the Construction Set"
        yield blocks.part(number).warning(message, "Store them as offsets from the first")
    if data.morphs and data.morphs[0].keys["value"].any():
        message = "the first morph has weights, but it is the Basis and always applies"
        yield blocks.part(number).note(message, "Animate the other morphs instead")
    for index, morph in enumerate(data.morphs):
        yield from curve(blocks, number, morph, f"morph {index} key")
        if not np.isfinite(morph.vertices).all():
            yield rules.not_a_number(blocks.part(number), f"morph {index}")


def group_times(block: nif.NiTextKeyExtraData) -> dict[str, dict[str, float]]:
    """By animation group, the times of its "start" and "stop", all in lower case.

    Of two the later counts, and anything may follow "stop".
    """
    groups: dict[str, dict[str, float]] = {}
    for time, line in _lines(block):
        if found := _GROUP_KEY.match(line.lower()):
            groups.setdefault(found[1], {})[found[2]] = time
    return groups


def _lines(block: nif.NiTextKeyExtraData) -> list[tuple[float, str]]:
    keys = sorted(block.keys, key=lambda key: key.time)
    return [(key.time, line.strip()) for key in keys for line in re.split("[\r\n]", key.text)]


def text_keys(blocks: Blocks, number: int, block: nif.NiTextKeyExtraData) -> Findings:
    if not isfinite(sum(key.time for key in block.keys)):
        yield rules.not_a_number(blocks.part(number), "text keys")
    for _, line in _lines(block):
        if _NEAR_MISS.fullmatch(line.lower()) and not _GROUP_KEY.match(line.lower()):
            message = f"the game does not know the text key {shown(line)}"
            yield blocks.part(number).warning(message, 'Spell it exactly like "Idle: Start"')
    for group, times in group_times(block).items():
        name = shown(group.title())
        if len(times) == 1:
            has, lacks = ("Start", "Stop") if "start" in times else ("Stop", "Start")
            message = f"the group {name} has a {has} key and no {lacks} key, so it cannot play"
            yield blocks.part(number).warning(message, "Add that text key")
        elif times["stop"] < times["start"]:
            message = f"the group {name} stops at {times['stop']:g} s, before it starts"
            yield blocks.part(number).warning(message, "Swap its text keys")


def creature(blocks: Blocks) -> Findings:
    document, context = blocks.document, blocks.context
    stem = context.path.stem
    if blocks.is_kf:
        for number in document.roots[:1]:
            if root := document.get(number, nif.NiSequenceStreamHelper):
                yield from _sequence(blocks, root)
    elif stem[:1] in ("x", "X") and LAYOUT.files(context).beside(f"{stem[1:]}.nif"):
        if not LAYOUT.files(context).beside(f"{stem}.kf"):
            message = f"its animation {shown(stem + '.kf')} is not beside it"
            yield FILE.warning(message, "Export all three files of the creature")
        elif any(isinstance(block, nif.NiKeyframeController) for block in document.blocks):
            message = "it has node animation of its own, which the groups of its KF do not control"
            yield FILE.note(message, "Move the keys to the KF, unless they should play anyway")


def _sequence(blocks: Blocks, root: nif.NiSequenceStreamHelper) -> Findings:
    document, context = blocks.document, blocks.context
    names, controllers = document.tracks(root)
    if not document.get(root.extra_data, nif.NiTextKeyExtraData):
        message = "its extra data does not start with text keys, so no animation group plays"
        yield FILE.error(message, 'Add markers such as "Idle: Start" and "Idle: Stop"')
    if len(names) != len(controllers):
        message = f"it names {len(names):,} nodes for {len(controllers):,} controllers"
        yield FILE.error(message, "Export the animation again")
    elif not controllers:
        message = "it moves no node, so the game drops it with all its groups"
        yield FILE.error(message, "Key a node, or export all three creature files")
    model_name = f"{context.path.stem}.nif"
    model = rules.neighbour(
        context, LAYOUT.files(context).beside(model_name), by_extension(nif=nif.parse)
    )
    if model is None:
        message = f"its model {shown(model_name)} is not beside it, or cannot be read"
        yield FILE.warning(message, "Put both in one folder")
        return
    nodes = Counter(node.name.lower() for node in nodes_in_order(model).values())
    for name in names.values():
        if name.lower() not in nodes:
            message = f"{shown(model_name)} has no node of this name"
            yield Part("track", name).warning(message, "Rename the track or the node")
        elif nodes[name.lower()] > 1:
            message = (
                f"{shown(model_name)} has several nodes of this name, and only the first moves"
            )
            yield Part("track", name).warning(message, "Rename the others")
