"""How the materials that a table names look. None of this is written back."""

from colorsys import hsv_to_rgb

from ...context import Context
from ...errors import FormatError
from ...scene import AlphaMode, Material, Texture
from ...scene.colours import linear_colour
from ...text import shown
from ..codecs import mat0, texm
from ..library import DEFAULT_MATERIAL, MATERIALS, Library, Resolved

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
                _show(material, resolved, library)
                _report_fallback(material, resolved, context)
        except FormatError as error:
            context.report.warn(str(error), material.name)
    return materials


def _library(context: Context) -> Library | None:
    try:
        library = Library.near(context)
    except FormatError as error:
        context.report.warn(f"The materials are shown as plain colours: {error}")
        return None
    if library.materials.first_row() is None:
        context.report.warn(
            f"{context.path.name}: no {MATERIALS} with materials was found, so they are shown as "
            "plain colours. Add Parkan's folder in the preferences"
        )
    return library


def _show(material: Material, resolved: Resolved, library: Library) -> None:
    """As its first phase."""
    for phase in resolved.material.phases[:1]:
        material.colour = linear_colour([channel / 255 for channel in phase.diffuse[:3]])
        if phase.texture:
            # With a black diffuse colour it takes no light, and shows by its own.
            material.colour = material.colour if any(material.colour) else (1.0, 1.0, 1.0)
            mapping = _rectangle(phase, library) if phase.page >= 0 else None
            material.textures = {"base": Texture(phase.texture, mapping=mapping)}
    material.alpha_mode = _ALPHA_MODES.get(resolved.material.blend_mode, "OPAQUE")


def _rectangle(phase: mat0.Phase, library: Library) -> tuple[float, ...] | None:
    """The mapping by which the UVs from 0 to 1 span one rectangle of the texture."""
    if (row := library.textures.row_of(phase.texture)) is None:
        return None
    with library.textures.reading(row) as entry:
        texture = texm.read(entry.data)
    if phase.page >= len(texture.pages):
        return None
    x, width, y, height = texture.pages[phase.page].tolist()
    across, down = texture.header.width, texture.header.height
    return width / across, 0.0, x / across, 0.0, height / down, y / down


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
