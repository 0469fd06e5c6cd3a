"""Writing a node's list of children, whose order means something to switches and heads."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ....scene import Marker, Node
from ...codecs import nif
from ...properties import ACTIVE_CHILD, CHILD_ORDER, LOD_RANGE
from ..animation.controllers import timeline_of
from ..animation.morphs import is_head
from ..blocks.editor import Editor
from .hierarchy import Hierarchy

_FARTHEST = 3e38


def link_children(model: Hierarchy) -> None:
    for id in reversed(model.depth_first(step=1)):
        if id in model.touched:
            _write_children(model, id)
            _share_again(model, id)
    _write_children(model, 0)
    _drop_removed_effects(model)


def _write_children(model: Hierarchy, id: int) -> None:
    block = model.block(id) if id else None
    if id and not isinstance(block, nif.NiNode):
        return
    was = model.was(model.nodes[id]) if id else None
    slots: dict[int, int] = {}
    for child in model.children[id]:
        place = _old_place(model, child)
        if place and place.parent == (was.id if was else 0) and (was or not id):
            slots.setdefault(place.slot, model.numbers[child])
    by_number = {model.numbers[child]: model.nodes[child] for child in model.children[id]}
    old = block.children if block else model.editor.document.roots
    if isinstance(block, nif.NiSwitchNode):
        links, indices = _switch_links(model, old, slots, by_number)
    else:
        links, indices = _ordered_links(model.editor.document, old, slots, list(by_number))
    unchanged = links == old
    old[:] = links
    if isinstance(block, nif.NiSwitchNode) and not (unchanged and _switches_alike(model, id)):
        entries = list(zip(indices, map(by_number.get, links), strict=True))
        _write_switch(model.editor, block, model.nodes[id], was.properties if was else {}, entries)


def _share_again(model: Hierarchy, id: int) -> None:
    """A node under two parents stays one block while it is the same in both places."""
    first = model.tree.ids[model.tree[id].number] if id in model.tree else id
    if first != id and first in model.numbers and model.block(id) == model.block(first):
        model.numbers[id] = model.numbers[first]


def _old_place(model: Hierarchy, id: int) -> Any:
    """Its place in the file, or that of the shape which it was made to hold."""
    node = model.nodes[id]
    held = (model.tree.get(child) for child in model.children[id] if not node.origin)
    stood_here = (each for each in held if each and each.parent == node.parent)
    return model.tree.get(node.origin or id) or next(stood_here, None)


def _switches_alike(model: Hierarchy, id: int) -> bool:
    before = model.changes.before.nodes
    return (
        id in before
        and model.nodes[id].properties == before[id].properties
        and all(
            child in before
            and LOD_RANGE.of(model.nodes[child].properties)
            == LOD_RANGE.of(before[child].properties)
            for child in model.children[id]
        )
    )


def _drop_removed_effects(model: Hierarchy) -> None:
    """A light is linked from the nodes that it lights as well as from its parent."""
    gone = {place.number for place in model.tree.values()} - set(model.numbers.values())
    for id in model.order if gone else ():
        if isinstance(block := model.block(id), nif.NiNode):
            block.effects = [link for link in block.effects if link not in gone]


def put_morphs_first(model: Hierarchy, markers: Sequence[Marker]) -> None:
    """The game makes a head's first shape talk and blink, and loops the morphs of any other."""
    if not is_head(markers):
        return
    morphed = [id for id in model.order if (mesh := model.nodes[id].mesh) and mesh.morphs]
    before, old = model.changes.before.nodes, timeline_of(model.changes.before)
    was_head = old is not None and is_head(old.markers)
    if was_head and any((was := before.get(id)) and was.mesh and was.mesh.morphs for id in morphed):
        return
    id = morphed[0] if morphed else 0
    while parent := model.parents.get(id, 0):
        if not isinstance(block := model.block(parent), nif.NiSwitchNode):
            block.children.sort(key=model.numbers[id].__ne__)
        id = parent


def _ordered_links(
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


def _switch_links(
    model: Hierarchy, links: Sequence[int], slots: dict[int, int], children: Mapping[int, Node]
) -> tuple[list[int], list[int | None]]:
    """A newcomer takes the place of a child that has gone, unless the user has given it one."""
    document = model.editor.document

    def chosen(number: int) -> int | None:
        if (node := children.get(number)) is None:
            return None
        order, place = CHILD_ORDER.of(node.properties), _old_place(model, node.id)
        return order if order >= 0 and not (place and place.slot == order) else None

    vacant = {
        slot: gone.name
        for slot, link in enumerate(links)
        if slot not in slots and (gone := document.get(link, nif.NiAVObject))
    }
    waiting = [number for number in children if number not in slots.values()]
    waiting.sort(
        key=lambda number: (chosen(number) is None, children[number].name not in vacant.values())
    )
    for number in waiting:
        if (slot := chosen(number)) is None:
            slot = min(vacant, key=lambda at: vacant[at] != children[number].name, default=None)
        if slot in vacant:
            slots[slot] = number
            del vacant[slot]

    def position(entry: tuple[int, int | None]) -> float:
        """A child passes the one whose number it is given."""
        order, old = chosen(entry[0]), np.inf if entry[1] is None else entry[1]
        return old if order is None else order + (0.5 if order > old else -0.5)

    entries = zip(*_ordered_links(document, links, slots, list(children)), strict=True)
    ordered = sorted(entries, key=position)
    return [number for number, _ in ordered], [index for _, index in ordered]


def _write_switch(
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
        if known and (child is None or not (child.id > 0 or any(level))):
            level = block.lod_levels[index]
        elif child and not known and not any(level):
            level = (0, _FARTHEST)
            editor.report.warn(
                f'"{child.label}" has no LOD Range, so it shows at every distance', child.name
            )
        levels.append(level)
    block.lod_levels = np.array(levels, np.float32).reshape(-1, 2)
