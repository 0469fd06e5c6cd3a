"""A compiled file over an existing one: what it keeps of that, and what is lost."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from ....errors import FormatError
from ....game.rules import listed
from ...codecs import a3d, col, ide, ipl
from ..district.models import District
from ..reading.companions import parse
from ..rows.attributes import NAMED_BITS
from . import effects


def overwrite(path: Path, new: Any, district: District) -> Any:
    """The Document to write to `path`."""
    source = district.source
    companions = {at.name.lower(): data for at, data in source.companions.values()}
    imported = companions.get(path.name.lower())
    try:
        data = district.context.lookup.read(path)
        if data == imported:
            return new
        old = parse(data, path)
    except FormatError:
        return new
    on_disk = _contents(old)
    if isinstance(new, ipl.Document) and not isinstance(source.document, ipl.Document):
        old.remove(*old.instances)
        old.add(*new.instances)
        new = old
    elif isinstance(new, ide.Document) and not _has_own_ide(district):
        _redefine(old, new, from_a3d=isinstance(source.document, a3d.Document))
        new = old
    before, after = _contents(parse(imported, path)) if imported else {}, _contents(new)
    lost = [
        key for key in on_disk | before if on_disk.get(key) != before.get(key) == after.get(key)
    ]
    if lost and imported:
        cause = f"{path.name} has changed since the import"
        district.report.warn(f"{cause}, and loses those changes to {listed(lost)}")
    elif lost:
        district.report.warn(f"{path.name} is replaced, and no longer has {listed(lost)}")
    return new


def _has_own_ide(district: District) -> bool:
    source = district.source
    beside = any(key.startswith(".ide") for key in source.companions)
    return beside or isinstance(source.document, ide.Document)


def _contents(document: Any) -> dict[str, list[Any]]:
    """What the file says of each model, and the rows of each section that is not shown."""
    contents: dict[str, list[Any]] = defaultdict(list)
    if isinstance(document, col.Document):
        for model in document.models:
            contents[model.name.lower()].append(col.serialise(col.Document([model])))
        return contents
    for section in document.sections:
        for row in section.rows:
            if not isinstance(row, str):
                contents[row.model.lower()].append(row.columns(section.name))
        if section.name not in document.TYPED and section.row_count():
            contents[section.name] += section.rows
    return contents


def _redefine(document: ide.Document, new: ide.Document, *, from_a3d: bool) -> None:
    """Give the document the new definitions, in the rows that their models have there."""
    rows = document.definitions
    by_name = {row.model.lower(): row for row in reversed(rows)}
    heirs: dict[int, list[ide.Definition]] = {row.id: [] for row in rows}
    for definition in new.definitions:
        row = by_name.get(definition.model.lower())
        if row is None:
            document.add(definition)
            continue
        heirs[row.id].append(row)
        # An A3D has no place for further flags and distances, so it has no say in them.
        if from_a3d and not definition.flags & ~NAMED_BITS:
            definition.flags |= row.flags & ~NAMED_BITS
        if from_a3d and len(definition.distances) == 1:
            definition.distances += row.distances[1:]
        row.id, row.model, row.txd = definition.id, definition.model, definition.txd
        row.distances, row.flags = definition.distances, definition.flags
        row.hours = definition.hours
    kept = {id(row) for each in heirs.values() for row in each}
    document.remove(*(row for row in rows if id(row) not in kept))
    document.regroup()
    effects.hand_down(document, heirs)
