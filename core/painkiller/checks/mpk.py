"""A level's meshes, their layers of textures, and the shapes that their names promise."""

from ...context import Context
from ...game.rules import FILE, Findings, Part
from ..codecs import mpk
from ..properties import type_by_name
from ..textures import is_texture
from .levels import check_mesh, check_shape


def check(document: mpk.Document, context: Context) -> Findings:
    if not document.meshes:
        yield FILE.warning("the level has no mesh", "Add one")
    for mesh in document.meshes:
        part = Part("mesh", mesh.name)
        names = [layer.texture for run in mesh.runs for layer in run.layers]
        yield from check_mesh(part, mesh, names, context)
        points = mesh.vertices["position"]
        yield from check_shape(part, type_by_name(mesh.name), points, mesh.indices)
        yield from _layers(part, mesh)
        for noun, count in (("vertices", len(points)), ("triangles", len(mesh.indices) // 3)):
            if count > mpk.MAX_COUNT:
                yield part.error(f"{count:,} {noun}; the limit is {mpk.MAX_COUNT:,}", "Split it")


def _layers(part: Part, mesh: mpk.Mesh) -> Findings:
    if len({run.light_map.texture.lower() for run in mesh.runs}) > 1:
        message = "its materials have different light maps, and the game uses only the first"
        yield part.warning(message, "Give them all the same, or split the mesh")
    if any(is_texture(run.blend.texture) != is_texture(run.mask.texture) for run in mesh.runs):
        yield part.warning("it has a blend texture or a mask without the other", "Add that too")
    second = (layer.texture for run in mesh.runs for layer in (run.light_map, run.mask))
    if mesh.uv_sets < 2 and any(map(is_texture, second)):
        yield part.warning("it has a light map or a mask, but only one UV set", "Add a UV map")
