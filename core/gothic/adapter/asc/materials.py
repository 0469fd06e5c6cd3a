"""An ASC's materials. A Scene has those that faces can use, numbered from 1 in the file's order."""

from collections.abc import Sequence

import numpy as np

from ....changes import Changes
from ....report import Report
from ....scene import Material, Texture
from ....scene.colours import linear_colour, srgb_colour
from ...codecs import asc
from ...texture_names import source_spelling
from ..names import writable


def slot_ids(document: asc.Document) -> list[list[int]]:
    """For each of the file's materials, the ids of those that its faces pick from."""
    slots, first = [], 1
    for whole in document.materials:
        count = len(whole.materials) or 1
        slots.append(list(range(first, first + count)))
        first += count
    return slots


def _by_id(document: asc.Document) -> dict[int, asc.Material]:
    parts = (part for whole in document.materials for part in whole.materials or [whole])
    return dict(enumerate(parts, 1))


def read_materials(document: asc.Document) -> dict[int, Material]:
    materials = {}
    for id, own in _by_id(document).items():
        material = materials[id] = Material(id, own.name)
        material.opacity = float(np.clip(1 - own.transparency, 0, 1))
        material.alpha_mode = "BLEND" if material.opacity < 1 else "OPAQUE"
        # A diffuse map takes the place of the colour.
        if own.bitmap:
            material.textures["base"] = Texture(own.bitmap)
        else:
            material.colour = linear_colour(np.clip(own.diffuse, 0, 1))
    return materials


class MaterialWriter:
    def __init__(self, document: asc.Document, changes: Changes, report: Report) -> None:
        self.document = document
        self.changes = changes
        self.report = report
        self._places = {tuple(ids): index for index, ids in enumerate(slot_ids(document))}

    def write_edits(self) -> None:
        for id, own in _by_id(self.document).items():
            old, new = self.changes.before.materials[id], self.changes.after.materials.get(id)
            if new is not None and new is not old:
                self._write(own, new, old)

    def index_of(self, slots: Sequence[int]) -> int | None:
        """The material with these slots, which is added if the file has none."""
        if not any(slots):
            return None
        if tuple(slots) not in self._places:
            self._places[tuple(slots)] = len(self.document.materials)
            whole = self.document.add_material(f"Materials {len(self.document.materials)}")
            for id in slots:
                material = self.changes.after.materials.get(id) or Material(0, "Default")
                own = whole.add_material("") if len(slots) > 1 else whole
                self._write(own, material, Material(0, "", colour=()))
        return self._places[tuple(slots)]

    def _write(self, own: asc.Material, new: Material, old: Material) -> None:
        if new.name != old.name:
            own.name = writable(new.name, self.report)
        if new.colour != old.colour:
            own.diffuse = srgb_colour(new.colour[:3])
        if new.opacity != old.opacity:
            own.transparency = 1 - new.opacity
        if (texture := new.textures.get("base")) != old.textures.get("base"):
            name = source_spelling(texture.name, texture.path) if texture else ""
            own.bitmap = writable(name, self.report) if texture else ""
        differences = {
            "emission": new.emission != old.emission,
            "tiling": bool(texture and texture.tiling != 1),
            **{f"{role} texture": role != "base" for role in new.textures},
        }
        if lost := [what for what, differs in differences.items() if differs]:
            message = f'An ASC cannot hold the {" and ".join(lost)} of "{new.name}"'
            self.report.warn(message, new.name)
