"""Which row of the model's WEAR table each material is. New and renamed ones change the table."""

import numpy as np

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....scene import Ints, Material, Mesh
from ....text import code_page
from ...codecs import wear
from ...model_table import find_table, is_in_new_library
from ..table import one_word
from .reading import MAX_ROWS, TABLE, table_of


class TableRows:
    def __init__(self, changes: Changes, context: Context) -> None:
        self.changes, self.context = changes, context
        self.table = table_of(context)
        self.is_edited = False
        self._renamed: dict[int, str] = {}
        used = {
            id for node in changes.after.nodes.values() if node.mesh for id in node.mesh.materials
        }
        for material in (changes.after.materials[id] for id in sorted(used) if id > 0):
            if material.name != changes.before.materials[material.id].name:
                self._rename((material.id - 1) % MAX_ROWS, material)

    def of_faces(self, mesh: Mesh, label: str) -> Ints:
        used, places = np.unique(mesh.slots(), return_inverse=True)
        ids = [mesh.material_in(slot) for slot in used]
        if 0 in ids:
            raise FormatError(f'some faces of "{label}" have no material. Give them one')
        materials = (self.changes.after.materials[id] for id in ids)
        rows = [self._row(each, slot) for each, slot in zip(materials, used, strict=True)]
        return np.array(rows, np.int64)[places]

    def _row(self, material: Material, slot: int) -> int:
        if any(texture.repainted for texture in material.textures.values()):
            raise FormatError(
                f'"{material.label}" is painted, but Parkan\'s textures cannot be written. '
                "Save the image as a file of its own, and reload the original"
            )
        was = self.changes.was(material)
        if was and (material.id > 0 or material.name == was.name):
            return (was.id - 1) % MAX_ROWS
        name, rows = one_word(material.name, self.context.report), self._rows(material)
        same = [
            at for at, row in enumerate(rows) if code_page.lower(row.name) == code_page.lower(name)
        ]
        if not same:
            same, self.is_edited = [len(rows)], True
            rows.append(wear.Row(name))
        if (row := slot if slot in same else same[0]) >= MAX_ROWS:
            raise FormatError(f'"{material.label}" would be row {row:,}; a model has {MAX_ROWS}')
        return int(row)

    def _rows(self, material: Material) -> list[wear.Row]:
        """Those of the table, once it is certain that every row in use is among them."""
        needed = max((id for id in self.changes.before.materials if id <= MAX_ROWS), default=0)
        if self.table is None or len(self.table.materials) < needed:
            raise FormatError(
                f'the name "{material.name}" belongs in the model\'s WEAR table, which was missing '
                "or too short on import. Use the model's own materials, under their names"
            )
        return self.table.materials

    def _rename(self, row: int, material: Material) -> None:
        name = one_word(material.name, self.context.report)
        if self._renamed.setdefault(row, name) != name:
            raise FormatError(f'"{name}" and "{self._renamed[row]}" are one row. Name them alike')
        self._rows(material)[row].name, self.is_edited = name, True

    def save(self) -> None:
        """A table that lay beside its model goes where that goes, also to make a copy whole."""
        context, target = self.context, self.context.path
        if self.table is None or context.source is None or context.source.path is None:
            return
        source, path = context.source.path, context.companions[TABLE][0]
        is_alone = not is_in_new_library(context) and find_table(context) is None
        is_renamed = path.stem.lower() == source.stem.lower() != target.stem.lower()
        if is_alone or is_renamed:
            path = target.with_suffix(".wea")
        elif path.parent == source.parent:
            path = target.with_name(path.name)
        if self.is_edited or is_alone:
            context.outputs[path] = self.table
