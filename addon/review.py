"""The files that an imported model would go back to, and how they would fare."""

from collections.abc import Iterator
from pathlib import Path

from bpy.types import Text

from ..core.diff import differences
from ..core.errors import FormatError
from ..core.files import read_bytes, write_all
from ..core.report import Finding, Report
from .exporting import Export, prepare_export
from .playback import Take, find_takes
from .progress import with_progress
from .scope import Scope
from .stored.source import Source


def _source_exports(scope: Scope, report: Report) -> Iterator[tuple[Source, Export]]:
    """The model's file, and that of each animation which came from its own."""
    model = scope.source
    if model is None:
        raise FormatError("these objects came from no game file. Use File > Export")
    takes = find_takes(scope.objects)
    own: dict[Text, Take] = {}
    homeless = [] if model.kind.format.animated else [t for t in takes if t.record is None]
    for take in sorted(takes, key=lambda each: (not each.timeline, _is_copy(each))):
        if take.has_own_file and take.record != model.record:
            first = own.setdefault(take.record, take)
            if first is not take and not first.timeline:
                homeless.append(take)
    for record in with_progress([model.record, *own]):
        source = Source(record)
        export = prepare_export(source.path, scope, take=own.get(record))
        report.add(*export.context.report.findings)
        yield source, export
    for take in homeless:
        report.warn(f'"{take.name}" has no file of its own yet. Save it with File > Export')


def _is_copy(take: Take) -> bool:
    """A copy of an action points to the file of its original."""
    return take.id < 0 or not any(each in at.listed() for at, each in take.actions.items())


def check(scope: Scope, path: Path | None = None) -> list[Finding]:
    """Faults of what would be written to `path`, or else back to the source files. Errors first."""
    report = Report()
    try:
        if path is None:
            list(_source_exports(scope, report))
        else:
            report = prepare_export(path, scope).context.report
    except FormatError as error:
        report.add(Finding("error", error.cause, error.part or ""))
    order = ("error", "warning", "note")
    return sorted(report.findings, key=lambda finding: order.index(finding.severity))


def pending_changes(scope: Scope) -> list[Finding]:
    """How the source files would change. One that is gone counts as it was when imported."""
    found = []
    for source, export in _source_exports(scope, Report()):
        for path, data in export.files.items():
            if not path.is_file() and path != source.path:
                found.append(Finding("note", "a new file", path.name))
                continue
            old = read_bytes(path) if path.is_file() else source.data
            place = "" if source.record == scope.record and path == source.path else path.name
            for each in differences(old, data, path, path, source.replay().companions):
                found.append(Finding("note", str(each), place, subject=each.place))
    return found


def export_to_source(scope: Scope, report: Report, *, backup: bool = True) -> list[Path]:
    """Overwrite those of the source files that differ, and return them."""
    files: dict[Path, bytes] = {}
    for _, export in _source_exports(scope, report):
        files |= export.files
    for path in files:
        if not path.parent.is_dir():
            raise FormatError(
                f'the folder that "{path.name}" came from is gone ({path.parent}). '
                "Choose another with File > Export"
            )
    changed = {at: data for at, data in files.items() if not at.exists() or read_bytes(at) != data}
    write_all(changed, backup=backup)
    return list(changed)
