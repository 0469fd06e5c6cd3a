"""Which of a district's files an export writes."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....game.rules import listed
from ...codecs import a3d, col, ide, ipl
from ...codecs.sections import SectionFile
from ...installation import KEYWORDS, loaded
from ...properties import ALL_THREE
from ..district.models import NO_COMPONENT, District, Model
from ..reading.companions import named_records, stored_companions
from .col import save_collision
from .dat import list_in_game
from .ide import save_definitions
from .ids import assign_ids
from .ipl import write_instances
from .library import write_collision, write_definitions
from .tables import Tables, beside
from .visible_models import write_models

_KINDS = {ide.Document: ".ide", col.Document: ".col", ipl.Document: ".ipl", a3d.Document: ".a3d"}


class Compiler:
    def __init__(self, changes: Changes, document: Any, context: Context, kind: str) -> None:
        """`kind` is the extension of the file that the user named."""
        self.context = context
        self.report = context.report
        self.kind = kind
        self.district = District(changes, document, context)
        self.source = self.district.source.document
        self.source_kind = _KINDS.get(type(self.source), "")
        self.is_saving = document is not None
        self.all_three = ALL_THREE.of(context.options)
        self._tables = cache(lambda each: Tables(self.district, each, named=each == kind))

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
        self._list_new_files()
        if self.kind == ".a3d" and not self.all_three:
            self._report_what_an_a3d_lacks()

    def _is_wanted(self, kind: str) -> bool:
        if self._is_alone:
            path = beside(self.context.path, kind, self.context)
            if kind == self.source_kind:
                return self.all_three or bool(self._edited(kind))
            if self.all_three and not self.context.lookup.is_file(path):
                return True
            if kind == ".ipl" and (names := listed(each.name for each in self._edited(kind))):
                own = self.source_kind[1:].upper()
                self.report.note(
                    f"A {own} has no places, so moving {names} is no edit. Open the IPL"
                )
            return kind != ".ipl" and bool(self._edited(kind))
        if self.all_three:
            return True
        # An A3D holds all that an IDE, an IPL and a COL do.
        if self.kind == ".a3d" or (kind == ".ipl" and not self.source_kind):
            return False
        if kind == ".ipl" and any(zone.edited for zone in self.district.zones):
            return True
        return bool(self._edited(kind))

    @property
    def _is_alone(self) -> bool:
        """An IDE or COL was opened by itself, and knows nothing of what the other files hold."""
        return self.source_kind in (".ide", ".col")

    def _edited(self, kind: str) -> list[Model]:
        """The models with edits that only this kind of file holds."""

        def is_edited(model: Model) -> bool:
            own = model.placements
            if kind == ".ipl":
                return any(each.moved and (each.was or not self._is_alone) for each in own)
            if self.kind == ".ipl" and all(each.renamed for each in own):
                return True
            if kind == ".col":
                return any(
                    each.collision_edited
                    for each in own
                    if each.was or self.source_kind or self.kind == ".ipl"
                )
            return any(
                (each.attributes_edited and (self.kind != ".col" or self.source_kind != ""))
                or each.lights_edited
                for each in own
            )

        return list(filter(is_edited, self.district.models))

    def _files(self, kind: str) -> dict[Path, Any]:
        context, district = self.context, self.district
        path = context.path if kind == self.kind else beside(context.path, kind, context)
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
            is_own = is_whole and not table.original
            if (table.is_edited or is_own) and (
                table.imported or any(named_records(table.document))
            ):
                files[table.path] = table.document
                if table.original:
                    context.originals[table.path] = table.original
        return files

    @cached_property
    def _ids(self) -> dict[Model, int]:
        district = self.district
        models = (
            district.own_models()
            if self.source_kind == ".ide" and self.kind != ".ipl"
            else district.models
        )
        ids = assign_ids(models, self._tables(".ide"))
        return {model: ids[model] for model in models}

    def _list_new_files(self) -> None:
        """In gta3.dat. A copy of a district that the game loads would show everything twice."""
        context = self.context
        paths = [
            path for path in (context.path, *context.outputs) if path.suffix.lower() in KEYWORDS
        ]
        places = beside(context.path, ".ipl", context)
        is_loaded = places in loaded(context, ".ipl")
        is_new = any(
            path.suffix.lower() == ".ipl" for path in paths
        ) and not context.lookup.is_file(places)
        is_copy = self.district.source.path in loaded(context, ".ipl")
        if is_loaded or (is_new and not is_copy and not self._is_alone):
            new = [path for path in paths if not context.lookup.is_file(path)]
            list_in_game(
                new
                if is_loaded
                else [
                    path
                    for path in paths
                    if path.absolute().parent == places.parent and path not in context.originals
                ],
                context,
            )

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
