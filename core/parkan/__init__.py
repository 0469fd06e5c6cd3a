"""Parkan: Iron Strategy: MSH models, WEAR material tables and the NRes archives that hold them."""

from ..game.declaration import Format, Game
from . import properties

GAME = Game(
    key="parkan",
    label="Parkan",
    formats=(
        Format((".msh",), "MSH model", recognises=lambda head: head.startswith(b"NRes")),
        Format((".wea",), "WEAR material table"),
        Format(properties.LIBRARIES, "NRes archive"),
    ),
    sections=properties.SECTIONS,
    import_options=properties.IMPORT_OPTIONS,
    export_options=properties.EXPORT_OPTIONS,
)
