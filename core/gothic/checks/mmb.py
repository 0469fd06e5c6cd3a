"""A compiled morph mesh and its animations."""

from math import inf

from ...context import Context
from ...game import rules
from ...game.rules import Findings, Part
from ..codecs import mmb
from .mrm import check_mesh


def check(document: mmb.Document, context: Context) -> Findings:
    mesh = Part("mesh", document.name)
    yield from check_mesh(mesh, document.mesh, context)
    yield from rules.finite(mesh, rest_positions=document.rest_positions)
    for name in rules.repeated(animation.name.upper() for animation in document.animations):
        yield Part("animation", name).warning("several have this name", "Rename all but one")
    for animation in document.animations:
        part = Part("animation", animation.name)
        yield from rules.finite(part, frames=animation.samples)
        if len(animation.samples) > 1 and not 0 < animation.speed < inf:
            yield part.error(f"its speed is {animation.speed:g}", "Set a speed above 0")
