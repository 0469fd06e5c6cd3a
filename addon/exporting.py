"""Export: capture Blender's state, apply what changed to the stored file, and write it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bpy.types import Collection

from ..core.changes import Changes
from ..core.checking import check_document
from ..core.context import Context, Edit
from ..core.errors import FormatError, about_file
from ..core.files import AnyPath, serialise, write_all
from ..core.formats import file_type
from ..core.lookup import Lookup
from ..core.report import Finding, Report
from ..core.scene import Scene
from .bulk_work import bulk_work
from .edits import Edits
from .options import checked_scale, game_options
from .playback import Take
from .preferences import data_folders
from .scope import Scope, ScopeName, choose_scope
from .slots import slot_edit


@dataclass(eq=False)
class Export:
    """What an export would write."""

    documents: dict[Path, Any]
    files: dict[Path, bytes]
    context: Context


@bulk_work()
def export_file(
    path: AnyPath,
    collection: Collection | None = None,
    *,
    scope: ScopeName = "AUTO",
    scale: float | None = None,
    backup: bool = False,
    **options: Any,
) -> Report:
    """Write the format that the extension names. Raises FormatError, leaving old files whole.

    `scale` defaults to that of the import, or else the game's. `options` are the game's own.
    """
    path = Path(path)
    export = prepare_export(path, choose_scope(scope, collection, file_type(path)), scale, options)
    write_all(export.files, backup=backup)
    return export.context.report


@bulk_work()
def prepare_export(
    path: Path,
    scope: Scope,
    scale: float | None = None,
    options: Mapping[str, Any] | None = None,
    take: Take | None = None,
) -> Export:
    """`take` is the animation that an animation file gets, in place of the playing one."""
    kind = file_type(path)
    with about_file(path):
        adapter = kind.adapter
        context = Context(
            path,
            options=game_options(kind.game, "export_options", options or {}),
            data_folders=data_folders(kind.game),
        )
        scope.report_omissions(context.report)
        if not scope.objects and scope.record is None:
            raise FormatError("there is nothing to export: no mesh, empty or armature was found")
        edits = Edits(scope, kind, context.report, checked_scale(scale))
        edit = _edit(edits, take)
        context.source = edit if edit.path else None
        context.animations = edits.separate_animations
        if edit.path and file_type(edit.path).shares_codec(kind):
            context.companions, context.replaying = edit.companions, True
            document = adapter.apply(edit.changes, edit.document, context)
        else:
            document = adapter.apply(Changes(Scene(), edit.changes.after), None, context)
    documents = {path: document, **context.outputs}
    files = {at: serialise(each, at) for at, each in documents.items()}
    export = Export(documents, files, context)
    _check(export, edit)
    return export


def _check(export: Export, edit: Edit) -> None:
    """A warning is only a note in an unedited file, or if it is about the folder of a copy."""
    context, lookup = export.context, Lookup(export.files)

    def findings(document: Any, path: Path) -> list[Finding]:
        there = replace(context, path=path, replaying=False, companions={}, lookup=lookup)
        return check_document(document, there)

    is_unedited = edit.data == export.files[context.path]
    for path, document in export.documents.items():
        found = findings(document, path)
        loud = set() if is_unedited else set(found)
        if loud and edit.path and edit.path.parent != path.absolute().parent:
            loud &= set(findings(document, edit.path.with_name(path.name)))
        for each in found:
            is_quiet = each.severity == "warning" and each not in loud
            context.report.add(replace(each, severity="note") if is_quiet else each)


def _edit(edits: Edits, take: Take | None) -> Edit:
    role = edits.kind.format.role
    if role == "slots":
        return slot_edit(edits.scope, edits.kind.game, edits.report)
    if role != "animation":
        return edits.model()
    if take is None:
        return edits.playing_animation()
    own = next(each for each in edits.takes if each.lead == take.lead)
    return edits.animation(edits.file_mates(own))
