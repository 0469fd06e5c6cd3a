"""The IDE, IPL and COL of a district, and the files that they go to."""

from functools import cached_property
from pathlib import Path
from typing import Any

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....game.rules import listed
from ...codecs import col, ide, ipl
from ...codecs.sections import SectionFile
from ...properties import ALL_THREE
from ..district.models import NO_COMPONENT, District, Model
from ..reading.companions import stored_companions
from .col import save_collision
from .ide import save_definitions
from .ids import assign_ids
from .ipl import write_instances
from .library import Collisions, Definitions, Library

_HOLDS = {
    ".ipl": "an IPL holds the place",
    ".ide": "an IDE holds the attributes",
    ".col": "a COL holds the collision",
}


class Compiler:
    def __init__(self, changes: Changes, document: Any, context: Context) -> None:
        self.context = context
        self.report = context.report
        self.district = District(changes, document, context)
        self.source = self.district.source.document
        self.is_saving = document is not None
        self.all_three = ALL_THREE.of(context.options)

    def write(self, kind: str) -> Any:
        """The Document for the path that the user named. Others go in the context's outputs."""
        path = self.context.path
        if not self.district.placements and not self.is_saving:
            raise FormatError(NO_COMPONENT)
        files = self._files(kind, path)
        if path not in files:
            raise FormatError(f"none of the models has anything for a {kind[1:].upper()} file")
        document = files.pop(path)
        if self.all_three:
            self._add_outputs(files)
            self._write_others(kind)
        else:
            self._report_unwritten(kind, files)
        return document

    def write_beside_a3d(self) -> None:
        if self.all_three:
            self._write_others(".a3d")
        elif isinstance(self.source, SectionFile):
            documents = [self.source, *self._companions(".ide").values()]
            names = dict.fromkeys(name for each in documents for name in each.row_counts())
            lost = [
                name for name in names if name not in (*ipl.Document.TYPED, *ide.Document.TYPED)
            ]
            sections = f", nor the sections {listed(lost)}" if lost else ""
            self.report.note(f"An A3D holds no model ids{sections}")

    def _write_others(self, written: str) -> None:
        path = self.context.path
        for kind in _HOLDS:
            if kind != written:
                beside = self.context.lookup.first_file([path.parent], [path.stem + kind])
                spelled = kind.upper() if path.suffix.isupper() else kind
                if beside is None or self._may_replace(kind, beside):
                    self._add_outputs(self._files(kind, beside or path.with_suffix(spelled)))

    def _may_replace(self, kind: str, path: Path) -> bool:
        """An IDE or COL opened alone knows nothing of what the other two files hold."""
        own = {ide.Document: ".ide", col.Document: ".col"}.get(type(self.source), kind)
        if kind == own:
            return True
        opened = f"The {own[1:].upper()} was opened without {path.name}"
        if self._edited(kind):
            self.report.warn(f"{opened}, which is replaced whole. Open the IPL to edit a map")
            return True
        self.report.note(f"{opened}, which stays as it is")
        return False

    def _add_outputs(self, files: dict[Path, Any]) -> None:
        for path, document in files.items():
            self.context.outputs[path] = document

    def _files(self, kind: str, path: Path) -> dict[Path, Any]:
        if kind == ".ipl":
            return {path: write_instances(self.district, self._ids)}
        if kind == ".ide" and isinstance(self.source, ide.Document):
            save_definitions(self.source, self._ids, self.report)
            return {path: self.source}
        if kind == ".col" and isinstance(self.source, col.Document):
            save_collision(self.source, self.district.own_models(), self.report)
            return {path: self.source}
        library: Library
        if kind == ".ide":
            library = Definitions(self.district, self._companions(kind), self._ids)
        else:
            library = Collisions(self.district, self._companions(kind))
        return library.files(path)

    def _companions(self, kind: str) -> dict[Path, Any]:
        return stored_companions(kind, self.district.source.companions)

    @cached_property
    def _ids(self) -> dict[Model, int]:
        district = self.district
        saves_ide = isinstance(self.source, ide.Document) and (self.is_saving or self.all_three)
        models = district.own_models() if saves_ide else district.models
        ids = assign_ids(models, lambda: self._companions(".ide").values(), self.context)
        return {model: ids[model] for model in models}

    def _edited(self, kind: str) -> list[str]:
        """The objects with edits that only this kind of file holds."""
        placements = self.district.placements
        if kind == ".ipl":
            return [each.label for each in placements if each.moved and each.was]
        if kind == ".col":
            return [each.label for each in placements if each.collision_edited]
        edited = [each.label for each in placements if each.attributes_edited]
        return edited + self._undefined() if isinstance(self.source, ipl.Document) else edited

    def _report_unwritten(self, written: str, files: dict[Path, Any]) -> None:
        tell = self.report.warn if self.is_saving else self.report.note
        for kind, holds in _HOLDS.items():
            if kind != written and (names := listed(dict.fromkeys(self._edited(kind)))):
                tell(f'Only {holds} of {names}. To write it, turn on "{ALL_THREE.label}"')
        if files:
            names = listed(path.name for path in files)
            self.report.warn(f'Edits to {names} are not written. Turn on "{ALL_THREE.label}"')

    def _undefined(self) -> list[str]:
        """New models, which the game does not know yet."""
        new = [model for model in self.district.models if model.with_attributes.renamed]
        documents = self._companions(".ide").values() if new else ()
        known = {row.model.lower() for each in documents for row in each.definitions}
        return [model.name for model in new if model.key not in known]
