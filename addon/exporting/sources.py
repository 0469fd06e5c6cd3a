"""The files that an imported model would go back to, and how they would fare."""

from pathlib import Path

from bpy.types import Text

from ...core.diff import differences
from ...core.errors import FormatError
from ...core.files.disk import in_archive
from ...core.files.plan import Step
from ...core.formats import possible_types
from ...core.report import Finding, Report, errors_first
from ...core.text import code_page
from ..scope import Scope
from ..stored.source import Source
from .documents import Export
from .mod_folder import ModFolder
from .preparing import prepare_export
from .saving import Save


def saved_path(source: Source) -> Path:
    """Where Export to Source writes the file."""
    return ModFolder(source.kind.game).place_of(source.path)


def _scopes_by_record(scope: Scope) -> dict[Text, Scope]:
    tables = {record: Scope([obj], [], record) for record, obj in scope.tables().items()}
    if not (scope.record or tables):
        raise FormatError("these objects came from no game file. Use File > Export")
    return ({scope.record: scope} if scope.record else {}) | tables


def _main_source(scope: Scope) -> Source:
    return Source(next(iter(_scopes_by_record(scope))))


def _source_exports(scope: Scope, report: Report) -> list[Export]:
    """That of the model, and of each table that named the slots of one of its meshes."""
    exports = []
    for record, each in _scopes_by_record(scope).items():
        source = Source(record)
        exports.append(prepare_export(saved_path(source), each, kind=source.kind))
        report.add(*exports[-1].context.report.findings)
    return exports


def source_plan(scope: Scope) -> list[Step]:
    """What Export to Source would do."""
    return Save(_source_exports(scope, Report()), is_named=False).steps


def check(scope: Scope, path: Path | None = None) -> list[Finding]:
    """Faults of what would be written to `path`, or else back to the source files. Errors first."""
    report = Report()
    try:
        if path is None:
            exports = _source_exports(scope, report)
        else:
            exports = [prepare_export(path, scope)]
            report = exports[0].context.report
        report.add(*(fault for each in exports for fault in each.known_faults))
    except FormatError as error:
        report.add(Finding("error", error.cause, error.part or ""))
    return errors_first(report.findings)


def pending_changes(scope: Scope) -> list[Finding]:
    """How the source files would change. One that is gone counts as it was when imported."""
    found, steps = [], source_plan(scope)
    source = _main_source(scope)
    companions = source.replay().companions
    for step in steps:
        path, known = step.path, step.output.known
        old = known.base if known and step.theirs is None else step.theirs
        if step.conflict:
            found.append(Finding("error", step.conflict, path.name))
        if step.data is None:
            continue
        if old is None or not possible_types(path):
            found.append(Finding("note", "a new file" if old is None else "replaced", path.name))
            continue
        is_model = step is steps[0]
        with code_page.using(source.encoding):
            changes = differences(old, step.data, path, path, companions if is_model else None)
        for each in changes:
            found.append(
                Finding("note", str(each), "" if is_model else path.name, subject=each.place)
            )
    return found


def export_to_source(scope: Scope, *, backup: bool = True, overwrite: bool = False) -> Report:
    """Save the files of the model that hold an edit."""
    report = Report()
    exports = _source_exports(scope, report)
    save, source = Save(exports, is_named=False), _main_source(scope)
    mod = ModFolder(source.kind.game)
    for step in save.steps:
        if mod.holds(step.path) or in_archive(step.path):
            continue
        is_needed = step.data is not None or step is save.steps[0]
        if is_needed and step.output.is_source and not step.path.parent.is_dir():
            raise FormatError(
                f'the folder that "{step.path.name}" came from is gone ({step.path.parent}). '
                "Choose another with File > Export"
            )
    report.written = save.carry_out(overwrite=overwrite, backup=backup)
    for step in save.steps:
        if step.changed_on_disk:
            report.note(f"{step.path.name} has changed on disk. Reload from Disk shows it")
    return report
