"""The arguments that import and export share."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

from ..core.errors import FormatError
from ..core.formats import GAMES
from ..core.game.declaration import Game
from ..core.scene.properties import Property

Direction = Literal["import_options", "export_options"]
SCALE_LIMITS = (1e-6, 1e6)


@cache
def all_options(direction: Direction) -> dict[str, Property]:
    return {each.key: each for game in GAMES.values() for each in getattr(game, direction)}


def game_options(game: Game, direction: Direction, given: Mapping[str, Any]) -> dict[str, Any]:
    """A value for each option of the game. Other games' options are accepted and ignored."""
    if unknown := given.keys() - all_options(direction).keys():
        raise TypeError(f"unknown option {', '.join(sorted(unknown))}")
    return {each.key: each.of(given) for each in getattr(game, direction)}


def checked_scale(scale: float | None) -> float:
    """0 stands for the default."""
    if scale and not SCALE_LIMITS[0] <= scale <= SCALE_LIMITS[1]:
        raise FormatError(f"a scale of {scale:g} is not from {SCALE_LIMITS[0]:g} to a million")
    # An operator's 0.01 arrives rounded to 32 bits.
    return float(f"{scale or 0:.7g}")
