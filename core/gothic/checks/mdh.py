"""A compiled hierarchy, and the way to it from the files that need it."""

from math import isfinite

from ...context import Context, by_extension
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...text import shown
from ..codecs import mdh, mdl
from ..folders import compiled_file

COMPILE_AGAIN = "Delete the compiled files and let the game compile them again"


def check(document: mdh.Document, context: Context) -> Findings:
    names = [node.name for node in document.nodes]
    if not names:
        yield FILE.error("the hierarchy has no nodes", COMPILE_AGAIN)
    elif document.checksum != mdh.checksum_of(names):
        yield FILE.warning("the hierarchy's checksum is not that of its nodes", COMPILE_AGAIN)
    for name in rules.repeated(name.upper() for name in names):
        yield Part("node", name).warning("several nodes have this name", "Rename all but one")
    for node in document.nodes:
        if not isfinite(sum(map(sum, node.matrix))):
            yield rules.not_a_number(Part("node", node.name), "rest pose")


def hierarchy_beside(context: Context, model: str) -> mdh.Document | None:
    found = rules.neighbour(
        context,
        compiled_file(context, f"{model}.MDH", f"{model}.MDL"),
        by_extension(mdh=mdh.parse, mdl=mdl.parse),
    )
    return found.hierarchy if isinstance(found, mdl.Document) else found


def same_hierarchy(checksum: int, hierarchy: mdh.Document, model: str) -> Findings:
    if checksum != hierarchy.checksum:
        message = f"its checksum, {checksum}, is not that of the hierarchy {shown(model)}"
        yield FILE.error(f"{message}, {hierarchy.checksum}", COMPILE_AGAIN)
