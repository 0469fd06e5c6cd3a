"""How the materials that a table names look. None of this is written back."""

from colorsys import hsv_to_rgb

from ...context import Context
from ...errors import FormatError
from ...scene import AlphaMode, Material, Texture
from ...text import shown
from ..library import DEFAULT_MATERIAL, MATERIALS, Library, Resolved, library_of

_ALPHA_MODES: dict[str | None, AlphaMode] = {"blend": "BLEND", "add": "ADD"}
_HUE_STEP = 0.618
"""Puts each hue far from all those before it."""


def named_materials(names: list[str], context: Context) -> dict[int, Material]:
    """One for each name, from id 1. Without the game's own look, each has another colour."""
    materials = {
        id: Material(id, name, colour=hsv_to_rgb(id * _HUE_STEP % 1, 0.6, 0.7))
        for id, name in enumerate(names, 1)
    }
    library = None if context.replaying else _library(context)
    if library is None:
        return materials
    for material in materials.values():
        try:
            if resolved := library.material(material.name):
                _show(material, resolved)
                _report_fallback(material, resolved, context)
        except FormatError as error:
            context.report.warn(str(error), material.name)
    return materials


def _library(context: Context) -> Library | None:
    try:
        library = library_of(context)
    except FormatError as error:
        context.report.warn(f"The materials are shown as plain colours: {error}")
        return None
    if library.materials.first_row() is None:
        context.report.warn(
            f"{context.path.name}: no {MATERIALS} with materials was found, so they are shown as "
            "plain colours. Add Parkan's folder in the preferences"
        )
    return library


def _show(material: Material, resolved: Resolved) -> None:
    """As its first phase."""
    for phase in resolved.material.phases[:1]:
        if phase.texture:
            material.colour, material.textures = (1.0, 1.0, 1.0), {"base": Texture(phase.texture)}
        else:
            material.colour = tuple((channel / 255) ** 2.2 for channel in phase.diffuse[:3])
    material.alpha_mode = _ALPHA_MODES.get(resolved.material.blend_mode, "OPAQUE")


def _report_fallback(material: Material, resolved: Resolved, context: Context) -> None:
    if resolved.found_by != "name":
        why = (
            "" if resolved.found_by == "default" else f", its first, for want of {DEFAULT_MATERIAL}"
        )
        context.report.warn(
            f"{shown(material.name)} is not in {MATERIALS}, so the game shows "
            f"{shown(resolved.name)}{why}",
            material.name,
        )
