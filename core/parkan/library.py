"""What a table's names mean: the materials, textures and lightmaps of the game's libraries."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import Literal, Self

from ..context import Context
from ..errors import about_file, about_part
from ..files.lookup import Lookup
from ..text import shown
from .codecs import mat0, nres, texm
from .installation import LAYOUT, library_folders

MATERIALS, TEXTURES, LIGHTMAPS = "Material.lib", "Textures.lib", "LightMap.lib"
DEFAULT_MATERIAL = "DEFAULT"
MAX_TABLES = 70
"""How many tables the game holds at once."""
NO_LIGHTMAP = -1

FoundBy = Literal["name", "default", "first"]


class LibraryFile:
    """One library's entries of one type, by name. Without a path it is empty."""

    def __init__(self, path: Path | None, kind: bytes, lookup: Lookup) -> None:
        self.path = path
        with about_file(path or ""):
            self.entries = nres.parse(lookup.read(path)).entries if path else []
        self._rows: dict[bytes, int] = {}
        for row, entry in enumerate(self.entries):
            if entry.type == kind:
                self._rows.setdefault(nres.name_key(entry.name), row)

    def row_of(self, name: str) -> int | None:
        return self._rows.get(nres.name_key(name))

    def first_row(self) -> int | None:
        return next(iter(self._rows.values()), None)

    def image_file(self, name: str) -> bytes | None:
        """The Texm of that name as a file that Blender loads, or None if there is none."""
        row = self.row_of(name)
        if row is None:
            return None
        with self.reading(row) as entry:
            return texm.to_image_file(texm.read(entry.data))

    @contextmanager
    def reading(self, row: int) -> Iterator[nres.Entry]:
        """An entry. A refusal in the block names it and its library."""
        with about_part(f"entry {shown(self.entries[row].name)}", self.path):
            yield self.entries[row]


@dataclass(frozen=True)
class Resolved:
    name: str
    """The library's name for the material, which after a fallback is not the table's."""
    found_by: FoundBy
    material: mat0.Material


@dataclass
class Library:
    materials: LibraryFile
    textures: LibraryFile
    lightmaps: LibraryFile
    _read_materials: dict[int, mat0.Material] = field(default_factory=dict, init=False)

    @classmethod
    def near(cls, context: Context) -> Self:
        """The libraries closest to a file."""
        lookup, files = context.lookup, LAYOUT.files(context)

        def opened(name: str, kind: bytes) -> LibraryFile:
            path = lookup.first_file(library_folders(context), [name])
            # Textures.lib is large, and a run over a folder asks for it with every table.
            return lookup.once((LibraryFile, name, path), lambda: LibraryFile(path, kind, lookup))

        kinds = (MATERIALS, nres.MAT0), (TEXTURES, nres.TEXM), (LIGHTMAPS, nres.TEXM)
        return lookup.once((Library.near, files), lambda: cls(*starmap(opened, kinds)))

    def material(self, name: str) -> Resolved | None:
        """What the game would use for that name; None only when there are no materials."""
        choices: Mapping[FoundBy, int | None] = {
            "name": self.materials.row_of(name),
            "default": self.materials.row_of(DEFAULT_MATERIAL),
            "first": self.materials.first_row(),
        }
        for found_by, row in choices.items():
            if row is not None:
                return Resolved(self.materials.entries[row].name, found_by, self._material_at(row))
        return None

    def _material_at(self, row: int) -> mat0.Material:
        if row not in self._read_materials:
            with self.materials.reading(row) as entry:
                flags, version, _ = entry.attributes
                self._read_materials[row] = mat0.read(entry.data, version, flags)
        return self._read_materials[row]

    def lightmap_slot(self, name: str) -> int:
        row = self.lightmaps.row_of(name)
        return NO_LIGHTMAP if row is None else row
