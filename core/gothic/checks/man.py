"""A compiled animation, and whether it fits the hierarchy that its file name points to."""

from math import inf

from ...context import Context
from ...game import rules
from ...game.rules import FILE, Findings
from ...text import shown
from ..codecs import man
from .mdh import COMPILE_AGAIN, hierarchy_beside, same_hierarchy


def check(document: man.Document, context: Context) -> Findings:
    if len(document.samples) > 1 and not 0 < document.fps < inf:
        yield FILE.error(f"it plays at {document.fps:g} frames a second", "Set a rate above 0")
    yield from rules.finite(FILE, positions=(document.position_minimum, document.position_step))
    model, _, name = context.path.stem.partition("-")
    if not name or not context.path.stem.upper().endswith(f"-{document.name.upper()}"):
        wanted = shown(f"{model if name else 'MODEL'}-{document.name}.MAN")
        yield FILE.warning("the game finds an animation by its file's name", f"Name it {wanted}")
    if hierarchy := hierarchy_beside(context, model):
        yield from same_hierarchy(document.checksum, hierarchy, model)
        if len(document.nodes) and (last := document.nodes.max()) >= len(hierarchy.nodes):
            message = f"it moves node {last}, but the hierarchy has {len(hierarchy.nodes)}"
            yield FILE.error(message, COMPILE_AGAIN)
