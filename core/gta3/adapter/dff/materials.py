"""A DFF's materials. Every geometry has its own, and those that are alike show as one."""

from dataclasses import replace

import numpy as np

from ....changes import Changes
from ....report import Report
from ....scene import Material, Texture
from ....scene.colours import linear_colour, srgb_colour
from ...codecs import dff
from ...codecs.renderware import Extension, bytes_of
from ...dff_properties import LIGHTING

WHITE = b"\xff" * 4
_WRAP, _CLAMP = 0x11, 0x33


class MaterialTable:
    """The ids of a file's materials."""

    def __init__(self, geometries: list[dff.Geometry]) -> None:
        self.sources: dict[int, tuple[dff.Material, int]] = {}
        """With the flags of its geometry that decide how it looks."""
        self.slots: list[list[int]] = []
        """For each geometry."""
        ids: dict[tuple[bytes, int], int] = {}
        for geometry in geometries:
            flags, own = geometry.data.flags & (dff.TINTED | dff.COLOURS), {}
            for each in geometry.material_list.materials:
                own[id(each)] = number = ids.setdefault((bytes_of(each), flags), len(ids) + 1)
                self.sources.setdefault(number, (each, flags))
            self.slots.append([own[id(each)] for each in geometry.material_list.slots()])


def to_material(id: int, source: dff.Material, flags: int, prefix: str) -> Material:
    # Without the flag, the game ignores the colour.
    colour = source.data.colour if flags & dff.TINTED else WHITE
    name = str(source.texture.image.text) if source.texture else ""
    material = Material(
        id,
        name or f"Colour {colour[:3].hex().upper()}",
        colour=linear_colour([each / 255 for each in colour[:3]]),
        opacity=colour[3] / 255,
        alpha_mode="OPAQUE" if colour[3] == 255 else "BLEND",
        two_sided=True,
        vertex_colours=bool(flags & dff.COLOURS),
    )
    if source.texture and name:
        repeats = source.texture.sampling.addressing != _CLAMP
        material.textures["base"] = Texture(prefix + name, repeats=repeats)
    values = zip(LIGHTING, source.data.lighting or (), strict=False)
    material.properties = {each.key: value for each, value in values if value != each.default}
    return material


def colour_of(material: Material) -> bytes:
    values = np.nan_to_num([*srgb_colour(material.colour), material.opacity])
    return np.rint(values.clip(0, 1) * 255).astype(np.uint8).tobytes()


def report_emission(changes: Changes, report: Report) -> None:
    for material in changes.after.materials.values():
        was, label = changes.was(material) or Material(0, ""), material.label
        if material.emission != was.emission:
            report.warn(f'A DFF cannot hold the emission of "{label}"', label)


class MaterialWriter:
    def __init__(
        self, changes: Changes, table: MaterialTable, names: dict[int, str], stamp: int
    ) -> None:
        """`names` gives the texture of each material that has one."""
        self.changes = changes
        self.table = table
        self.names = names
        self.stamp = stamp

    def written(self, ids: list[int], old: dff.Geometry | None) -> tuple[dff.MaterialList, bool]:
        """The list for these slots, and whether its colours are to tint the geometry."""
        materials = [self.changes.after.materials.get(id) or Material(0, "") for id in ids]
        if old is None or len(old.material_list.materials):
            materials = materials or [Material(0, "")]
        is_tinted = old is None or bool(old.data.flags & dff.TINTED)
        is_tinted = is_tinted or any(colour_of(each) != WHITE for each in materials)
        slots = [self._material(each, is_tinted) for each in materials]
        if old and len(repeats := old.material_list.data.repeats) == len(slots):
            own = [each for each, repeat in zip(slots, repeats, strict=True) if repeat < 0]
            if (kept := replace(old.material_list, materials=own)).slots() == slots:
                return kept, is_tinted
        data = dff.Slots(stamp=self.stamp, repeats=np.full(len(slots), -1, "<i4"))
        return dff.MaterialList(stamp=self.stamp, data=data, materials=slots), is_tinted

    def _material(self, material: Material, is_tinted: bool) -> dff.Material:
        was, stamp = self.changes.was(material), self.stamp
        if was:
            source, flags = self.table.sources[was.id]
            if material is was and is_tinted == bool(flags & dff.TINTED):
                return source
        else:
            data, extension = dff.MaterialData(stamp=stamp), Extension(stamp=stamp)
            source = dff.Material(stamp=stamp, data=data, extension=extension)
        data, texture = source.data, source.texture
        if is_tinted:
            data = replace(data, colour=colour_of(material))
        if data.lighting and material.properties != (was.properties if was else {}):
            data = replace(data, lighting=tuple(each.of(material.properties) for each in LIGHTING))
        if was is None or material.textures is not was.textures:
            texture = self._texture(material, was, source.texture)
        if bool(texture) != bool(source.texture):
            data = replace(data, textured=int(bool(texture)))
        return replace(source, data=data, texture=texture)

    def _texture(
        self, material: Material, was: Material | None, old: dff.Texture | None
    ) -> dff.Texture | None:
        base, stamp = material.textures.get("base"), self.stamp
        if base is None:
            return None if was and "base" in was.textures else old
        texture = old or dff.Texture(
            stamp=stamp,
            sampling=dff.Sampling(stamp=stamp),
            image=dff.String(stamp=stamp),
            mask=dff.String(stamp=stamp),
            extension=Extension(stamp=stamp),
        )
        if (name := self.names[material.id]) != texture.image.text:
            image, mask = dff.String(stamp=stamp, text=name), dff.String(stamp=stamp)
            texture = replace(texture, image=image, mask=mask)
        if base.repeats != (texture.sampling.addressing != _CLAMP):
            sampling = replace(texture.sampling, addressing=_WRAP if base.repeats else _CLAMP)
            texture = replace(texture, sampling=sampling)
        return texture
