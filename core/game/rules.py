"""The rules that every game has, and the way from a file to those beside it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..context import Context, Parse
from ..errors import FormatError
from ..report import Finding, counted
from ..scene import Floats, Ints
from ..text import shown

Findings = Iterator[Finding]

WEIGHT_TOLERANCE = 0.02
KEPT_NEIGHBOURS = 256
_PATH_SHOWN = 40


class Part(NamedTuple):
    """Something that can be at fault. Without a noun it is the whole file."""

    noun: str = ""
    name: str = ""
    within: str = ""
    """Its line or block."""

    @property
    def place(self) -> str:
        named = f"{self.noun} {shown(self.name)}" if self.name else self.noun
        return ", ".join(filter(None, (self.within, named)))

    def error(self, message: str, remedy: str) -> Finding:
        return Finding("error", message, self.place, f"{remedy}.", self.name)

    def warning(self, message: str, remedy: str) -> Finding:
        return Finding("warning", message, self.place, f"{remedy}.", self.name)

    def note(self, message: str, remedy: str) -> Finding:
        return Finding("note", message, self.place, f"{remedy}.", self.name)


FILE = Part()


def at_line(noun: str, name: str, line: int | None) -> Part:
    return Part(noun, name, f"line {line}" if line else "")


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def not_a_number(part: Part, what: str) -> Finding:
    message = f"a value in its {what} is infinite or not a number"
    return part.error(message, "Set it again, or remove what holds it")


def finite(part: Part, **values: Any) -> Findings:
    """Each keyword names its values in the message."""
    for what, numbers in values.items():
        if numbers is not None and not np.isfinite(numbers).all():
            yield not_a_number(part, what.replace("_", " "))


def times_in_order(part: Part, times: Floats, what: str = "key") -> Findings:
    backwards = times[1:] < times[:-1]
    if backwards.any():
        key = int(backwards.argmax()) + 1
        message = f"{what} {key} at {times[key]:g} follows one at {times[key - 1]:g}"
        yield part.error(message, "Put the keys in the order of their times")


def skin_weights(part: Part, vertices: Ints, weights: Floats, count: int) -> Findings:
    """`vertices`, all below `count`, and `weights` have one entry an influence."""
    totals = np.bincount(vertices, weights, count)
    if not np.isfinite(totals).all():
        yield not_a_number(part, "bone weights")
        return
    if weights.min(initial=0) < -WEIGHT_TOLERANCE:
        vertex = vertices[weights.argmin()]
        yield part.warning(f"vertex {vertex} has a negative weight", "Paint it again")
    wrong = np.flatnonzero(np.abs(totals - 1) > WEIGHT_TOLERANCE)
    loose, uneven = wrong[totals[wrong] == 0], wrong[totals[wrong] != 0]
    if len(loose):
        some = counted(len(loose), "vertex", "vertices")
        yield part.warning(f"no bone holds {some}, first vertex {loose[0]}", "Weight them")
    if len(uneven):
        some = counted(len(uneven), "vertex", "vertices")
        first = f"vertex {uneven[0]} has {totals[uneven[0]]:.3g}"
        yield part.warning(f"the weights of {some} do not add up to 1: {first}", "Normalise them")


def missing_texture(part: Part, name: str, folder: str) -> Finding:
    """Only a warning, since it may come with the game or with another mod."""
    remedy = f"Put it under {folder}, unless it comes with a game or a mod that was not searched"
    short = name if len(name) <= _PATH_SHOWN else f"...{name[3 - _PATH_SHOWN :]}"
    finding = part.warning(f"the texture {shown(short)} was not found", remedy)
    return replace(finding, missing_texture=name)


def neighbour(context: Context, path: Path | None, parse: Parse) -> Any:
    """Another file's Document, as an export is about to leave it; None if it cannot be read."""
    if path is None:
        return None
    # A Lookup lasts for one run, so a model is read once for all of its animations.
    known: dict[Path, Any] = context.lookup.once(neighbour, dict)
    if path not in known:
        if len(known) == KEPT_NEIGHBOURS:
            known.clear()
        try:
            known[path] = context.read(path, parse)
        except FormatError:
            known[path] = None
    return known[path]
