"""Roots, links and nodes."""

from functools import cache
from math import isfinite

from ...game import rules
from ...game.rules import FILE, Findings
from ...report import Finding
from ..codecs import nif
from .blocks import Blocks

ROTATION_TOLERANCE = 0.05

# A subclass's row replaces its parent's for the same field.
_LINKS: dict[type, dict[str, type]] = {
    nif.NiObjectNET: {"extra_data": nif.NiExtraData, "controller": nif.NiTimeController},
    nif.NiAVObject: {"properties": nif.NiProperty},
    nif.NiNode: {"children": nif.NiAVObject, "effects": nif.NiDynamicEffect},
    nif.NiSortAdjustNode: {"accumulator": nif.NiAccumulator},
    nif.NiTextureEffect: {"source": nif.NiTexture},
    nif.NiGeometry: {"data": nif.NiGeometryData, "skin": nif.NiSkinInstance},
    nif.NiTriShape: {"data": nif.NiTriShapeData},
    nif.NiTriStrips: {"data": nif.NiTriStripsData},
    nif.NiLines: {"data": nif.NiLinesData},
    nif.NiParticles: {"data": nif.NiParticlesData},
    nif.NiSkinInstance: {"data": nif.NiSkinData, "root": nif.NiAVObject, "bones": nif.NiAVObject},
    nif.NiSkinData: {"partition": nif.NiSkinPartition},
    nif.NiSourceTexture: {"pixel_data": nif.NiPixelData},
    nif.NiPixelData: {"palette": nif.NiPalette},
    nif.NiExtraData: {"next": nif.NiExtraData},
    nif.NiTimeController: {"next": nif.NiTimeController, "target": nif.NiObjectNET},
    nif.NiKeyframeController: {"data": nif.NiKeyframeData},
    nif.NiVisController: {"data": nif.NiVisData},
    nif.NiMaterialColorController: {"data": nif.NiPosData},
    nif.NiLightColorController: {"data": nif.NiPosData},
    nif.NiFloatController: {"data": nif.NiFloatData},
    nif.NiMorpherController: {"data": nif.NiMorphData},
    nif.NiUVController: {"data": nif.NiUVData},
    nif.NiFlipController: {"sources": nif.NiTexture},
    nif.NiLookAtController: {"look_at": nif.NiAVObject},
    nif.NiPathController: {"path_data": nif.NiPosData, "percentage_data": nif.NiFloatData},
    nif.NiParticleSystemController: {
        "emitter": nif.NiAVObject,
        "particle_modifier": nif.NiParticleModifier,
        "particle_collider": nif.NiParticleModifier,
    },
    nif.NiParticleModifier: {"next": nif.NiParticleModifier},
    nif.NiParticleColorModifier: {"color_data": nif.NiColorData},
}


@cache
def _link_fields(cls: type) -> list[tuple[str, type]]:
    fields: dict[str, type] = {}
    for parent in reversed(cls.__mro__):
        fields |= _LINKS.get(parent, {})
    return list(fields.items())


def link_classes(blocks: Blocks) -> Findings:
    every = blocks.document.blocks
    for number, block in enumerate(every):
        cls: type = type(block)
        for field, wanted in _link_fields(cls):
            links = getattr(block, field)
            for link in links if isinstance(links, list) else [links]:
                if link != nif.NO_LINK and not isinstance(every[link], wanted):
                    yield _wrong_class(blocks, number, field, link, wanted)


def texture_links(blocks: Blocks, number: int, block: nif.NiTexturingProperty) -> Findings:
    for each in filter(None, block.maps):
        if each.source != nif.NO_LINK and not blocks.document.get(each.source, nif.NiTexture):
            yield _wrong_class(blocks, number, "texture", each.source, nif.NiTexture)


def _wrong_class(blocks: Blocks, number: int, field: str, link: int, wanted: type) -> Finding:
    found = f"block {link}, a {type(blocks.document.blocks[link]).__name__}"
    message = f'its link "{field.replace("_", " ")}" leads to {found}'
    return blocks.part(number).error(message, f"Link a {wanted.__name__}, or nothing")


def roots(blocks: Blocks) -> Findings:
    document = blocks.document
    wanted = nif.NiSequenceStreamHelper if blocks.is_kf else nif.NiAVObject
    if not document.roots or document.roots[0] == nif.NO_LINK:
        yield FILE.error("the file has no root, so the game loads nothing", "Export it again")
    elif not isinstance(document.blocks[document.roots[0]], wanted):
        kind = "a KF is a NiSequenceStreamHelper" if blocks.is_kf else "a NIF is a node or a shape"
        yield blocks.part(document.roots[0]).error(f"the root of {kind}", "Check the extension")


def transform(blocks: Blocks, number: int, node: nif.NiAVObject) -> Findings:
    if not isfinite(sum(map(sum, (*node.rotation, node.translation))) + node.scale):
        yield rules.not_a_number(blocks.part(number), "transform")
        return
    # For nine numbers, numpy would make this the slowest check of all.
    (a, b, c), (d, e, f), (g, h, i) = node.rotation
    squares = a * a + b * b + c * c + d * d + e * e + f * f + g * g + h * h + i * i
    volume = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    # Only a rotation has both of these values.
    if abs(squares - 3) + abs(volume - 1) > ROTATION_TOLERANCE:
        message = "its matrix stretches or mirrors, which can upset lighting and collision"
        yield blocks.part(number).warning(message, "Apply its scale to the mesh")


def switch(blocks: Blocks, number: int, node: nif.NiSwitchNode) -> Findings:
    children = len(node.children)
    if isinstance(node, nif.NiLODNode):
        if len(node.lod_levels) != children:
            message = f"it has {children} children, but distances for {len(node.lod_levels)}"
            yield blocks.part(number).warning(message, "Give each child its distances")
        if not (node.lod_levels[:, 0] <= node.lod_levels[:, 1]).all():
            message = "a level's nearest distance is not below its farthest, so it never shows"
            yield blocks.part(number).warning(message, "Correct the distances")
    elif children and children <= node.active_index < 0xFFFFFFFF:
        message = f"it shows child {node.active_index}, but has {children}, counted from 0"
        yield blocks.part(number).warning(message, "Choose one of its children")
