"""Morrowind: NIF models and KF animations, version 4.0.0.2."""

from ..game.declaration import Format, Game
from .bone_names import MIRROR_NAMES
from .keywords import BOUNDING_BOX, TYPES_BY_NAME
from .properties import CREATURE_FILES, SECTIONS

GAME = Game(
    key="morrowind",
    label="Morrowind",
    scale=0.01,
    formats=(
        Format((".nif",), "NIF model"),
        Format((".kf",), "KF animation"),
    ),
    sections=SECTIONS,
    import_options=(MIRROR_NAMES,),
    export_options=(CREATURE_FILES,),
    unrendered_names=(BOUNDING_BOX, *TYPES_BY_NAME),
)
