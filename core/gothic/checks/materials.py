"""Material names and textures, in source and compiled files alike."""

from ...context import Context
from ...game import rules
from ...game.rules import Findings, Part
from ...text import shown
from ..texture_names import MAX_SET_NUMBERS, channels, set_member
from ..textures import locate

GAP_SEARCH = 16
"""How many numbers past a missing texture are tried for a later member of its set."""


def material(part: Part, context: Context, *textures: str) -> Findings:
    if len(part.name) == 1:
        message = "a material name of one character crashes the game when worlds are merged"
        yield part.error(message, "Give it a longer name")
    for name in filter(None, textures):
        yield from texture(part, name, context)


def texture(part: Part, name: str, context: Context) -> Findings:
    if not locate(name, context):
        yield rules.missing_texture(part, name, "_work/Data/Textures")
        return
    numbers = channels(name)
    is_alone = True
    for letter, own in numbers.items():
        present = _members(name, letter, own, context)
        is_alone &= len(present) == 1
        gap = next((index for index, number in enumerate(present) if index != number), None)
        if gap is not None:
            lacking = shown(set_member(name, letter, gap))
            message = f"the set of {shown(name)} lacks {lacking}, so the game misses later ones"
            yield part.warning(message, "Number the set from 0, with no gap")
    if numbers and is_alone:
        message = f"{shown(name)} is named like one of a set, but no other was found"
        yield part.warning(message, "Drop the letter and number from a single texture's name")


def _members(name: str, letter: str, own: int, context: Context) -> list[int]:
    present, number = {own}, 0
    last = min(own, MAX_SET_NUMBERS)
    while number <= min(last + GAP_SEARCH, MAX_SET_NUMBERS):
        if locate(set_member(name, letter, number), context):
            present.add(number)
            last = max(last, number)
        number += 1
    return sorted(present)
