"""How collision looks in a Scene: a material for each surface, and a mesh for a box."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..scene import Floats, Material
from .properties import PIECE, PIECES, SURFACE, SURFACES

COMPONENT_SIZE = 1.0
"""How large a component's empty is drawn."""

_UNNAMED_COLOUR = 0xFF00FF


class Surface(NamedTuple):
    type: int = 0
    piece: int = 0

    @classmethod
    def of(cls, properties: Mapping[str, Any]) -> "Surface":
        return cls(SURFACE.of(properties), PIECE.of(properties))

    @property
    def properties(self) -> dict[str, Any]:
        return {SURFACE.key: self.type, PIECE.key: self.piece}

    @property
    def colour(self) -> tuple[float, ...]:
        """In sRGB."""
        srgb = SURFACES[self.type][1] if self.type in SURFACES else _UNNAMED_COLOUR
        return tuple(byte / 255 for byte in srgb.to_bytes(3))

    def material(self, id: int) -> Material:
        name = SURFACE.choices.get(self.type, f"Surface {self.type}")
        if self.piece:
            name += f", {PIECES.get(self.piece, f'Piece {self.piece}')}"
        linear = tuple(channel**2.2 for channel in self.colour)
        return Material(id, name, linear, properties=self.properties)


def reversed_faces(triangles: Floats) -> Floats:
    """The game's faces are clockwise and a Scene's are not. This turns either into the other."""
    return triangles.take((0, 2, 1), axis=1)
