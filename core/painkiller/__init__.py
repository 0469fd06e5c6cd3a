"""Painkiller: PKMDL models and ANI animations."""

from ..game.declaration import Format, Game
from ..scene.properties import Property

ALL_ACTIONS = Property(
    "all_actions",
    "All Actions",
    False,
    "Write every action beside the model as model.action.ani, also those that you did not edit",
)

GAME = Game(
    key="painkiller",
    label="Painkiller",
    formats=(
        Format((".pkmdl",), "PKMDL model"),
        Format((".ani",), "ANI animation"),
    ),
    export_options=(ALL_ACTIONS,),
)
