"""A static mesh: what the game's compiler needs of it."""

import re

import numpy as np

from ...context import Context
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...text import listed, shown
from ..codecs import three_ds
from .materials import material

_OUTDOOR_PORTAL = re.compile(r"PN?:(.*)", re.IGNORECASE | re.DOTALL)


def check(document: three_ds.Document, context: Context) -> Findings:
    meshes = document.meshes
    used = {each.name.upper() for each in document.material_faces if len(each.faces)}
    if not any(len(mesh.faces.faces) for _, mesh in meshes):
        yield FILE.warning("it has no faces, so the game has nothing to show", "Add a mesh")
    for name in rules.repeated(own.name.upper() for own in document.materials):
        message = "several materials have this name, and the game tells them apart by name"
        yield Part("material", name).warning(message, "Rename all but one")
    textures = {own.name.upper(): own.texture for own in document.materials}
    for own in document.materials:
        if own.name.upper() in used:
            part = Part("material", own.name)
            yield from material(part, context, own.texture)
            yield from _portal(part, used)
            if own.texture and not own.texture.upper().endswith(".TGA"):
                yield part.warning(f"its texture {shown(own.texture)} is no TGA", "Convert it")
    for each, mesh in meshes:
        yield from _mesh(Part("object", each.name), mesh, textures)


def _portal(part: Part, used: set[str]) -> Findings:
    if not (portal := _OUTDOOR_PORTAL.fullmatch(part.name.upper())):
        return
    front, mark, back = portal[1].partition("_")
    if not mark or not (front or back):
        remedy = "Name it P:front_back, with an empty name for the open air"
        yield part.warning("a portal's name needs the rooms on its two sides", remedy)
    elif used.isdisjoint({f"P:{back}_{front}", f"PN:{back}_{front}"}):
        remedy = f"Add a face that looks the other way, with the material P:{back}_{front}"
        yield part.warning("the portal has only one side", remedy)


def _mesh(part: Part, mesh: three_ds.Mesh, textures: dict[str, str]) -> Findings:
    yield from rules.finite(part, positions=mesh.positions)
    uvs = (mesh.first(three_ds.UVs) or three_ds.UVs()).uvs
    lists = [each for each in mesh.faces.all(three_ds.MaterialFaces) if len(each.faces)]
    if not np.isfinite(uvs).all():
        yield part.warning("a UV is infinite or not a number", "Unwrap the mesh again")
    if len(uvs) < len(mesh.positions) and any(textures.get(each.name.upper()) for each in lists):
        yield part.warning("it has a texture but no UVs", "Unwrap it")
    if lacking := [each.name for each in lists if each.name.upper() not in textures]:
        message = f"its faces name materials that the file lacks: {listed(lacking)}"
        yield part.warning(message, "Give them other materials")
    bare = np.ones(len(mesh.faces.faces), bool)
    for each in lists:
        bare[each.faces] = False
    if bare.any():
        yield part.note(f"{bare.sum():,} of its faces have no material", "Give them one")
