"""What a texture's name and path tell the game. Panels use it, so it needs no numpy."""

import re
from pathlib import PureWindowsPath

from ..text import code_page

COMPILED_ENDING = "-C.TEX"
FRAME = "A"
CHANNEL_LABELS = {"V": "Variation", "C": "Skin Tone", FRAME: "Frame"}
MAX_SET_NUMBERS = 1000
"""How far the numbers of one channel are followed."""

_CHANNEL = re.compile(r"_([A-Z])([0-9]{1,6})(?=_|$)")
_FOLDER_WIDTHS = {str(1 << power) for power in range(3, 14)}
_HINTS = {
    "16bit": "not compressed, with 16 bits a pixel",
    "32bit": "not compressed, with 32 bits a pixel",
    "nomip": "no mipmaps",
}


def stem_of(name: str) -> str:
    """What the game knows a texture by: `Wood.tga` and `_compiled/WOOD-C.TEX` are both `WOOD`."""
    last_part = code_page.upper(PureWindowsPath(name).name)
    if last_part.endswith(COMPILED_ENDING):
        return last_part.removesuffix(COMPILED_ENDING)
    return PureWindowsPath(last_part).stem


def game_name(name: str) -> str:
    """An image's name or path as a compiled material holds it."""
    stem = stem_of(name)
    return f"{stem}.TGA" if stem else ""


def source_spelling(name: str, path: str) -> str:
    """What an ASC or a 3DS calls a texture. The name of a TGA stays as it was spelled."""
    return name if name.lower().endswith(".tga") else game_name(name or path)


def channels(name: str) -> dict[str, int]:
    """By letter: `HUM_BODY_V2_C3.TGA` is number 2 of V and number 3 of C."""
    return {letter: int(number) for letter, number in _CHANNEL.findall(stem_of(name))}


def set_member(name: str, letter: str, number: int) -> str:
    """The texture of the same set that has this number in one channel."""

    def renumbered(channel: re.Match[str]) -> str:
        return f"_{letter}{number}" if channel[1] == letter else channel[0]

    return f"{_CHANNEL.sub(renumbered, stem_of(name))}.TGA"


def hints(path: str) -> list[str]:
    """How the words in a TGA's path make the game compile it."""
    parts = [part.lower() for part in PureWindowsPath(path).parts]
    if "textures" in parts:
        parts = parts[len(parts) - parts[::-1].index("textures") :]
    found = [f"{word}: {hint}" for word, hint in _HINTS.items() if any(word in p for p in parts)]
    widths = (folder for folder in parts[:-1] if folder in _FOLDER_WIDTHS)
    return found + [f"{width}: a hand-made mipmap, {width} pixels wide" for width in widths]
