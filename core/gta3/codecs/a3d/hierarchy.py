"""The tree that `Parent`, `Child` and `Sibling` spell with names, although names repeat."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from .... import text
from ....errors import FormatError
from .parts import NULL, ROOT, Component
from .values import ComponentValues

Parents = Sequence[int | None]
Linked = Sequence[Component] | Sequence[ComponentValues]


def resolve_parents(components: Linked) -> list[int | None]:
    """Each component's parent by index; None for ROOT and for a name that nothing has.

    Of several with the parent's name, it is the earlier one whose `Child` and `Sibling` chain leads
    here, else the nearest earlier one, else the first later one.
    """
    names = [component.name.lower() for component in components]
    holders = defaultdict(list)
    for index, name in enumerate(names):
        holders[name].append(index)
    nearest: dict[str, int] = {}
    awaiting: dict[tuple[str, str], list[int]] = defaultdict(list)
    parents: list[int | None] = []
    for index, name in enumerate(names):
        component = components[index]
        wanted, parent = component.parent.lower(), None
        if wanted != ROOT.lower() and wanted in holders:
            later = next((each for each in holders[wanted] if each != index), index)
            chained = awaiting[wanted, name]
            parent = chained.pop() if chained else nearest.get(wanted, later)
            awaiting[wanted, component.sibling.lower()].append(parent)
        parents.append(parent)
        nearest[name] = index
        awaiting[name, component.child.lower()].append(index)
    return parents


def _children(parents: Parents) -> dict[int | None, list[int]]:
    children = defaultdict(list)
    for index, parent in enumerate(parents):
        children[parent].append(index)
    return children


def depth_first(components: Linked, parents: Parents) -> list[int]:
    """The indices with each parent before its descendants. Refuses a cycle."""
    children = _children(parents)
    order, pending = [], children[None][::-1]
    while pending:
        order.append(pending.pop())
        pending += children[order[-1]][::-1]
    if len(order) == len(parents):
        return order
    seen = set(order)
    index = next(each for each in range(len(parents)) if each not in seen)
    while index not in seen:
        seen.add(index)
        index = parents[index] or 0
    row = components[index].block.row("Parent")
    raise FormatError(
        f"{text.shown(components[index].name)} is its own ancestor, in a cycle of parents. "
        f"Set one Parent to {ROOT}",
        offset=row.offset if row else None,
    )


def link(components: Sequence[Component], parents: Parents) -> None:
    """Spell the tree. A link that is right but for its letter case stays as it is."""
    names = [component.name for component in components]
    children = _children(parents)
    siblings = {a: names[b] for family in children.values() for a, b in pairwise(family)}
    for index, (component, parent) in enumerate(zip(components, parents, strict=True)):
        links = {
            "parent": ROOT if parent is None else names[parent],
            "sibling": siblings.get(index, NULL),
            "child": names[children[index][0]] if children[index] else NULL,
        }
        for key, name in links.items():
            if getattr(component, key).lower() != name.lower():
                setattr(component, key, name)
