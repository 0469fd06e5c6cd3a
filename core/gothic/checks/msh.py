"""A compiled mesh of polygons, alone or inside a world."""

from ...context import Context
from ...game import rules
from ...game.rules import Findings, Part
from ..codecs import msh
from .materials import material


def check(document: msh.Document, context: Context) -> Findings:
    yield from rules.finite(Part("mesh"), positions=document.positions)
    for own in document.materials:
        yield from material(Part("material", own.name), context, own.texture, own.detail_texture)
