"""Morrowind: NIF models and KF animations, version 4.0.0.2."""

from ..game import Format, Game
from .properties import CREATURE_FILES, SECTIONS

GAME = Game(
    key="morrowind",
    label="Morrowind",
    scale=0.01,
    formats=(
        Format((".nif",), "NIF model", codec="nif", adapter="nif", animated=True),
        Format((".kf",), "KF animation", codec="nif", adapter="kf", role="animation"),
    ),
    sections=SECTIONS,
    export_options=(CREATURE_FILES,),
)
