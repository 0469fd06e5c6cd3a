"""Nodes and strings that the game uses only where it expects them."""

from ...game.rules import Findings
from ...text import shown
from ..codecs import nif
from ..keywords import BOUNDING_BOX, is_for_the_root, turns_collision_off
from .blocks import Blocks


def _strings(document: nif.Document, node: nif.NiObjectNET) -> list[str]:
    extras = (document.get(at, nif.NiStringExtraData) for at in document.chain(node.extra_data))
    return [extra.text for extra in extras if extra]


def places(blocks: Blocks) -> Findings:
    if not blocks.nodes:
        return
    (_, root), *others = blocks.nodes.items()
    strings = _strings(blocks.document, root)
    for number, node in others:
        for text in _strings(blocks.document, node) if node.extra_data != nif.NO_LINK else ():
            if is_for_the_root(text) and text not in strings:
                message = f"its string {shown(text)} counts only on the root"
                yield blocks.part(number).note(message, "Move it there if it is meant")
    if (box := blocks.first_named.get(BOUNDING_BOX)) is not None:
        volume = blocks.nodes[box].bounding_volume
        if not (volume and volume.box and min(volume.box.extents) > 0):
            message = "it has no box, so a creature has nothing to collide by"
            yield blocks.part(box).warning(message, "Give it a size along all three axes")
    yield from _collision(blocks, root, strings)


def _collision(blocks: Blocks, root: nif.NiAVObject, strings: list[str]) -> Findings:
    found = {n: each for n, each in blocks.nodes.items() if isinstance(each, nif.RootCollisionNode)}
    reached = found if "RCN" in strings else getattr(root, "children", ())
    used = next((number for number in reversed(reached) if number in found), None)
    for number, node in found.items():
        if number != used:
            message = "the game collides only with the last collision node directly under the root"
            yield blocks.part(number).warning(message, "Make one such node of them all")
        elif set(node.children) <= {nif.NO_LINK} and not any(map(turns_collision_off, strings)):
            message = "the collision node is empty, which turns collision off"
            yield blocks.part(number).warning(message, "Put a mesh under it, or use the string NCO")
