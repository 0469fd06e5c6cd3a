"""A NIF or KF: one pass over its blocks, then the rules for the file as a whole."""

from collections.abc import Callable
from functools import cache
from typing import Any

from ...context import Context
from ...game.rules import Findings
from ..codecs import nif
from . import animation, heads, nodes, shapes, structure
from .blocks import Blocks

Rule = Callable[[Blocks, int, Any], Findings]

_RULES: tuple[tuple[type, Rule], ...] = (
    (nif.NiAVObject, structure.transform),
    (nif.NiSwitchNode, structure.switch),
    (nif.NiTexturingProperty, structure.texture_links),
    (nif.NiTriBasedGeom, shapes.shape),
    (nif.NiTriBasedGeomData, shapes.geometry),
    (nif.NiMaterialProperty, shapes.material),
    (nif.NiSourceTexture, shapes.texture),
    (nif.NiTimeController, animation.controller),
    (nif.NiKeyframeData, animation.keyframes),
    (nif.NiUVData, animation.uv_keys),
    (nif.Keys, animation.curve),
    (nif.NiVisData, animation.curve),
    (nif.NiMorphData, animation.morphs),
    (nif.NiTextKeyExtraData, animation.text_keys),
    (nif.NiTextKeyExtraData, heads.head),
)


@cache
def _rules_for(cls: type) -> list[Rule]:
    return [rule for parent, rule in _RULES if issubclass(cls, parent)]


def check(document: nif.Document, context: Context) -> Findings:
    blocks = Blocks(document, context)
    yield from structure.roots(blocks)
    yield from structure.link_classes(blocks)
    for number, block in enumerate(document.blocks):
        cls: type = type(block)
        for rule in _rules_for(cls):
            yield from rule(blocks, number, block)
    yield from nodes.places(blocks)
    yield from animation.creature(blocks)
