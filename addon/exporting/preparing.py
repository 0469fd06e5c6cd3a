"""The steps from a scope to all the files that an export would write."""

from collections.abc import Mapping
from functools import singledispatch
from pathlib import Path
from typing import Any

from ...core.context import Context, Edit
from ...core.errors import FormatError, about_file
from ...core.formats import FileType, target_type
from ...core.game.roles import AnimationRole, Role, SlotsRole
from ...core.text import code_page
from ..blender.bulk_work import bulk_work
from ..options import checked_scale, game_options
from ..scope import Scope
from ..stored.history import key_of
from ..stored.preferences import code_page_of, data_folders
from ..stored.source import Source
from .animation_files import add_animation_files
from .checks import check_export
from .documents import Export, apply_edit
from .edits import Edits
from .mod_folder import ModFolder
from .reverted_files import add_reverted_files
from .slots import slot_edit


@bulk_work()
def prepare_export(
    path: Path,
    scope: Scope,
    scale: float | None = None,
    options: Mapping[str, Any] | None = None,
    kind: FileType | None = None,
    encoding: str | None = None,
) -> Export:
    kind = kind or target_type(path, scope.source.kind.game if scope.source else None)
    source = scope.source if scope.source and scope.source.kind.game is kind.game else None
    entry_to_write = kind.role.entry_to_write
    if entry_to_write and source and (name := entry_to_write(source.path, options or {})):
        export = prepare_export(path / name, scope, scale, options, encoding=encoding)
        export.named_library = path
        return export
    scope = scope.with_lights() if kind.game.has_lights else scope
    stored = _stored_encoding(scope, kind)
    with about_file(path), code_page.using(encoding or stored), code_page.reading(stored):
        context = Context(
            path,
            options=game_options(kind.game, "export_options", options or {}),
            data_folders=data_folders(kind.game),
        )
        scope.report_omissions(context.report)
        if not scope.objects and scope.record is None:
            raise FormatError("there is nothing to export: no mesh, empty or armature was found")
        edits = Edits(scope, kind, context.report, checked_scale(scale))
        edit = _edit(kind.role, edits)
        context.animations = edits.separate_animations
        export = Export(context, scope, encoding or stored)
        mod = ModFolder(kind.game, context.lookup)
        apply_edit(export, kind, edit, context, origin := mod.origin_of(path, edit))
        add_animation_files(export, edits, edit)
        export.files, context.path = mod.redirect(export.files, context, path), path
        mod.report_unloaded(export.files, context, edit.path)
        add_reverted_files(export, export.files[path].edit)
        check_export(export)
    if model := _model_sharing_keys(edits, edit, origin):
        model = mod.place_of(model, also_loose=mod.holds(path))
        _add_model_files(export, prepare_export(model, scope, scale, encoding=encoding))
    return export


def _model_sharing_keys(edits: Edits, edit: Edit, path: Path) -> Path | None:
    """The model of an animation that is saved in its own place, if that holds keys as well."""
    model = edits.source
    if model is None or edit.path is None or edit.record == model.record:
        return None
    shares_keys = edits.kind.role.is_animation and model.kind.role.animated
    return model.path if shares_keys and key_of(edit.path) == key_of(path) else None


def _add_model_files(export: Export, model: Export) -> None:
    own = export.context.path
    for path, file in model.files.items():
        export.files[own if key_of(path) == key_of(own) else path] = file


def _stored_encoding(scope: Scope, kind: FileType) -> str | None:
    """That of the import. Another game's counts only where this game has none."""
    tables = (obj.oldbones.slots_source for obj in scope.objects)
    records = [*(tables if kind.role.takes_only_slots(of_own_model=False) else ()), scope.record]
    source = next(map(Source, filter(None, records)), None)
    if source and source.kind.game is kind.game:
        return source.encoding
    return code_page_of(kind.game) or (source.encoding if source else None)


@singledispatch
def _edit(role: Role[Any], edits: Edits) -> Edit:
    """What a file of this role takes from the scope."""
    return edits.model()


@_edit.register(SlotsRole)
def _slots_edit(role: SlotsRole[Any], edits: Edits) -> Edit:
    return slot_edit(edits.scope, edits.kind.game, edits.report)


@_edit.register(AnimationRole)
def _animation_edit(role: AnimationRole[Any], edits: Edits) -> Edit:
    return edits.playing_animation()
