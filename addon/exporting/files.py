"""Export: capture Blender's state, apply what changed to the stored file, and write it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import singledispatch
from pathlib import Path
from typing import Any

from bpy.types import Collection

from ...core.changes import Changes
from ...core.checking import check_document
from ...core.context import Context, Edit
from ...core.errors import FormatError, about_file
from ...core.files.disk import AnyPath
from ...core.files.lookup import Lookup
from ...core.files.saving import write_all
from ...core.formats import GAMES, FileType, possible_types, serialise, target_type
from ...core.game.roles import AnimationRole, Role, SlotsRole
from ...core.report import Finding, Report
from ...core.scene import Scene
from ..animation.clips import Clip
from ..blender.bulk_work import bulk_work
from ..options import checked_scale, game_options
from ..scope import Scope, ScopeName, choose_scope
from ..stored.preferences import data_folders
from .edits import Edits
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
    game: str = "",
    **options: Any,
) -> Report:
    """Write the format that the extension names. Raises FormatError, leaving old files whole.

    `scale` defaults to that of the import, or else the game's. `game` decides where games
    share the extension. `options` are the game's own.
    """
    path = Path(path)
    kind = export_type(path, collection, game)
    export = prepare_export(path, choose_scope(scope, collection, kind), scale, options, kind=kind)
    write_all(export.files, backup=backup)
    return export.context.report


@bulk_work()
def prepare_export(
    path: Path,
    scope: Scope,
    scale: float | None = None,
    options: Mapping[str, Any] | None = None,
    clip: Clip | None = None,
    kind: FileType | None = None,
) -> Export:
    """`clip` is the animation that an animation file gets, in place of the playing one."""
    kind = kind or target_type(path, scope.source.kind.game if scope.source else None)
    with about_file(path):
        adapter = kind.role.adapter
        context = Context(
            path,
            options=game_options(kind.game, "export_options", options or {}),
            data_folders=data_folders(kind.game),
        )
        scope.report_omissions(context.report)
        if not scope.objects and scope.record is None:
            raise FormatError("there is nothing to export: no mesh, empty or armature was found")
        edits = Edits(scope, kind, context.report, checked_scale(scale))
        edit = _edit(kind.role, edits, clip)
        context.source = edit if edit.path else None
        context.animations = edits.separate_animations
        if edit.path and target_type(edit.path, kind.game).shares_codec(kind):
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


@singledispatch
def _edit(role: Role[Any], edits: Edits, clip: Clip | None) -> Edit:
    """What a file of this role takes from the scope."""
    return edits.model()


@_edit.register(SlotsRole)
def _slots_edit(role: SlotsRole[Any], edits: Edits, clip: Clip | None) -> Edit:
    return slot_edit(edits.scope, edits.kind.game, edits.report)


@_edit.register(AnimationRole)
def _animation_edit(role: AnimationRole[Any], edits: Edits, clip: Clip | None) -> Edit:
    if clip is None:
        return edits.playing_animation()
    own = next(each for each in edits.clips if each.lead == clip.lead)
    return edits.animation(edits.file_mates(own))


def export_type(path: Path, collection: Collection | None = None, game: str = "") -> FileType:
    """Where games share the extension: that of `game`, or else of the imported model."""
    if game and game not in GAMES:
        raise FormatError(f'there is no game "{game}". Choose one of {", ".join(GAMES)}')
    if game or len(possible_types(path)) < 2:
        return target_type(path, GAMES.get(game))
    source = choose_scope(collection=collection).source
    return target_type(path, source.kind.game if source else None)
