"""Morrowind: NIF models and KF animations, version 4.0.0.2."""

from ..game import Format, Game

GAME = Game(
    key="morrowind",
    label="Morrowind",
    scale=0.01,
    formats=(
        Format((".nif",), "NIF model", codec="nif"),
        Format((".kf",), "KF animation", codec="nif"),
    ),
)
