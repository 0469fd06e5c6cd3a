"""The IDE or COL files that a district's models go to: where they are now, or else its own."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ....files.saving import digest
from ....game.rules import neighbour
from ...codecs import col, effects, ide, ipl
from ...installation import beside, loaded, own_folder, tables
from ..district.models import District
from ..reading.companions import Found, named_records, parse, search, stored_companions

_DOCUMENTS: dict[str, type] = {".ide": ide.Document, ".col": col.Document}


@dataclass(eq=False)
class Table:
    path: Path
    document: Any
    imported: frozenset[str] = frozenset()
    """The models whose records here are those that Blender shows."""
    original: str = ""
    """The digest of the file, if the Document is all of it as it lies there now."""
    is_edited: bool = False


class Tables:
    """`named` says whether the file that the user named is of this kind."""

    def __init__(self, district: District, extension: str, *, named: bool) -> None:
        self.district = district
        self.context = context = district.context
        self.extension = extension
        self.named = named
        self.folder = own_folder(context)
        self.own_path = context.path if named else beside(context, extension)
        self.imported = self._imported()

    def _imported(self) -> list[Table]:
        """They stay where the game loads them. Else they go along, under a new name as one."""
        source, path = self.district.source, self.context.path
        stored = stored_companions(self.extension, source.companions)
        keeps_name = source.path is not None and source.path.stem.lower() == path.stem.lower()
        in_place = source.path is not None and keeps_name and source.path.parent == self.folder
        namesake = next(
            (at for at in stored if at.name.lower() == self.own_path.name.lower()), None
        )
        is_conversion = self.named and namesake is None
        result: list[Table] = []
        gathered: Table | None = None
        for old, document in stored.items():
            names = frozenset(name for name, _ in named_records(document))
            if self.named and old == namesake:
                result.insert(0, Table(path, document, names))
            elif not is_conversion and (in_place or old in loaded(self.context, self.extension)):
                result.append(Table(old, document, names))
            elif not is_conversion and (keeps_name or namesake):
                result.append(Table(self.folder / old.name, document, names))
            elif gathered is None:
                result.append(gathered := Table(self.own_path, document, names))
            else:
                wanted = (names & self._names) - gathered.imported
                _gather(gathered.document, document, wanted)
                gathered.imported |= wanted
        return result

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(model.key for model in self.district.models)

    @cached_property
    def all(self) -> list[Table]:
        """With the files that have the other models' names. The one for new models is first."""
        known = {name for table in self.imported for name in table.imported}
        found = self._search({*self._names} - known)
        tables = [*self.imported]
        for each in found:
            if self._is_own(each.path):
                # Only our models: saving adds them to the file, or replaces it with them.
                tables.append(Table(self.own_path, _DOCUMENTS[self.extension]()))
                _gather(tables[-1].document, each.document, each.names - known)
            else:
                tables.append(Table(each.path, each.document, original=digest(each.data)))
        main = next(filter(self._takes_new_models, tables), None)
        main = main or Table(self.own_path, _DOCUMENTS[self.extension]())
        return [main, *(each for each in tables if each is not main)]

    def _takes_new_models(self, table: Table) -> bool:
        return table.path == self.own_path or (table.path.parent == self.folder and not self.named)

    def _is_own(self, path: Path) -> bool:
        return path.parent == self.folder and path.name.lower() == self.own_path.name.lower()

    def _search(self, names: set[str]) -> list[Found]:
        """In the game's files and the district's. What else lies in the folder is not ours."""
        context, games = self.context, loaded(self.context, self.extension)
        taken = {each.path.absolute() for each in self.imported}
        paths = [path for path in tables(context, self.extension) if path not in taken]
        own = [path for path in paths if self._is_own(path)]
        if not names or (self.named and self.extension == ".col"):
            return search(own, names, context) if names else []
        placed = {row.model.lower() for row in self.placed}
        if not self.imported:
            names = names | placed  # They tell which file is the district's.
        found = search([path for path in paths if path in games or path in own], names, context)
        missing = (names & placed).difference(*(each.names for each in found))
        is_district = context.lookup.is_file(beside(context, ".ide"))
        # Outside an installation, a district that is there already may keep its models next door.
        if missing and is_district and not (own and self.extension == ".col"):
            others = [path for path in paths if path not in (*games, *own)]
            found += search(others, missing, context)
        return [each._replace(names=each.names & self._names) for each in found]

    @cached_property
    def placed(self) -> tuple[ipl.Instance, ...]:
        """The rows of the district's IPL, as it lies on disk."""
        path = beside(self.context, ".ipl")
        document = self.context.lookup.is_file(path) and neighbour(self.context, path, parse)
        return document.instances if document else ()

    def records(self) -> dict[str, tuple[Table, Any]]:
        """For each name, the file that counts and its record there."""
        found: dict[str, tuple[Table, Any]] = {}
        for table in (*self.imported, *self.all):
            for name, record in named_records(table.document):
                found.setdefault(name, (table, record))
        return found


def _gather(target: Any, source: Any, names: Set[str]) -> None:
    own = dict(reversed([*named_records(source)]))
    records = [
        record for name, record in named_records(source) if name in names and own[name] is record
    ]
    if isinstance(target, col.Document):
        target.models += records
    else:
        target.add(*records)
        effects.carry_over(source, target, {record.id: [record] for record in records})
