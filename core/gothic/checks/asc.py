"""A source model or animation: what the game's compiler needs of it."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...context import Context
from ...errors import FormatError
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...scene.transforms import inverse
from ...text import listed, shown
from ..adapter.asc.model import hierarchy, own_nodes
from ..adapter.asc.poses import Motion
from ..adapter.asc.prefixes import MESH_PREFIX
from ..adapter.asc.samples import Clock
from ..codecs import asc
from .materials import material

MAX_VERTICES = 0x10000
"""A compiled mesh numbers them with 16 bits."""

_FRAMES_TRIED = 100
_STILL = np.array([0.01, 0.01, 0.01, 0.1])
"""What rounding leaves of a matrix that stands still, column by column."""


def check(document: asc.Document, context: Context) -> Findings:
    timing, nodes = document.timing, document.nodes
    if timing.last_frame < timing.first_frame:
        message = f"its last frame, {timing.last_frame}, is before its first, {timing.first_frame}"
        yield rules.at_line("*SCENE", "", timing.entry.line).error(message, "Swap them")
    textured = []
    for whole in document.materials:
        leaves = list(_leaves([whole]))
        textured.append(any(each.bitmap for each in leaves))
        for each in leaves:
            part = rules.at_line("material", each.name, each.entry.line)
            yield from material(part, context, each.bitmap)
    parts = [rules.at_line("node", node.name, node.entry.line) for node in nodes]
    names = {part.name.upper() for part in parts}
    skinned = {skin.mesh_name.upper() for skin in document.skins}
    for name in rules.repeated(part.name.upper() for part in parts):
        message = "several nodes have this name, and the game tells nodes apart by name"
        yield Part("node", name).warning(message, "Rename all but one")
    meshes = set()
    for part, node in zip(parts, nodes, strict=True):
        if (parent := node.parent) and parent.upper() not in names:
            yield part.warning(f"its parent {shown(parent)} is not in the file", "Export that too")
        yield from _animation(part, node)
        if mesh := node.mesh:
            meshes.add(part.name.upper())
            index = node.material_index
            yield from _mesh(part, mesh, index is not None and any(textured[index : index + 1]))
            if mesh.skinned and part.name.upper() not in skinned:
                yield part.error("it is a soft skin without weights", "Weight it and export again")
    for skin in document.skins:
        yield from _skin(skin, names, meshes)
    yield from _moving_meshes(document)


def _moving_meshes(document: asc.Document) -> Findings:
    """Exporters sample every node, so only motion against its parent counts."""
    keyed = {
        id: node
        for id, node in own_nodes(document).items()
        if node.animated
        and node.name.upper().startswith(MESH_PREFIX)
        and not document.skin_of(node)
    }
    if not keyed:
        return
    try:
        clock = Clock.of(document)
        frames = clock.frames[:: len(clock.frames) // _FRAMES_TRIED + 1]
        poses = Motion(document, clock, frames).poses()
    except FormatError as error:
        yield FILE.error(error.cause, "Export it again")
        return
    nodes = hierarchy(document)
    for id, node in keyed.items():
        with np.errstate(all="ignore"):
            local = inverse(poses[nodes[id].parent]) @ poses[id]
        if (np.abs(local - local[:1]) > _STILL).any():
            part = rules.at_line("node", node.name, node.entry.line)
            remedy = "Parent it to a BIP01 bone, and animate that"
            yield part.warning(
                "it has keys of its own, which the game ignores on a ZM_ node", remedy
            )


def _leaves(materials: Iterable[asc.Material]) -> Iterator[asc.Material]:
    for each in materials:
        yield from _leaves(parts) if (parts := each.materials) else (each,)


def _mesh(part: Part, mesh: asc.Mesh, is_textured: bool) -> Findings:
    vertices, uvs = mesh.vertices, mesh.uvs
    if len(vertices) > MAX_VERTICES:
        message = f"it has {len(vertices):,} vertices, and a compiled mesh holds {MAX_VERTICES:,}"
        yield part.error(message, "Split it")
    yield from rules.finite(part, positions=vertices)
    if not np.isfinite(uvs).all():
        yield part.warning("a UV is infinite or not a number", "Unwrap the mesh again")
    if len(vertices) and not len(uvs):
        if is_textured:
            yield part.warning("it has a texture but no UVs", "Unwrap it")
        elif len(mesh.uv_faces):
            yield part.note("it has UV faces but no UVs", "Unwrap it if it is to be drawn")
    if mesh.extra_channels:
        yield part.note("the game ignores all UV sets but the first", "Remove the others")


def _animation(part: Part, node: asc.Node) -> Findings:
    if node.animated:
        for what, track in zip(("position", "rotation", "scale"), node.tracks, strict=True):
            if track:
                yield from rules.finite(part, **{f"{what} samples": track.values})
                yield from rules.times_in_order(part, track.ticks, f"{what} sample")
        if node.other_controllers:
            message = "it is animated with 3ds Max's keys, and the game reads only samples"
            yield part.warning(message, "Export it with sampled animation")
    frames = [frame.vertices for frame in node.mesh_frames]
    if len(counts := {len(frame) for frame in frames}) > 1:
        message = f"its frames have from {min(counts):,} to {max(counts):,} vertices"
        yield part.error(message, "Keep the same vertices in every frame")
    elif frames:
        yield from rules.finite(part, frames=frames)


def _skin(skin: asc.Skin, nodes: set[str], meshes: set[str]) -> Findings:
    part = rules.at_line("skin of", skin.mesh_name, skin.line)
    if skin.mesh_name.upper() not in meshes:
        yield part.warning("the file has no mesh of this name", "Correct the name")
        return
    if unknown := [bone for bone in skin.bones if bone.upper() not in nodes]:
        message = f"it is weighted to bones that are not in the file: {listed(unknown)}"
        yield part.error(message, "Export the skeleton with it")
    if strays := [bone for bone in skin.bones if not bone.upper().startswith(asc.BONE_PREFIX)]:
        message = f"it is weighted to nodes that are not named like bones: {listed(strays)}"
        yield part.warning(message, 'Start their names with "Bip01"')
    yield from rules.skin_weights(part, skin.vertex_indices, skin.weights, skin.vertex_count)
