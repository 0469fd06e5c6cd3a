"""Painkiller: PKMDL models and ANI animations."""

from ..game import Format, Game, Property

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
        Format((".pkmdl",), "PKMDL model", codec="pkmdl", adapter="pkmdl"),
        Format((".ani",), "ANI animation", codec="ani", adapter="ani", role="animation"),
    ),
    export_options=(ALL_ACTIONS,),
)
