"""Painkiller: PKMDL models and ANI animations."""

from ..game import Format, Game

GAME = Game(
    key="painkiller",
    label="Painkiller",
    formats=(
        Format((".pkmdl",), "PKMDL model", codec="pkmdl"),
        Format((".ani",), "ANI animation", codec="ani"),
    ),
)
