"""Export to a file that the user names."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from bpy.types import Collection

from ...core.errors import FormatError
from ...core.files.disk import AnyPath
from ...core.formats import GAMES, FileType, possible_types, target_type
from ...core.report import Report
from ..blender.bulk_work import bulk_work
from ..scope import ScopeName, active_source, choose_scope
from .documents import Export
from .preparing import prepare_export
from .saving import Save


@bulk_work()
def export_file(
    path: AnyPath,
    collection: Collection | None = None,
    *,
    scope: ScopeName = "AUTO",
    scale: float | None = None,
    backup: bool = False,
    game: str = "",
    encoding: str | None = None,
    animations: bool = True,
    overwrite: bool = False,
    only_this_file: bool = False,
    replace_tables: bool = False,
    **options: Any,
) -> Report:
    """Write the format that the extension names, and the model's other files that hold an edit.

    Raises FormatError, leaving the old files whole. `scale` and `encoding`, the code page for new
    names, default to those of the import, or else the game's. `game` decides where games share the
    extension. `options` are the game's own.
    """
    path = Path(path)
    kind = export_type(path, collection, game)
    chosen = replace(choose_scope(scope, collection, kind), animations=animations)
    export = prepare_export(path, chosen, scale, options, kind, encoding)
    if collection:
        export.subject = collection.name
    elif scope not in ("AUTO", "SCENE") or not kind.role.has_geometry:
        export.subject = repr(sorted(obj.name for obj in export.scope.objects))
    save = plan_save(export, only_this_file=only_this_file, replace_tables=replace_tables)
    if not save.steps[0].file.parent.exists():
        raise FormatError("there is no such folder", path=path)
    report = export.context.report
    report.written = save.carry_out(overwrite=overwrite, backup=backup)
    for other in report.written:
        if other != save.steps[0].file:
            report.note(f"Also wrote {other}")
    return report


def plan_save(
    export: Export,
    *,
    is_named: bool = True,
    only_this_file: bool = False,
    replace_tables: bool = False,
) -> Save:
    save = Save([export], is_named=is_named, replace_tables=replace_tables)
    if only_this_file:
        if left := [step.path.name for step in save.steps[1:] if step.data is not None]:
            export.context.report.note(f"Not written, as you asked: {', '.join(left)}")
        del save.steps[1:]
    return save


def export_type(path: Path, collection: Collection | None = None, game: str = "") -> FileType:
    """Where games share the extension: that of `game`, or else of the imported model."""
    if game and game not in GAMES:
        raise FormatError(f'there is no game "{game}". Choose one of {", ".join(GAMES)}')
    if game or len(possible_types(path)) < 2:
        return target_type(path, GAMES.get(game))
    source = choose_scope(collection=collection).source if collection else active_source()
    return target_type(path, source.kind.game if source else None)
