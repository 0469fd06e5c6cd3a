"""The ASC files that a script names, and the frames that it cuts from them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...context import Context
from ...errors import FormatError
from ...game import rules
from ...game.rules import Findings, Part
from ...text import shown
from ..codecs import asc, mds, mms
from ..codecs.script import Definition, Script
from ..folders import find_source

_HEAD_BYTES = 4096
_SCENE = re.compile(rb'(?i)\*SCENE\s*+\{(?>"[^"\r\n]*+"|[^}"])*\}')


@dataclass
class Sources:
    context: Context
    _paths: dict[str, Path | None] = field(default_factory=dict)
    _timings: dict[Path, asc.Timing | None] = field(default_factory=dict)
    _missing: set[str] = field(default_factory=set)

    def path(self, name: str) -> Path | None:
        if name not in self._paths:
            self._paths[name] = find_source(self.context, name)
        return self._paths[name]

    def present(self, part: Part, name: str) -> Findings:
        """Names each missing file once."""
        if name.upper() not in self._missing and not self.path(name):
            self._missing.add(name.upper())
            remedy = "Put it under _work/Data/Anims, unless the game has it compiled"
            yield part.warning(f"the source {shown(name)} was not found", remedy)

    def cut(self, part: Part, animation: mds.Ani | mms.MorphAni) -> Findings:
        first, last, name = animation.first_frame, animation.last_frame, animation.source
        if 0 <= last < first:
            message = f"its last frame, {last}, is before its first, {first}"
            yield part.error(message, "Swap them, or write -1 for the source's last")
        if animation.fps <= 0:
            yield part.error(f"it plays at {animation.fps:g} frames a second", "Raise the rate")
        yield from self.present(part, name)
        timing = self._timing(self.path(name))
        if timing and (frame := max(first, last)) > timing.last_frame:
            message = f"it uses frame {frame}, but {shown(name)} ends at {timing.last_frame}"
            yield part.warning(message, "Correct the range, or write -1 for the source's last")

    def _timing(self, path: Path | None) -> asc.Timing | None:
        if path is None:
            return None
        if path not in self._timings:
            document = self.context.outputs.get(path) or _head_of(path, self.context)
            self._timings[path] = document.timing if document else None
        return self._timings[path]


def _head_of(path: Path, context: Context) -> asc.Document | None:
    """Only the *SCENE block, since a script can name a thousand large files."""
    try:
        found = _SCENE.search(context.lookup.read(path, _HEAD_BYTES))
        return asc.parse(found[0]) if found else None
    except FormatError:
        return None


def part_of(animation: Definition) -> Part:
    return rules.at_line("animation", animation.name, animation.line)


def statements(script: Script, animations: Iterable[Definition]) -> Findings:
    for statement in script.unknown:
        part = rules.at_line("", "", statement.line)
        yield part.warning(f"{shown(statement.keyword)} is no known keyword", "Check its spelling")
    seen: dict[str, Definition] = {}
    for animation in animations:
        if " " in animation.name:
            yield part_of(animation).warning("the game allows no space in its name", "Rename it")
        if seen.setdefault(animation.name.upper(), animation) is not animation:
            message = "an earlier animation has this name, and the game keeps only one"
            yield part_of(animation).warning(message, "Rename or remove one")
