"""Painkiller: PKMDL models and ANI animations."""

from ..game.declaration import Format, Game
from ..scene.properties import Property

ALL_ACTIONS = Property(
    "all_actions",
    "All Actions",
    False,
    "Also write every action of the model beside it, as model.action.ani",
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
