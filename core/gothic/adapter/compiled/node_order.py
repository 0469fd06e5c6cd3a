"""The nodes that the compiler makes of a source, in its order. A MAN knows them only by number."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....errors import FormatError
from ....text import code_page
from ...codecs.mdh import NO_PARENT, checksum_of

Prefixes = tuple[str, ...]

_BONES = ("BIP", "ZS_")
_ALL = (*_BONES, "ZM_")
_OWN_MESH = ("ZM_FRILL",)
"""GothicSourcer's name for a mesh that stands where its parent does, and so becomes part of it."""
_WAYS = ((_BONES, _BONES, ()), (_BONES, _ALL, ()), (_BONES, _ALL, _OWN_MESH), (_ALL, _ALL, ()))
"""The names that count without a parent and with one, and those that do not.

A skin's mesh mostly has no parent.
"""


class NodeOrder(NamedTuple):
    names: list[str]
    parents: list[int]
    """Indices into `names`."""

    def has_checksum(self, checksum: int) -> bool:
        try:
            return checksum_of(self.names) == checksum
        except FormatError:
            return False  # A name has letters that no compiled file can.


def _chain(parent: str, *names: str) -> dict[str, str]:
    return dict(zip(names, (parent, *names), strict=False))


def _arm(side: str) -> dict[str, str]:
    parts = ("CLAVICLE", "UPPERARM", "FOREARM", "HAND", "FINGER0")
    return _chain("BIP01 NECK", *(f"BIP01 {side} {part}" for part in parts))


def _leg(side: str) -> dict[str, str]:
    parts = ("THIGH", "CALF", "FOOT", "TOE0")
    return _chain("BIP01 PELVIS", *(f"BIP01 {side} {part}" for part in parts))


def _humans() -> NodeOrder:
    trunk = ("PELVIS", "SPINE", "SPINE1", "SPINE2", "NECK", "HEAD")
    parents = {
        **_chain("", "BIP01", *(f"BIP01 {part}" for part in trunk), "ZS_HELMET"),
        **_arm("L"),
        "ZS_LEFTHAND": "BIP01 L HAND",
        "ZS_LEFTARM": "BIP01 L FOREARM",
        **_arm("R"),
        "ZS_RIGHTHAND": "BIP01 R HAND",
        **dict.fromkeys(("ZS_CROSSBOW", "ZS_LONGSWORD", "ZS_SHIELD", "ZS_BOW"), "BIP01 SPINE2"),
        "ZS_SWORD": "BIP01 SPINE",
        **_leg("L"),
        **_leg("R"),
    }
    names = list(parents)
    return NodeOrder(names, [names.index(each) if each else NO_PARENT for each in parents.values()])


HUMANS = _humans()
"""The skeleton of every human in both games. An armour's source holds only a part of it."""


def compiled_orders(
    nodes: Iterable[tuple[int, int, str]], top: int
) -> Iterator[tuple[NodeOrder, list[int]]]:
    """What a source's nodes, as key, parent's key and name, may compile to, and each one's key.

    A mesh is a node of the hierarchy unless it is a skin, so the caller's checksum has to decide.
    """
    children = defaultdict(list)
    for key, parent, name in nodes:
        children[parent].append((key, code_page.upper(name)))
    return (_walk(children, top, way) for way in _WAYS)


def _walk(
    children: dict[int, list[tuple[int, str]]], top: int, way: tuple[Prefixes, ...]
) -> tuple[NodeOrder, list[int]]:
    roots, others, merged = way
    order, keys = NodeOrder([], []), list[int]()
    waiting = [(*child, NO_PARENT) for child in reversed(children[top])]
    while waiting:
        key, name, parent = waiting.pop()
        kinds = roots if parent == NO_PARENT else others
        joins = parent != NO_PARENT and (name == order.names[parent] or name.startswith(merged))
        if name.startswith(kinds) and not name.endswith("FOOTSTEPS") and not joins:
            order.names.append(name)
            order.parents.append(parent)
            parent = len(keys)
            keys.append(key)
        waiting += [(*child, parent) for child in reversed(children[key])]
    return order, keys
