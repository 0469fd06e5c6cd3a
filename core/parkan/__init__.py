"""Parkan: Iron Strategy: WEAR material tables and the NRes archives that hold them."""

from ..game import Format, Game
from . import properties

GAME = Game(
    key="parkan",
    label="Parkan",
    formats=(
        Format((".wea",), "WEAR material table", codec="wear", adapter="wear", role="slots"),
        Format(
            (".lib", ".rlb", ".dlb", ".res", ".trf"),
            "NRes archive",
            codec="nres",
            adapter="nres",
            role="slots",
        ),
    ),
    sections=properties.SECTIONS,
    import_options=properties.IMPORT_OPTIONS,
    export_options=properties.EXPORT_OPTIONS,
)
