"""The ASC files that a script names: finding them, and writing edits back into them."""

from functools import partial
from itertools import count
from pathlib import Path

from ....changes import Changes
from ....context import Context, by_extension
from ....errors import FormatError
from ....files.saving import digest
from ....report import Report
from ....scene import Animation, Floats, Scene
from ....scene.transforms import IDENTITY
from ....text import TakenNames
from ...codecs import asc
from ...folders import find_source, nearest, own_folder, source_name
from ...properties import RESTORE_SOURCES, WRITE_SOURCES
from ..asc.nodes import ModelWriter
from ..asc.samples import Clock
from ..asc.timeline import write_timeline
from ..names import file_stem

_ASC = by_extension(asc=asc.parse)


class Sources:
    """Reads each file once, so that several edits reach the same Document."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._documents: dict[str, asc.Document | None] = {}
        self._clocks: dict[str, Clock] = {}
        self._failures: dict[str, str] = {}
        self._added = TakenNames()

    def get(self, source: str) -> asc.Document | None:
        key = source_name(source).upper()
        if key not in self._documents:
            self._documents[key] = None
            find = partial(find_source, self.context, source)
            try:
                if document := self.context.companion(key, find, _ASC):
                    self._clocks[key] = Clock.of(document)
                    self._documents[key] = document
            except FormatError as error:
                error.path = error.path or source_name(source)
                self._failures[key] = str(error)
        return self._documents[key]

    def model(self) -> str:
        """The file that is shown, which is the first that import could read; empty for none."""
        read = list(self.context.companions.items())
        return next((path.name for key, (path, _) in read if self.get(key)), "")

    def saved_model(self) -> asc.Document | None:
        path = self._target(self.model())
        return self.context.read(path, _ASC) if self.context.lookup.is_file(path) else None

    def has_saved_model(self) -> bool:
        """Whether the model's file holds an edit that we wrote, and not somebody else."""
        saved = self.context.source.saved if self.context.source else ()
        if not saved or not (model := self.model()):
            return False
        path, lookup = self._target(model), self.context.lookup
        return lookup.is_file(path) and digest(lookup.read(path)) in saved

    def clock(self, source: str) -> Clock:
        """Of a file that `get` has found."""
        return self._clocks[source_name(source).upper()]

    def report_missing(self, source: str, loss: str, report: Report) -> None:
        name = source_name(source)
        cause = self._failures.get(name.upper()) or (
            f"{name} was not found. Put it in the script's folder or below it, or set the game's "
            "data folder in the preferences"
        )
        report.warn(f"Opened without {loss}: {cause}")

    def _target(self, name: str) -> Path:
        """The file that the script finds in its own mod. One of the game's is copied beside it."""
        folder = own_folder(self.context)
        own_trees = [folder, *self.context.lookup.above(self.context.path, "anims")]
        return nearest(self.context, [name], own_trees) or folder / name

    def may_write(self, name: str, what: str) -> bool:
        """Whether edits may go into an ASC that exists. They do unless the user says no."""
        if WRITE_SOURCES.of(self.context.options):
            return True
        self.context.report.warn(
            f"{what} are not written: they belong in {source_name(name)}. "
            f'Export again with "{WRITE_SOURCES.label}" on'
        )
        return False

    def write(self, source: str) -> None:
        path, _ = self.context.companions[source_name(source).upper()]
        self.context.outputs[self._target(path.name)] = self.get(source)

    def unopened(self, source: str) -> asc.Document | None:
        """A file that import did not need, as it is now. It is saved with the others."""
        if (path := find_source(self.context, source)) is None:
            return None
        target = self._target(path.name)
        if target not in self.context.outputs:
            data = self.context.lookup.read(path)
            self.context.outputs[target] = _ASC(data, path)
            self.context.originals[target] = digest(data)
        return self.context.outputs[target]

    def restore_on_request(self) -> None:
        context = self.context
        if not RESTORE_SOURCES.of(context.options):
            return
        for path, data in context.companions.values():
            target = self._target(path.name)
            if target not in context.outputs and context.lookup.is_file(target):
                context.outputs[target] = _ASC(data, path)
                context.originals[target] = digest(context.lookup.read(target))

    def free_name(self, *words: str) -> str:
        """A name for a new file, which the script does not use yet."""
        stem = file_stem("_".join(words))
        names = (f"{self._added.take(stem)}.ASC" for _ in count())
        return next(name for name in names if name.upper() not in self.context.companions)

    def add(
        self, name: str, scene: Scene, animation: Animation | None, turn: Floats = IDENTITY
    ) -> None:
        document = asc.Document()
        clock = Clock.of(document)
        model = ModelWriter(document, Changes(Scene(), scene), self.context.report, turn)
        model.write()
        write_timeline(model, clock, animation)
        self.context.outputs[self._target(name)] = document
