"""A morph mesh script: its sources, and whether they have the same vertices."""

from ...context import Context, by_extension
from ...game import rules
from ...game.rules import FILE, Findings
from ...text import shown
from ..codecs import asc, mms
from .sources import Sources, part_of, statements

_ASC = by_extension(asc=asc.parse)


def check(document: mms.Document, context: Context) -> Findings:
    sources, reference = Sources(context), document.reference
    yield from statements(document, document.animations)
    if reference:
        yield from sources.present(FILE, reference)
    else:
        yield FILE.error("it has no morphRef, so there is no mesh to animate", "Add one")
    at_rest = _vertex_count(rules.neighbour(context, sources.path(reference), _ASC))
    for animation in document.animations:
        part = part_of(animation)
        yield from sources.cut(part, animation)
        count = _vertex_count(rules.neighbour(context, sources.path(animation.source), _ASC))
        if at_rest and count and count != at_rest:
            message = f"{shown(animation.source)} has {count:,} vertices"
            remedy = "Export both from the same mesh"
            yield part.error(f"{message}, but {shown(reference)} has {at_rest:,}", remedy)


def _vertex_count(source: asc.Document | None) -> int:
    """Of its first mesh; 0 if there is none."""
    for node in source.nodes if source else ():
        if mesh := node.shape:
            return len(mesh.vertices)
    return 0
