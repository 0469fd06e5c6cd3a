"""Which of a district's files an export writes."""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....text import listed
from ...codecs import a3d, col, ide, ipl
from ...codecs.sections import SectionFile
from ...installation import beside, loaded
from ...properties import ALL_THREE
from ..district.models import NO_COMPONENT, District, Model
from ..district.placements import Placement
from ..reading.companions import named_records, stored_companions
from . import dat
from .col import save_collision
from .ide import save_definitions
from .ids import assign_ids
from .ipl import write_instances
from .records import write_collision, write_definitions
from .tables import Tables
from .visible_models import write_models

_KINDS = {ide.Document: ".ide", col.Document: ".col", ipl.Document: ".ipl", a3d.Document: ".a3d"}
_HAS_EDIT: dict[str, Callable[[Placement], bool]] = {
    ".ipl": lambda each: each.moved,
    ".ide": lambda each: each.attributes_edited or each.lights_edited,
    ".col": lambda each: each.collision_edited,
}


class Compiler:
    def __init__(self, changes: Changes, document: Any, context: Context, kind: str) -> None:
        """`kind` is the extension of the file that the user named."""
        self.context = context
        self.report = context.report
        self.kind = kind
        self.district = district = District(changes, document, context)
        self.source = self.district.source.document
        self.source_kind = _KINDS.get(type(self.source), "")
        self.is_saving = document is not None
        self.all_three = ALL_THREE.of(context.options)
        # With `self` in it, a whole map would wait for the cycle collector.
        self._tables = cache(lambda each: Tables(district, each, named=each == kind))

    def write(self) -> Any:
        """The Document for the path that the user named. Others go in the context's outputs."""
        district, path = self.district, self.context.path
        if not (district.placements or district.zones or self.is_saving):
            raise FormatError(NO_COMPONENT)
        files = self._files(self.kind)
        if path not in files:
            raise FormatError(
                f"none of the models has anything for a {self.kind[1:].upper()} file, "
                "or the game's other files hold it already"
            )
        document = files.pop(path)
        self.context.outputs |= files
        self.write_others()
        return document

    def write_others(self) -> None:
        """Those that hold an edit, or that the named file is of no use without."""
        for kind in (".ide", ".col", ".ipl"):
            if kind != self.kind and self._is_wanted(kind):
                self.context.outputs |= self._files(kind)
        if self.kind != ".col" or self.source_kind or self.all_three:
            write_models(self.district)
        # A copy of a district that the game loads would show everything twice.
        is_copy = self.district.source.path in loaded(self.context, ".ipl")
        dat.list_new_files(self.context, may_be_new=not (is_copy or self._is_alone))
        if self.kind == ".a3d" and not self.all_three:
            self._report_what_an_a3d_lacks()

    def _is_wanted(self, kind: str) -> bool:
        if self._is_alone and kind != self.source_kind:
            return self._is_wanted_beside_a_lone_file(kind)
        if self.all_three:
            return True
        # An A3D holds all that the other three do. New objects are a district only in an IPL.
        if self.kind == ".a3d" or not (self.source_kind or self.kind == ".ipl"):
            return False
        if self.kind == ".ipl" and self.source_kind == ".a3d" and dat.home(self.context):
            return True  # The game would load the IPL, and crash on a model that it lacks.
        has_zones = kind == ".ipl" and any(zone.edited for zone in self.district.zones)
        return has_zones or bool(self._edited(kind))

    @property
    def _is_alone(self) -> bool:
        """An IDE or COL was opened by itself, and knows nothing of what the other files hold."""
        return self.source_kind in (".ide", ".col")

    def _is_wanted_beside_a_lone_file(self, kind: str) -> bool:
        path = beside(self.context, kind)
        if self.all_three and not self.context.lookup.is_file(path):
            return True
        if kind != ".ipl":
            return self.kind != ".a3d" and bool(self._edited(kind))
        moved = (each.label for each in self.district.placements if each.moved and each.was)
        if self.kind != ".a3d" and (names := listed(moved)):
            self.report.note(f"Only an IPL has places. Open the map's IPL to move {names}")
        return False

    def _edited(self, kind: str) -> list[Model]:
        """The models with edits that only this kind of file holds."""
        has_edit = _HAS_EDIT[kind]
        return [
            model
            for model in self.district.models
            if any(map(has_edit, model.placements)) or (self.kind == ".ipl" and model.is_new)
        ]

    def _files(self, kind: str) -> dict[Path, Any]:
        context, district = self.context, self.district
        path = context.path if kind == self.kind else beside(context, kind)
        if kind == ".ipl":
            return {path: write_instances(district, self._ids, lambda: self._tables(".ide").placed)}
        if kind == self.source_kind == ".ide":
            save_definitions(self.source, self._ids, self.report)
            return {path: self.source}
        if kind == self.source_kind == ".col":
            save_collision(self.source, district.own_models(), self.report)
            return {path: self.source}
        tables, is_whole = self._tables(kind), kind == self.kind or self.all_three
        exists = context.lookup.is_file(path) and kind != self.kind
        only_edits = self._is_alone and (exists or not is_whole)
        models = self._edited(kind) if only_edits else district.models
        if kind == ".ide":
            write_definitions(tables, models, self._ids)
        else:
            write_collision(tables, models)
        files = {}
        for table in tables.all:
            is_wanted = table.is_edited or (is_whole and not table.original)
            if is_wanted and (table.imported or any(named_records(table.document))):
                files[table.path] = table.document
                if table.original:
                    context.originals[table.path] = table.original
        return files

    @cached_property
    def _ids(self) -> dict[Model, int]:
        district = self.district
        is_saving_an_ide = self.source_kind == ".ide" and self.kind != ".ipl"
        models = district.own_models() if is_saving_an_ide else district.models
        ids = assign_ids(models, self._tables(".ide"))
        return {model: ids[model] for model in models}

    def _report_what_an_a3d_lacks(self) -> None:
        if isinstance(self.source, SectionFile):
            lists = stored_companions(".ide", self.district.source.companions).values()
            names = dict.fromkeys(
                name for each in (self.source, *lists) for name in each.row_counts()
            )
            typed = (*ipl.Document.TYPED, *ide.Document.TYPED)
            lost = listed(name for name in names if name not in typed)
            self.report.note(
                "An A3D holds no model ids" + f", nor the sections {lost}" * bool(lost)
            )
