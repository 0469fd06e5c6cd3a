"""The materials of a 3DS. Its faces, and the game's settings, know them by name alone."""

import re
from collections.abc import Mapping

import numpy as np

from ....changes import Changes
from ....report import Report
from ....scene import Material, Texture
from ....scene.colours import linear_colour, to_srgb
from ....text import TakenNames
from ...codecs import three_ds
from ...compiled_properties import MATERIAL_FIELDS
from ...texture_names import source_spelling
from ..names import unique
from ..portals import is_unseen, show_if_unseen

_ROOM = re.compile(r"S:[^_]*_(?=.)")
"""The compiler copies a material for each room that has it, and puts this before its name."""


def material_ids(document: three_ds.Document) -> dict[str, int]:
    """By upper-case name. Those that faces name but the file lacks come last."""
    names = [each.name for each in document.materials]
    names += [each.name for each in document.material_faces]
    return {name: id for id, name in enumerate(dict.fromkeys(map(str.upper, names)), 1)}


def _by_id(document: three_ds.Document, ids: Mapping[str, int]) -> dict[int, three_ds.Material]:
    return {ids[each.name.upper()]: each for each in reversed(document.materials)}


def read_materials(document: three_ds.Document, ids: Mapping[str, int]) -> dict[int, Material]:
    stored = _by_id(document, ids)
    return {
        id: _read(id, stored[id]) if id in stored else Material(id, name)
        for name, id in ids.items()
    }


def _read(id: int, own: three_ds.Material) -> Material:
    material = Material(id, own.name)
    if own.texture:
        # The texture takes the place of the colour, and the game cuts out where it has alpha.
        material.textures["base"], material.alpha_mode = Texture(own.texture), "CLIP"
    elif diffuse := own.first(three_ds.Diffuse):
        material.colour = linear_colour(np.clip(np.nan_to_num(_rgb(diffuse)), 0, 1))
    clear = (own.first(three_ds.Transparency) or three_ds.Chunk()).first(three_ds.Percentage)
    if clear and clear.per_cent:
        material.alpha_mode, material.opacity = "BLEND", max(1 - clear.per_cent / 100, 0)
    show_if_unseen(material)
    return material


def _rgb(diffuse: three_ds.Diffuse) -> tuple[float, ...]:
    if floats := diffuse.first(three_ds.FloatColour):
        return floats.rgb
    colour = diffuse.first(three_ds.ByteColour) or three_ds.ByteColour()
    return tuple(value / 255 for value in colour.rgb)


class MaterialWriter:
    def __init__(self, document: three_ds.Document, changes: Changes, report: Report) -> None:
        self.document, self.report = document, report
        self.before, self.after = changes.before.materials, changes.after.materials
        self._ids = material_ids(document)
        self._names = {id: self.before[id].name for id in self._ids.values()}
        self._taken = TakenNames(self._ids)
        self._added: dict[object, str] = {}

    def write_edits(self) -> None:
        stored = _by_id(self.document, self._ids)
        edited = [id for id, old in self.before.items() if self.after.get(id, old) is not old]
        renamed = [id for id in edited if self.after[id].name != self.before[id].name]
        self._taken = TakenNames(name for name, id in self._ids.items() if id not in renamed)
        for id in edited:
            own = stored.get(id) or self._new(self._names[id])
            if id in renamed:
                self._names[id] = unique(self.after[id].name, self._taken, self.report)
                own.ensure(three_ds.MaterialName).name = self._names[id]
            self._write(own, self.after[id], self.before[id])
        for faces in self.document.material_faces if renamed else ():
            if (id := self._ids[faces.name.upper()]) in renamed:
                faces.name = self._names[id]

    def name_of(self, id: int) -> str:
        """In the file, to which the material is added if it is new."""
        if id in self._names:
            return self._names[id]
        material = self.after.get(id) or Material(0, "Default")
        name = _ROOM.sub("", material.name, 1) if _ROOM.match(material.name) else material.name
        # Copies that look alike stay one material, and so keep the settings of its name.
        look = name.upper(), _texture_name(material), material.colour, material.opacity
        if look not in self._added:
            self._added[look] = unique(name, self._taken, self.report)
            self._write(self._new(self._added[look]), material, Material(0, "", colour=()))
        self._names[id] = self._added[look]
        return self._names[id]

    def _new(self, name: str) -> three_ds.Material:
        own = three_ds.Material(children=[three_ds.MaterialName(name=name)])
        return self.document.ensure(three_ds.Editor).add(own)

    def _write(self, own: three_ds.Material, new: Material, old: Material) -> None:
        name = _texture_name(new)
        if new.colour != old.colour or (own.texture and not name):
            rgb = np.rint(to_srgb(np.clip(new.colour[:3], 0, 1)) * 255).astype(int)
            own.ensure(three_ds.Diffuse).children = [three_ds.ByteColour(rgb=tuple(rgb.tolist()))]
        if new.opacity != old.opacity and not is_unseen(new.name):
            clear = three_ds.Percentage(per_cent=round(100 * float(np.clip(1 - new.opacity, 0, 1))))
            own.ensure(three_ds.Transparency).children = [clear]
        if name != _texture_name(old):
            if name:
                texture = own.ensure(three_ds.TextureMap)
                texture.ensure(three_ds.Percentage)
                texture.ensure(three_ds.FileName).name = name
            else:
                own.discard(three_ds.TextureMap)
        self._report_losses(new, old)

    def _report_losses(self, new: Material, old: Material) -> None:
        lost = [f"{role} texture" for role in new.textures if role != "base"]
        if new.emission != old.emission:
            lost.append("emission")
        if "base" in new.textures and new.colour not in (old.colour, (1, 1, 1)):
            lost.append("tint")
        if lost:
            self.report.warn(
                f'A 3DS cannot hold the {" and ".join(lost)} of "{new.name}"', new.name
            )
        if any(each.of(new.properties) != each.default for each in MATERIAL_FIELDS.values()):
            self.report.note(
                "A 3DS holds no settings such as Made Of. The game's editor keeps them by the "
                "material's name, in _work/Tools/data/*.PML"
            )


def _texture_name(material: Material) -> str:
    texture = material.textures.get("base")
    return source_spelling(texture.name, texture.path) if texture else ""
