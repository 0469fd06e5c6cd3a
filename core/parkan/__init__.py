"""Parkan: Iron Strategy: WEAR material tables and the NRes archives that hold them."""

from ..game import Format, Game

GAME = Game(key="parkan", label="Parkan", formats=())
