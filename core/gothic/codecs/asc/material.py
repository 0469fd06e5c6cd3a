"""Materials, and the numbered lists that hold them."""

from typing import ClassVar

from .tree import Entry
from .view import Value, View


class _Map(View):
    bitmap = Value("BITMAP", "")


class MaterialList(View):
    """A block that holds a count and that many numbered materials."""

    COUNT: ClassVar[str] = "MATERIAL_COUNT"
    ITEM: ClassVar[str] = "MATERIAL"
    ORDER: ClassVar[tuple[str, ...]] = (COUNT, ITEM)

    @property
    def materials(self) -> tuple["Material", ...]:
        return tuple(map(Material, self.entry.find_all(self.ITEM)))

    def add_material(self, name: str, bitmap: str = "") -> "Material":
        material = Material(Entry(self.ITEM, children=[]))
        material.name = name
        material.kind = "Standard"
        material.diffuse = material.diffuse
        material.bitmap = bitmap
        self.insert(material.entry)
        self._renumber()
        return material

    def remove_material(self, material: "Material") -> None:
        """The materials after it move up by one."""
        (self.entry.children or []).remove(material.entry)
        self._renumber()

    def _renumber(self) -> None:
        entries = self.entry.find_all(self.ITEM)
        self.ensure(self.COUNT).set_numbers([len(entries)], "0")
        for index, entry in enumerate(entries):
            entry.set_numbers([index], "0")


class Material(MaterialList):
    """Where it has `materials` of its own, a face's material id picks one, modulo their number."""

    COUNT = "NUMSUBMTLS"
    ITEM = "SUBMATERIAL"
    ORDER = (
        *("MATERIAL_NAME", "MATERIAL_CLASS", "MATERIAL_AMBIENT", "MATERIAL_DIFFUSE"),
        *("MATERIAL_SPECULAR", "MATERIAL_TRANSPARENCY", "MAP_DIFFUSE", COUNT, ITEM),
    )

    name = Value("MATERIAL_NAME", "")
    kind = Value("MATERIAL_CLASS", "")
    ambient = Value("MATERIAL_AMBIENT", (0.0, 0.0, 0.0))
    diffuse = Value("MATERIAL_DIFFUSE", (0.8, 0.8, 0.8))
    specular = Value("MATERIAL_SPECULAR", (0.0, 0.0, 0.0))
    transparency = Value("MATERIAL_TRANSPARENCY", 0.0)

    @property
    def bitmap(self) -> str:
        """The diffuse texture as the file names it, often with a path; empty for none."""
        block = self.entry.find("MAP_DIFFUSE")
        return _Map(block).bitmap if block else ""

    @bitmap.setter
    def bitmap(self, name: str) -> None:
        if name:
            _Map(self.ensure_block("MAP_DIFFUSE")).bitmap = name
        elif self.bitmap:
            self.discard("MAP_DIFFUSE")

    def add_material(self, name: str, bitmap: str = "") -> "Material":
        if not self.materials:
            self.kind = "Multi/Sub-Object"
        return super().add_material(name, bitmap)
