"""The IDE or COL files that a district's models are compiled into: a map's own, or a new one."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from ....game.rules import listed
from ...codecs import col, effects, ide, ipl
from ...properties import ALL_THREE
from ..district.models import District, Model
from ..district.placements import Placement
from ..reading.companions import named_records
from .col import edit_collision, new_collision
from .ide import add_definition, edit_definition


class Library(ABC):
    DOCUMENT: ClassVar[type]
    HOLDS: ClassVar[str]

    def __init__(self, district: District, companions: dict[Path, Any]) -> None:
        self.district = district
        self.report = district.report
        self.companions = companions

    @abstractmethod
    def lead(self, model: Model) -> tuple[Placement, bool]:
        """The placement that counts, and whether it was edited. Reports those that differ."""

    @abstractmethod
    def add(self, document: Any, model: Model) -> None: ...

    @abstractmethod
    def edit(self, document: Any, edits: list[tuple[Any, Model]]) -> None:
        """Put each model into its record of that document."""

    @abstractmethod
    def gather(self, target: Any, source: Any, records: list[Any]) -> None:
        """Add records of another file."""

    def files(self, path: Path) -> dict[Path, Any]:
        """A map that keeps its name keeps its files. Under a new name, they become one."""
        context, source = self.district.context, self.district.source
        named = [each for each in self.companions if each.name.lower() == path.name.lower()]
        keeps_name = source.path is not None and source.path.stem.lower() == path.stem.lower()
        home = next(iter(named or self.companions), path)
        main = self.companions.setdefault(home, self.DOCUMENT())
        apart = keeps_name or bool(named)
        if not apart:
            self._merge_into(main)
        edited = self._write_models(main)
        if not named and not any(named_records(main)):
            return {}
        files = {path if path == context.path or not apart else path.with_name(home.name): main}
        for old, document in self.companions.items():
            beside = path.with_name(old.name)
            is_missing = ALL_THREE.of(context.options) and not context.lookup.is_file(beside)
            if document is not main and (id(document) in edited or is_missing):
                files[beside] = document
        return files

    def _records(self) -> dict[str, tuple[Any, Any]]:
        """For each name, the first document that has it, and its record there."""
        found: dict[str, tuple[Any, Any]] = {}
        for document in self.companions.values():
            for name, record in named_records(document):
                found.setdefault(name, (document, record))
        return found

    def _merge_into(self, main: Any) -> None:
        records = self._records()
        used = [records[model.key] for model in self.district.models if model.key in records]
        for path, source in list(self.companions.items()):
            if source is not main:
                self.gather(main, source, [record for home, record in used if home is source])
                del self.companions[path]

    def _write_models(self, main: Any) -> set[int]:
        """Returns the ids of the documents that changed."""
        records, unknown, taken = self._records(), [], []
        edits: dict[int, list[tuple[Any, Model]]] = defaultdict(list)
        is_map = isinstance(self.district.source.document, ipl.Document)
        for model in self.district.models:
            lead, edited = self.lead(model)
            if model.key not in records:
                # The game's own files have the models that a map places but does not define.
                if is_map and not edited and not lead.renamed:
                    unknown.append(model.name)
                else:
                    self.add(main, model)
            elif edited and lead.renamed:
                taken.append(lead.label)
            elif edited:
                document, record = records[model.key]
                edits[id(document)].append((record, model))
        for document in self.companions.values():
            self.edit(document, edits.get(id(document), []))
        if unknown:
            self.report.note(f"Other files must hold the {self.HOLDS} of {listed(unknown)}")
        if taken:
            cause = f"Named like a model that exists, and so with its {self.HOLDS}: {listed(taken)}"
            self.report.warn(f"{cause}. Choose a new name for a new model")
        return set(edits)


class Definitions(Library):
    DOCUMENT = ide.Document
    HOLDS = "attributes"

    def __init__(
        self, district: District, companions: dict[Path, Any], ids: Mapping[Model, int]
    ) -> None:
        super().__init__(district, companions)
        self.ids = ids

    def lead(self, model: Model) -> tuple[Placement, bool]:
        model.report_other_attributes(self.report)
        return model.with_attributes, model.with_attributes.attributes_edited

    def add(self, document: ide.Document, model: Model) -> None:
        add_definition(document, model, self.ids[model], self.report)

    def edit(self, document: ide.Document, edits: list[tuple[Any, Model]]) -> None:
        heirs = {}
        for record, model in edits:
            id = self.ids[model] if model.with_attributes.is_renumbered else record.id
            if id != record.id:
                heirs[record.id] = [record]
            edit_definition(record, model, id, self.report)
        document.regroup()
        effects.hand_down(document, heirs)

    def gather(self, target: ide.Document, source: ide.Document, records: list[Any]) -> None:
        target.add(*records)
        effects.carry_over(source, target, {record.id: [record] for record in records})


class Collisions(Library):
    DOCUMENT = col.Document
    HOLDS = "collision"

    def lead(self, model: Model) -> tuple[Placement, bool]:
        model.report_other_collision(self.report)
        return model.with_collision, model.with_collision.collision_edited

    def add(self, document: col.Document, model: Model) -> None:
        document.models.append(new_collision(model, self.report))

    def edit(self, document: col.Document, edits: list[tuple[Any, Model]]) -> None:
        for record, model in edits:
            edit_collision(record, model, self.report)

    def gather(self, target: col.Document, source: col.Document, records: list[Any]) -> None:
        target.models += records
