"""The ASC files that a script names: finding them, and writing edits back into them."""

import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from ...changes import Changes
from ...context import Context
from ...errors import FormatError
from ...report import Report
from ...scene import Animation, Floats, Scene
from ..codecs import asc
from ..properties import WRITE_SOURCES
from .asc_nodes import ModelWriter
from .asc_samples import Clock
from .asc_timeline import write_timeline

_UNDER_GAME_FOLDER = ("_work/data/anims", "data/anims", "anims")
_NOT_IN_FILE_NAMES = re.compile(r"[^A-Za-z0-9_-]")


def file_name(source: str) -> str:
    """The game knows a source by its file name alone."""
    name = PureWindowsPath(source).name
    return name if name.upper().endswith(".ASC") else f"{name}.ASC"


class Sources:
    """Reads each file once, so that several edits reach the same Document."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._documents: dict[str, asc.Document | None] = {}
        self._clocks: dict[str, Clock] = {}
        self._failures: dict[str, str] = {}
        self._added: set[str] = set()

    def get(self, source: str) -> asc.Document | None:
        key = file_name(source).upper()
        if key not in self._documents:
            self._documents[key] = None
            try:
                if document := self.context.companion(key, lambda: self._find(key)):
                    self._clocks[key] = Clock.of(document)
                    self._documents[key] = document
            except FormatError as error:
                error.path = error.path or file_name(source)
                self._failures[key] = str(error)
        return self._documents[key]

    def model(self) -> str:
        """The file that is shown, which is the first that import could read; empty for none."""
        read = list(self.context.companions.items())
        return next((path.name for key, (path, _) in read if self.get(key)), "")

    def clock(self, source: str) -> Clock:
        """Of a file that `get` has found."""
        return self._clocks[file_name(source).upper()]

    def report_missing(self, source: str, loss: str, report: Report) -> None:
        name = file_name(source)
        cause = self._failures.get(name.upper()) or (
            f"{name} was not found. Put it in the script's folder or below it, or set the game's "
            "data folder in the preferences"
        )
        report.warn(f"Opened without {loss}: {cause}")

    def _find(self, name: str) -> Path | None:
        found = (self.context.lookup.anywhere_under(tree, name) for tree in self._trees())
        return self._beside(name) or next((path for path in found if path and path.is_file()), None)

    def _beside(self, name: str) -> Path | None:
        return self.context.lookup.first_file([self.context.path.absolute().parent], [name])

    def _trees(self) -> Iterator[Path]:
        lookup = self.context.lookup
        yield self.context.path.absolute().parent
        yield from lookup.above(self.context.path, "anims")
        for folder in self.context.data_folders:
            inside = (lookup.find(folder, name) for name in _UNDER_GAME_FOLDER)
            yield next(filter(None, inside), folder)

    def _target(self, name: str) -> Path:
        """Nothing is written outside the script's folder."""
        folder = self.context.path.absolute().parent
        below = self._beside(name) or self.context.lookup.anywhere_under(folder, name)
        return below or folder / name

    def may_write(self, name: str, what: str) -> bool:
        """Whether edits may go into an ASC that exists. If not, the user is told."""
        if WRITE_SOURCES.of(self.context.options):
            return True
        self.context.report.warn(
            f"{what} are not written: they belong in {file_name(name)}. "
            f'Export again with "{WRITE_SOURCES.label}" on'
        )
        return False

    def write(self, source: str) -> None:
        path, _ = self.context.companions[file_name(source).upper()]
        self._output(path.name, self.get(source))

    def free_name(self, *words: str) -> str:
        """A name for a new file, which the script does not use yet."""
        stem = _NOT_IN_FILE_NAMES.sub("_", "_".join(words))[:100]
        name, number = f"{stem}.ASC", 1
        while name.upper() in self.context.companions or name.upper() in self._added:
            number += 1
            name = f"{stem}_{number}.ASC"
        self._added.add(name.upper())
        return name

    def add(self, name: str, scene: Scene, animation: Animation | None, turn: Floats) -> None:
        """A new file. One of that name is replaced only on request."""
        if self._target(name).exists() and not self.may_write(name, "New meshes and keys"):
            return
        document = asc.Document()
        clock = Clock.of(document)
        model = ModelWriter(document, Changes(Scene(), scene), self.context.report, turn)
        model.write()
        write_timeline(model, clock, animation)
        self._output(name, document)

    def _output(self, name: str, document: asc.Document | None) -> None:
        self.context.outputs[self._target(name)] = document
        self.context.report.note(f"Also wrote {self._target(name).name}")
