"""Finding a texture as the game does: compiled or as a TGA, and with the rest of its set."""

from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..context import Context, FoundImage
from ..errors import about_file
from .codecs import tex
from .compiled_properties import TEXTURE_FPS
from .folders import nearest, trees
from .texture_names import COMPILED_ENDING, FRAME, MAX_SET_NUMBERS, channels, set_member, stem_of

_USUAL_FPS = 15.0


def find(name: str, context: Context) -> FoundImage | None:
    path = locate(name, context)
    if path is None:
        return None
    if path.suffix.lower() != ".tex":
        return FoundImage(path)
    with about_file(path):
        return FoundImage(path, tex.to_image_file(tex.parse(context.lookup.read(path))))


def locate(name: str, context: Context) -> Path | None:
    """The nearest file for the name. Of two that are as near, the game shows the compiled one."""
    stem = stem_of(name)
    if not stem:
        return None
    own = context.path
    is_own = own.suffix.lower() == ".tex" and stem_of(own.name).lower() == stem.lower()
    if is_own and context.lookup.is_file(own):
        return own
    return nearest(context, (stem + COMPILED_ENDING, f"{stem}.TGA"), trees(context, "textures"))


def members(name: str, letter: str, context: Context) -> list[str]:
    """Those of one channel that the game finds: it counts from 0 and stops at the first gap."""
    names = (set_member(name, letter, number) for number in range(MAX_SET_NUMBERS))
    return list(takewhile(lambda each: locate(each, context), names))


def frames(name: str, properties: Mapping[str, Any], context: Context) -> tuple[list[str], float]:
    """The textures that the game plays in turn in place of this one. A TEX shows itself alone."""
    plays = FRAME in channels(name) and context.path.suffix.lower() != ".tex"
    return members(name, FRAME, context) if plays else [], frame_rate(properties)


def frame_rate(properties: Mapping[str, Any]) -> float:
    """Of a material with these properties."""
    rate: float = TEXTURE_FPS.of(properties)
    return rate if 0 < rate <= 1000 else _USUAL_FPS
