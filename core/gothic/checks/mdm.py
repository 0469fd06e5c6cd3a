"""A model's compiled meshes, and whether they fit its hierarchy."""

from ...context import Context
from ...game import rules
from ...game.rules import Findings, Part
from ..codecs import mdh, mdm
from .mdh import COMPILE_AGAIN, hierarchy_beside, same_hierarchy
from .mrm import check_mesh


def check(document: mdm.Document, context: Context) -> Findings:
    return check_meshes(document, hierarchy_beside(context, context.path.stem), context)


def check_meshes(
    document: mdm.Document, hierarchy: mdh.Document | None, context: Context
) -> Findings:
    nodes = {node.name.upper() for node in hierarchy.nodes} if hierarchy else set()
    for name, attachment in zip(document.attached_to, document.attachments, strict=False):
        part = Part("mesh of", name)
        yield from check_mesh(part, attachment.mesh, context)
        if hierarchy and name.upper() not in nodes:
            yield part.error("the hierarchy has no node of this name", COMPILE_AGAIN)
    if hierarchy and document.skins:
        yield from same_hierarchy(document.checksum, hierarchy, context.path.stem)
    for number, skin in enumerate(document.skins, 1):
        part, weights = Part(f"skin {number}"), skin.weights
        yield from check_mesh(part, skin.mesh, context)
        yield from rules.finite(part, weighted_positions=weights["position"])
        count = len(skin.mesh.positions)
        yield from rules.skin_weights(part, weights["vertex"], weights["weight"], count)
        if hierarchy and len(weights) and (last := weights["node"].max()) >= len(hierarchy.nodes):
            message = f"it is weighted to node {last}, but the hierarchy has {len(hierarchy.nodes)}"
            yield part.error(message, COMPILE_AGAIN)
