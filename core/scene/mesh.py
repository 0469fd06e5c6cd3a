"""Triangle meshes with their skins and morphs."""

from dataclasses import dataclass, field

import numpy as np

from ..errors import FormatError
from .arrays import Flags, Floats, Ints, rank_in_group, rows_differ

MAX_WEIGHT_TABLE = 1 << 25
"""Vertices times the most bones on any one vertex."""

BOX_CORNERS = np.indices((2, 2, 2)).reshape(3, 8).T - 0.5
BOX_SIDES = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)], np.int32
)
BOX_TRIANGLES = BOX_SIDES[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)


@dataclass(eq=False)
class Skin:
    """A vertex shows at the sum of weight x posed bone x inverse of the bone at rest x vertex."""

    bones: Ints
    """[vertices, influences] ids of bone nodes; 0 pads a row."""
    weights: Floats

    @classmethod
    def from_influences(cls, vertices: Ints, bones: Ints, weights: Floats, count: int) -> "Skin":
        """From three lists with one entry an influence. Each vertex keeps their order."""
        slot = rank_in_group(vertices)
        width = int(slot.max(initial=0)) + 1
        if width * count > MAX_WEIGHT_TABLE:
            raise FormatError(f"a vertex follows {width:,} bones, too many for {count:,} vertices")
        skin = cls(np.zeros((count, width), np.int32), np.zeros((count, width), np.float32))
        skin.bones[vertices, slot], skin.weights[vertices, slot] = bones, weights
        return skin

    def influences(self) -> tuple[Ints, Ints, Floats]:
        """Vertices, bones and weights, with one entry an influence, in the order of the rows."""
        used = self.bones != 0
        return used.nonzero()[0], self.bones[used], self.weights[used]

    def select(self, vertices: Ints) -> "Skin":
        return Skin(self.bones.take(vertices, axis=0), self.weights.take(vertices, axis=0))

    def widened(self, width: int) -> "Skin":
        padding = ((0, 0), (0, width - self.bones.shape[1]))
        return Skin(np.pad(self.bones, padding), np.pad(self.weights, padding))

    def repainted_since(self, old: "Skin") -> Flags:
        """Which vertices have other bones or weights than in `old`, a skin of the same vertices."""
        if self is old:
            return np.zeros(len(self.bones), bool)
        width = max(self.bones.shape[1], old.bones.shape[1])
        new, old = self.widened(width), old.widened(width)
        return rows_differ(new.bones, old.bones) | rows_differ(new.weights, old.weights)

    def by_bone(self) -> "Skin":
        """Each row in the order of its bones, padding last, so that rows can be compared."""
        order = np.argsort(self.bones.astype(np.uint32) - np.uint32(1), axis=1)
        return Skin(*(np.take_along_axis(each, order, 1) for each in (self.bones, self.weights)))


@dataclass(eq=False)
class Morph:
    name: str
    """Unique within its mesh: tracks refer to it."""
    offsets: Floats
    origin: int | None = None
    """After an edit, its index among the morphs that the mesh had. None for a new morph."""


@dataclass(eq=False)
class Weld:
    """How the mesh that Blender shows stands to the file's."""

    shown: Ints
    """For each vertex of the file, the one that shows it."""
    source: Ints
    """For each shown vertex, one of the file's that it stands for."""
    faces: Ints
    """For each shown face, the file's."""


@dataclass(eq=False)
class Mesh:
    """Normals, UVs and colours have one row a corner, in the order of `triangles.ravel()`."""

    positions: Floats
    triangles: Ints
    """Counter-clockwise seen from outside."""
    normals: Floats | None = None
    uvs: list[Floats] = field(default_factory=list)
    """With v running downwards."""
    colours: Floats | None = None
    """sRGB, as in the files, and alpha."""
    materials: list[int] = field(default_factory=list)
    """The id of each slot's material; 0 for an empty slot."""
    face_slots: Ints | None = None
    """None where every face has the first slot."""
    flat: Flags | None = None
    """Which faces the user shaded flat. Set by capture."""
    skin: Skin | None = None
    morphs: list[Morph] = field(default_factory=list)
    in_file_order: bool = True
    """False after a change of topology: vertices and faces no longer line up with the file's."""
    weld: Weld | None = None
    """Set in a baseline."""
    uv_maps: tuple[str, ...] = ()
    """The name of each UV set in Blender. Set by capture, as is the next."""
    render_uv_set: int = 0
    custom_normals: bool = False
    """Whether the normals were set rather than worked out. Set by capture."""

    def slots(self) -> Ints:
        if self.face_slots is None:
            return np.zeros(len(self.triangles), np.int32)
        return self.face_slots

    def material_in(self, slot: int) -> int:
        """Its id, or 0 for a slot that is empty or that the mesh lacks."""
        return self.materials[slot] if slot < len(self.materials) else 0

    def vertex_tables(self) -> list[Floats]:
        """Everything that belongs to a vertex rather than to a corner."""
        tables = [self.positions, *(morph.offsets for morph in self.morphs)]
        if self.skin is not None:
            skin = self.skin.by_bone()
            tables += [skin.bones, skin.weights]
        return tables

    def select(self, vertices: Ints, faces: Ints, triangles: Ints) -> "Mesh":
        """Some vertices and faces as a mesh. `triangles` are those faces in the new numbering."""

        def of_faces(values: Floats) -> Floats:
            width = values.shape[1]
            return values.reshape(-1, 3 * width).take(faces, axis=0).reshape(-1, width)

        return Mesh(
            positions=self.positions.take(vertices, axis=0),
            triangles=triangles,
            normals=None if self.normals is None else of_faces(self.normals),
            uvs=[of_faces(uv) for uv in self.uvs],
            colours=None if self.colours is None else of_faces(self.colours),
            materials=self.materials,
            face_slots=None if self.face_slots is None else self.face_slots.take(faces),
            flat=None if self.flat is None else self.flat[faces],
            skin=None if self.skin is None else self.skin.select(vertices),
            morphs=[Morph(each.name, each.offsets[vertices], each.origin) for each in self.morphs],
            in_file_order=False,
            custom_normals=self.custom_normals,
        )

    def part(self, faces: Ints) -> "Mesh":
        """Some faces, with only the vertices that they use."""
        vertices, corners = np.unique(self.triangles[faces].ravel(), return_inverse=True)
        return self.select(vertices, faces, corners.reshape(-1, 3))

    def part_with(self, slots: list[int]) -> "Mesh":
        """The faces that have one of these slots."""
        return self.part(np.flatnonzero(np.isin(self.slots(), slots)))


def face_normals(positions: Floats, triangles: Ints) -> Floats:
    """Each as long as twice its face's area."""
    a, b, c = positions[triangles.T].astype(np.float64)
    return np.cross(b - a, c - a)
