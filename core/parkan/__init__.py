"""Parkan: Iron Strategy: WEAR material tables and the NRes archives that hold them."""

from ..game import Format, Game

GAME = Game(
    key="parkan",
    label="Parkan",
    formats=(
        Format((".wea",), "WEAR material table", codec="wear"),
        Format((".lib", ".rlb", ".dlb", ".res", ".trf"), "NRes archive", codec="nres"),
    ),
)
