"""Writing a node's list of children, whose order means something to switches and heads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...scene import Node
from ..codecs import nif
from ..properties import ACTIVE_CHILD, LOD_RANGE
from .editor import Editor

_FARTHEST = 3e38


def ordered_links(
    document: nif.Document, links: Sequence[int], slots: Mapping[int, int], numbers: Sequence[int]
) -> tuple[list[int], list[int | None]]:
    """The new links, and for each the index that it had.

    `slots` has the child that now stands at each old index. Empty and foreign links stay.
    """
    kept = {
        slot: slots.get(slot, link)
        for slot, link in enumerate(links)
        if slot in slots or not document.get(link, nif.NiAVObject)
    }
    placed = set(slots.values())
    added = [number for number in numbers if number not in placed]
    return [*kept.values(), *added], [*kept, *[None] * len(added)]


def write_switch(
    editor: Editor,
    block: nif.NiSwitchNode,
    node: Node,
    old: Mapping[str, Any],
    entries: Sequence[tuple[int | None, Node | None]],
) -> None:
    """`entries` has the old index and the node of each of its links."""
    indices = [index for index, _ in entries]
    active = ACTIVE_CHILD.of(node.properties)
    if active != ACTIVE_CHILD.of(old):
        block.active_index = min(max(active, 0), max(len(entries) - 1, 0))
    elif indices != list(range(len(indices))) or block.active_index >= len(indices):
        shown = block.active_index
        block.active_index = indices.index(shown) if shown in indices else 0
    if not isinstance(block, nif.NiLODNode):
        return
    levels = []
    for index, child in entries:
        known = index is not None and index < len(block.lod_levels)
        level = LOD_RANGE.of(child.properties) if child else (0, 0)
        if child is None and known:
            level = block.lod_levels[index]
        elif child and not known and not any(level):
            level = (0, _FARTHEST)
            editor.report.warn(
                f'"{child.label}" has no LOD Range, so it shows at every distance', child.name
            )
        levels.append(level)
    block.lod_levels = np.array(levels, np.float32).reshape(-1, 2)
