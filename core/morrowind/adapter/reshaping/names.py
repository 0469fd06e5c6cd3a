"""New names that would mislead the game, and what is written in their place."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import chain, count

from ....changes import Changes
from ....report import Report
from ....scene import Node
from ...bone_names import game_spelling
from ...keywords import SHADOWS

_MEANT_AS_SHADOW = re.compile(r"tri shadow( \d+)?")


def unused_name(name: str, taken: set[str]) -> str:
    """`taken` is in lower case, and gains the result."""
    candidates = chain([name], (f"{name} {number}" for number in count(2)))
    found = next(each for each in candidates if each.lower() not in taken)
    taken.add(found.lower())
    return found


def safe_names(
    changes: Changes, keyed: Collection[int], foreign: Collection[int], report: Report
) -> dict[int, str]:
    """By id. The game finds bones, and the `keyed` nodes of a KF, by their names."""

    def is_new(node: Node) -> bool:
        old = changes.before.nodes.get(node.id)
        return old is None or old.name != node.name or node.id in foreign

    def is_bound(node: Node) -> bool:
        return node.kind == "bone" or node.id in keyed

    # An animation file knows the user's own bones too, under negative ids.
    names = {
        id: spelled
        for id, node in changes.after.nodes.items()
        if node.kind == "bone" and (id < 0 or is_new(node))
        if (spelled := game_spelling(node.name)) != node.name
    }
    namesakes = defaultdict(list)
    for node in changes.after.nodes.values():
        namesakes[names.get(node.id, node.name).lower()].append(node)
    taken = set(namesakes)
    for nodes in namesakes.values():
        nodes.sort(key=lambda node: (is_new(node), not is_bound(node), node.label))
        clashes = any(map(is_bound, nodes))
        for node in filter(is_new, nodes):
            if _hides_by_accident(node, changes.was(node)):
                name, reason = f"_{node.name}", 'draws no shape whose name starts with "Shadow"'
            elif clashes and node is not nodes[0]:
                name = names.get(node.id, node.name)
                reason = "finds moving parts by name, in any letter case"
            else:
                continue
            names[node.id] = unused_name(name, taken)
            report.note(f'"{node.label}" is written as "{names[node.id]}": the game {reason}')
    return names


def _hides_by_accident(node: Node, was: Node | None) -> bool:
    name = node.name.lower()
    if node.kind != "mesh" or (was and was.name.lower().startswith(SHADOWS)):
        return False
    return name.startswith(SHADOWS) and not _MEANT_AS_SHADOW.fullmatch(name)


def renamed(changes: Changes, names: Mapping[int, str]) -> Changes:
    nodes = changes.after.nodes
    nodes = nodes | {id: replace(nodes[id], name=name) for id, name in names.items()}
    return Changes(changes.before, replace(changes.after, nodes=nodes))
