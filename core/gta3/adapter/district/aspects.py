"""What all placements of a model share in the game, though Blender has it once for each."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from ....scene.properties import Property
from ...properties import ATTRIBUTES as DECLARED
from ...properties import BOUNDS
from .placements import Placement, edits_of, signature


class Aspect(NamedTuple):
    noun: str
    is_edited: Callable[[Placement], bool]
    edits: Callable[[Placement], set[Hashable]]
    """Of a placement that is edited."""
    amount: Callable[[Placement], int]
    value: Callable[[Placement], Hashable]


def _changed(placement: Placement, declared: tuple[Property, ...]) -> set[Hashable]:
    old, new = placement.was.properties if placement.was else {}, placement.node.properties
    return {(each.key, each.of(new)) for each in declared if each.of(new) != each.of(old)}


def _collision_edits(placement: Placement) -> set[Hashable]:
    has_a_say = placement.shapes or placement.is_original
    shapes = edits_of(placement.shapes, placement.old.shapes) if has_a_say else set()
    return shapes | _changed(placement, BOUNDS)


ATTRIBUTES = Aspect(
    "attributes",
    lambda each: each.attributes_edited,
    lambda each: _changed(each, DECLARED),
    lambda _: 1,
    lambda each: each.attributes,
)
COLLISION = Aspect(
    "collision",
    lambda each: each.collision_edited,
    _collision_edits,
    lambda each: len(each.shapes),
    lambda each: (each.bounds, frozenset(map(signature, each.shapes))),
)
PARTS = Aspect(
    "visible model",
    lambda each: each.parts_edited,
    lambda each: edits_of(each.parts, each.old.parts),
    lambda each: len(each.parts),
    lambda each: frozenset(map(signature, each.parts)),
)
LIGHTS = Aspect(
    "lights",
    lambda each: each.lights_edited,
    lambda each: edits_of(each.lights, each.old.lights),
    lambda each: len(each.lights),
    lambda each: frozenset(map(signature, each.lights)),
)
