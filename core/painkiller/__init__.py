"""Painkiller: PKMDL models, ANI animations, MPK levels and DAT items."""

from ..game.declaration import ALL_ACTIONS, Format, Game
from ..scene.properties import Property
from .properties import SECTIONS

_ALL_ACTIONS = Property(
    ALL_ACTIONS,
    "All Actions",
    False,
    "Write every action beside the model as model.action.ani, also those that you did not edit",
    extensions=(".pkmdl", ".ani"),
)


def _opens_with_names(head: bytes) -> bool:
    """A count, and then the file's own name. Other games' DATs are text or compiled scripts."""
    count, length = (int.from_bytes(head[at : at + 4], "little") for at in (0, 4))
    name = head[8 : 8 + length]
    return 1 < count < 1 << 20 and len(name) == length > 1 and name[-1] == 0 and min(name[:-1]) > 31


GAME = Game(
    key="painkiller",
    label="Painkiller",
    formats=(
        Format((".pkmdl",), "PKMDL model"),
        Format((".ani",), "ANI animation"),
        Format((".mpk",), "MPK level"),
        Format((".dat",), "DAT item or map", recognises=_opens_with_names),
    ),
    sections=SECTIONS,
    export_options=(_ALL_ACTIONS,),
)
