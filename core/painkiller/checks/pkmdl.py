"""A model's skeleton, runs, weights and textures."""

import numpy as np

from ...context import Context
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ..codecs import pkmdl
from .runs import check_runs, check_textures

USUAL_TRIANGLES = 3000
HEAVY_TRIANGLES = 10 * USUAL_TRIANGLES


def check(document: pkmdl.Document, context: Context) -> Findings:
    if not any(model.meshes for model in document.models):
        yield FILE.warning("the model has no mesh, so nothing is drawn", "Add one")
    for model in document.models:
        yield from _skeleton(model.bones)
        for mesh in model.meshes:
            part = Part("mesh", mesh.name)
            yield from _vertices(part, mesh)
            runs = ((run.texture, run) for run in mesh.runs)
            yield from check_runs(part, runs, mesh.indices, mesh.strip)
            yield from _influences(part, mesh, bool(model.bones))
            names = [*(run.texture for run in mesh.runs), mesh.normal_map]
            yield from check_textures(part, names, context)
        triangles = sum(len(mesh.indices) // 3 + len(mesh.strip) for mesh in model.meshes)
        if triangles > HEAVY_TRIANGLES:
            message = f"{triangles:,} triangles, where a monster has about {USUAL_TRIANGLES:,}"
            yield FILE.note(message, "Reduce them if many are to be seen at once")


def _skeleton(bones: list[pkmdl.Bone]) -> Findings:
    for name in rules.repeated(bone.name for bone in bones):
        message = "several bones have this name, and animations find bones by name"
        yield Part("bone", name).warning(message, "Rename all but one")
    matrices = np.array([bone.matrix for bone in bones], float).reshape(-1, 4, 4)
    broken = ~np.isfinite(matrices).all(axis=(1, 2))
    for index in np.flatnonzero(broken | (np.linalg.det(matrices[:, :3, :3]) == 0)):
        part = Part("bone", bones[index].name)
        if broken[index]:
            yield rules.not_a_number(part, "rest pose")
        else:
            yield part.error("its rest pose has a scale of 0", "Give it a scale of 1")
    for bone in bones:
        if bone.child_count > pkmdl.MAX_CHILDREN:
            message = f"it has {bone.child_count:,} children; the limit is {pkmdl.MAX_CHILDREN}"
            yield Part("bone", bone.name).error(message, "Put some under another bone")


def _vertices(part: Part, mesh: pkmdl.Mesh) -> Findings:
    vertices, count = mesh.vertices, len(mesh.vertices)
    if count > pkmdl.MAX_VERTICES:
        yield part.error(f"{count:,} vertices; the limit is {pkmdl.MAX_VERTICES:,}", "Split it")
    yield from rules.finite(
        part, positions=vertices["position"], normals=vertices["normal"], UVs=vertices["uv"]
    )
    for tangents in (mesh.tangents, mesh.tangent_frames):
        if len(tangents) not in (0, count):
            message = f"it has tangents for {len(tangents):,} vertices, but {count:,} vertices"
            yield part.warning(message, "Export the mesh again")


def _influences(part: Part, mesh: pkmdl.Mesh, has_bones: bool) -> Findings:
    influences, count = mesh.influences, len(mesh.vertices)
    weighted = len(influences.counts)
    if weighted not in (0, count):
        message = f"it has weights for {weighted:,} vertices, but {count:,} vertices"
        yield part.error(message, "Weight the mesh again and export it")
    elif has_bones:
        yield from rules.skin_weights(part, influences.vertices(), influences.weights, count)
