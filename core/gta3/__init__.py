"""GTA III: A3D component trees, and the IDE, IPL and COL files compiled from them."""

from ..game import Format, Game

GAME = Game(key="gta3", label="GTA III", formats=())
