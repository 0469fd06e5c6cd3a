"""The game says `Bip01 L Hand`, while Blender mirrors only names like `Bip01 Hand.L`."""

import re

from ..scene.properties import Property

MIRROR_NAMES = Property(
    "mirror_bone_names",
    "Mirrorable Bone Names",
    False,
    "Show Bip01 L Hand as Bip01 Hand.L, for Symmetrize, X-Axis Mirror and flipped poses. "
    "Files get the game's spelling",
)

_IN_GAME = re.compile(r"(Bip\d+) ([LR]) (.+)", re.IGNORECASE)
_IN_BLENDER = re.compile(r"(Bip\d+) (.+)\.([LR])(\.\d{3,})?", re.IGNORECASE)


def mirrorable(name: str) -> str:
    parts = _IN_GAME.fullmatch(name)
    return parts.expand(r"\1 \3.\2") if parts else name


def game_spelling(name: str) -> str:
    parts = _IN_BLENDER.fullmatch(name)
    return parts.expand(r"\1 \3 \2\4") if parts else name
