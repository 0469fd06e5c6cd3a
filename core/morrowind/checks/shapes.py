"""Shapes with their vertices, skins, morph targets and textures."""

from math import isfinite
from pathlib import PureWindowsPath

import numpy as np

from ...game import rules
from ...game.rules import Findings
from ...report import counted
from ...text import shown
from .. import textures
from ..codecs import nif
from ..keywords import SHADOWS
from .blocks import Blocks

_SAME_PLACE = 1e-3


def geometry(blocks: Blocks, number: int, data: nif.NiTriBasedGeomData) -> Findings:
    triangles = len(data.triangles) if isinstance(data, nif.NiTriShapeData) else 0
    if len(data.vertices) > nif.MAX_VERTICES or triangles > nif.MAX_TRIANGLES:
        message = f"it has {len(data.vertices):,} vertices and {triangles:,} triangles"
        message += f"; a shape holds {nif.MAX_VERTICES:,}"
        yield blocks.part(number).error(message, "Split it")
    if isinstance(data, nif.NiTriShapeData) and data.misstates_corners:
        message = f"it declares {data.corner_count:,} corners for {triangles:,} triangles"
        yield blocks.part(number).warning(f"{message}, which OpenMW misreads", "Make it again")
    if not np.isfinite(data.vertices).all():
        yield rules.not_a_number(blocks.part(number), "positions")
    if not isfinite(data.radius + sum(data.center)):
        yield rules.not_a_number(blocks.part(number), "bounds")
    for what, values in (
        ("normals", data.normals),
        ("UVs", data.uv_sets),
        ("colours", data.colors),
    ):
        if values is not None and not np.isfinite(values).all():
            message = f"a value in its {what} is infinite or not a number, which may show as black"
            yield blocks.part(number).warning(message, f"Make the {what} again")


def shape(blocks: Blocks, number: int, shape: nif.NiTriBasedGeom) -> Findings:
    document = blocks.document
    data = document.get(shape.data, nif.NiGeometryData)
    if data is None:
        if shape.data == nif.NO_LINK:
            yield blocks.part(number).error("the shape has no mesh data", "Remove it")
        return
    if shape.name.lower().startswith(SHADOWS) and not shape.flags & 1:
        message = 'the game does not draw a shape whose name starts with "Shadow" or "Tri Shadow"'
        yield blocks.part(number).note(message, "Rename it, unless it only casts a shadow")
    if skin := document.get(shape.skin, nif.NiSkinInstance):
        yield from _skin(blocks, number, skin, len(data.vertices))
    for morphs in morph_data(document, shape).values():
        yield from _targets(blocks, number, morphs, data)
        if skin:
            message = "it has both a skin and morphs, and OpenMW plays only the skin"
            yield blocks.part(number).note(message, "Put the morphs on a shape without bones")
    for link in shape.properties:
        if texturing := document.get(link, nif.NiTexturingProperty):
            used = [each.uv_set for each in texturing.maps if each and each.source != nif.NO_LINK]
            if used and max(used) >= len(data.uv_sets) and len(data.vertices):
                sets = counted(len(data.uv_sets), "UV set")
                message = f"a texture uses UV set {max(used) + 1}, but the shape has {sets}"
                yield blocks.part(number).warning(message, "Unwrap it, or choose another set")


def morph_data(document: nif.Document, shape: nif.NiGeometry) -> dict[int, nif.NiMorphData]:
    """By the number of the controller that plays it."""
    found = {}
    for number in document.chain(shape.controller):
        morpher = document.get(number, nif.NiMorpherController)
        if morpher and (data := document.get(morpher.data, nif.NiMorphData)):
            found[number] = data
    return found


def _targets(
    blocks: Blocks, number: int, morphs: nif.NiMorphData, data: nif.NiGeometryData
) -> Findings:
    count = len(data.vertices)
    if wrong := [len(each.vertices) for each in morphs.morphs if len(each.vertices) != count]:
        message = f"its morphs have {wrong[0]:,} vertices, but the shape has {count:,}"
        yield blocks.part(number).error(message, "Make the morphs again on this mesh")
    elif morphs.morphs:
        apart = np.abs(morphs.morphs[0].vertices - data.vertices).max(initial=0)
        if apart > _SAME_PLACE:
            message = f"the game shows its first morph, up to {apart:.3g} from its own vertices"
            yield blocks.part(number).note(message, "Edit the Basis to change what is seen")


def _skin(blocks: Blocks, number: int, skin: nif.NiSkinInstance, count: int) -> Findings:
    part, remedy = blocks.part(number), "Weight the shape again and export it"
    data = blocks.document.get(skin.data, nif.NiSkinData)
    if nif.NO_LINK in (skin.data, skin.root, *skin.bones):
        yield part.error("its skin has an empty link for its weights, root or a bone", remedy)
    for link in skin.bones:
        bone = blocks.document.get(link, nif.NiAVObject)
        if bone and blocks.first_named.get(bone.name.lower(), link) != link:
            message = f"the game binds it to another node than its bone {shown(bone.name)}"
            yield part.warning(
                f"{message}, as it goes by names in lower case", "Rename one of them"
            )
    if data is None:
        return
    if len(data.bones) != len(skin.bones):
        message = f"its skin has {len(skin.bones)} bones, but weights for {len(data.bones)}"
        yield part.error(message, remedy)
    binds: list[nif.NiSkinData | nif.SkinBone] = [data, *data.bones]
    if not isfinite(sum(sum(map(sum, (*b.rotation, b.translation))) + b.scale for b in binds)):
        yield rules.not_a_number(part, "bind pose")
    weights = data.all_weights()
    if len(weights) and (last := weights["vertex"].max()) >= count:
        yield part.error(f"its skin moves vertex {last:,}, but there are {count:,}", remedy)
    else:
        yield from rules.skin_weights(part, weights["vertex"], weights["weight"], count)


def material(blocks: Blocks, number: int, block: nif.NiMaterialProperty) -> Findings:
    colours = (block.ambient_color, block.diffuse_color, block.emissive_color)
    if not isfinite(sum(map(sum, colours)) + block.alpha):
        yield rules.not_a_number(blocks.part(number), "colours")


def texture(blocks: Blocks, number: int, source: nif.NiSourceTexture) -> Findings:
    name = source.file_name
    if not name or name in blocks.checked_textures:
        return
    blocks.checked_textures.add(name)
    seen = textures.find(name, blocks.context)
    if seen is None:
        yield rules.missing_texture(blocks.part(number), name, "Data Files/textures")
    elif not (found := textures.find_as_the_game(name, blocks.context)):
        message = f"the texture {shown(name)} lies beside the model, where the game does not look"
        yield blocks.part(number).warning(message, "Move it to Data Files/textures")
    elif found.path.suffix.lower() not in textures.LOADABLE:
        message = f"the game cannot load an image such as {shown(found.path.name)}"
        yield blocks.part(number).error(message, "Save it as DDS, TGA or BMP")
    if ":" in name and PureWindowsPath(name).drive:
        message = f"the texture {shown(name)} names a drive, which other players do not have"
        yield blocks.part(number).warning(message, "Name it from Data Files/textures")
