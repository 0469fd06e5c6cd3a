"""The files that an imported model would go back to, and how they would fare."""

from collections.abc import Iterator
from pathlib import Path

from bpy.types import Text

from ...core.diff import differences
from ...core.errors import FormatError
from ...core.files.disk import read_bytes
from ...core.files.saving import write_all
from ...core.report import Finding, Report
from ..animation.clips import Clip, find_clips
from ..blender.progress import with_progress
from ..scope import Scope
from ..stored.source import Source
from .files import Export, prepare_export


def _source_exports(scope: Scope, report: Report) -> Iterator[tuple[Source, Export]]:
    """The model's file, and that of each animation which came from its own."""
    model = scope.source
    if model is None:
        raise FormatError("these objects came from no game file. Use File > Export")
    clips = find_clips(scope.objects)
    own: dict[Text, Clip] = {}
    homeless = [] if model.kind.role.animated else [t for t in clips if t.record is None]
    for clip in sorted(clips, key=lambda each: (not each.timeline, _is_copy(each))):
        if clip.has_own_file and clip.record != model.record:
            first = own.setdefault(clip.record, clip)
            if first is not clip and not first.timeline:
                homeless.append(clip)
    for record in with_progress([model.record, *own]):
        source = Source(record)
        export = prepare_export(source.path, scope, clip=own.get(record))
        report.add(*export.context.report.findings)
        yield source, export
    for clip in homeless:
        report.warn(f'"{clip.name}" has no file of its own yet. Save it with File > Export')


def _is_copy(clip: Clip) -> bool:
    """A copy of an action points to the file of its original."""
    return clip.id < 0 or not any(each in at.listed() for at, each in clip.actions.items())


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
