"""What Blender gives for each file of a model: the stored file, with what changed applied to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import singledispatch
from pathlib import Path
from typing import Any

from ...core.changes import Changes
from ...core.checking import check_document
from ...core.context import Context, Edit
from ...core.errors import FormatError, about_file
from ...core.files.lookup import Lookup
from ...core.formats import FileType, parse, serialise, target_type
from ...core.game.roles import AnimationRole, LibraryRole, Role, SlotsRole
from ...core.report import Finding
from ...core.scene import Scene
from ...core.text import code_page
from ..animation.clips import Clip
from ..blender.bulk_work import bulk_work
from ..blender.progress import with_progress
from ..options import checked_scale, game_options
from ..scope import Scope
from ..stored.history import history_of, key_of
from ..stored.images import missing_textures
from ..stored.preferences import code_page_of, data_folders
from ..stored.source import Source
from .edits import Edits
from .materials import fit_materials
from .mod_folder import ModFolder
from .slots import slot_edit


@dataclass(eq=False)
class File:
    document: Any
    """Or the bytes of a file that has no codec, such as a texture."""
    data: bytes
    edit: Edit
    """What it was made from."""


@dataclass(eq=False)
class Export:
    """What an export would write. The file that it was asked for comes first."""

    context: Context
    scope: Scope
    encoding: str | None
    files: dict[Path, File] = field(default_factory=dict)
    subject: str = ""
    """Names the objects, where they are only some of those that could go to the same files."""
    named_library: Path | None = None
    """The archive that the user asked for, where the first file is an entry of it."""

    known_faults: list[Finding] = field(default_factory=list)
    """Those that import has reported, and that only a check repeats."""

    def add(self, path: Path, document: Any, edit: Edit) -> None:
        data = document if isinstance(document, bytes) else serialise(document, path)
        self.files[path] = File(document, data, edit)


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
    if isinstance(kind.role, LibraryRole) and (name := _model_entry(kind, scope, options or {})):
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
        mod = ModFolder(kind.game)
        _apply(export, kind, edit, context, origin := mod.origin_of(path, edit))
        _add_animation_files(export, edits, edit)
        export.files, context.path = mod.redirect(export.files, context, path), path
        mod.report_unloaded(export.files, context, edit.path)
        _add_reverted_files(export, export.files[path].edit)
        _check(export)
    if model := _model_sharing_keys(edits, edit, origin):
        model = mod.place_of(model)
        _add_model_files(export, prepare_export(model, scope, scale, encoding=encoding))
    return export


def _model_entry(kind: FileType, scope: Scope, options: Mapping[str, Any]) -> str | None:
    """The name under which a model of this game goes into one of its libraries."""
    source, role = scope.source, kind.role
    if source is None or source.kind.game is not kind.game or not isinstance(role, LibraryRole):
        return None
    return role.entry_to_write(source.path, options)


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
    records = [*(tables if isinstance(kind.role, SlotsRole) else ()), scope.record]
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


def _apply(export: Export, kind: FileType, edit: Edit, context: Context, origin: Path) -> None:
    """The adapter works as if it saved to `origin`. New textures go by the context's own path."""
    context.source = edit if edit.path else None
    with about_file(context.path):
        fit_materials(edit.changes, kind, context)
        context.path = origin
        if edit.path and target_type(edit.path, kind.game).shares_codec(kind):
            context.companions, context.replaying = edit.companions, True
            document = kind.role.adapter.apply(edit.changes, edit.document, context)
        else:
            document = kind.role.adapter.apply(Changes(Scene(), edit.changes.after), None, context)
    for path, each in {context.path: document, **context.outputs}.items():
        export.add(path, each, edit)


def _add_animation_files(export: Export, edits: Edits, model: Edit) -> None:
    """Those that are new or edited, or that an earlier save has left in another state."""
    context = export.context
    files = list(_animation_files(edits, model, context))
    taken = set(map(key_of, export.files)) if files else set()
    for path, clips in with_progress(files):
        edit = edits.animation(clips)
        if key_of(path) in taken:
            # The model's adapter made it, but it is this animation's file that it may replace.
            file = next(file for at, file in export.files.items() if key_of(at) == key_of(path))
            file.edit = edit if edit.path else file.edit
            continue
        if path in export.files:
            raise FormatError(f"two animations would be saved as {path.name}. Rename one")
        own = replace(context, path=path, companions={}, replaying=False, outputs={})
        _apply(export, target_type(path, edits.kind.game), edit, own, path)
        is_unedited = export.files[path].data == edit.data and not _is_new(clips[0])
        is_wanted = context.options.get("all_actions") or key_of(path) in history_of(edit.record)
        if is_unedited and not is_wanted and path != edit.path:
            del export.files[path]


def _animation_files(
    edits: Edits, model: Edit, context: Context
) -> Iterator[tuple[Path, list[Clip]]]:
    path_for = edits.kind.role.animation_path
    if not (separate := edits.separate_clips()):
        return
    in_place = model.path is not None and key_of(model.path) == key_of(context.path)
    for clips in separate:
        clip = clips[0]
        source = None if _is_new(clip) else edits.own_file(clip)
        if source and in_place:
            yield source.path, clips
        elif path := path_for and path_for(
            context.path, clip.name, source.path if source else None
        ):
            yield path, clips
        elif in_place:
            context.report.warn(f'"{clip.name}" has no file of its own. Save it with File > Export')


def _is_new(clip: Clip) -> bool:
    """A copy of an action points to the file of its original, and so does a renamed one."""
    if clip.timeline or not clip.lead:
        return False
    is_listed = any(action in holder.listed() for holder, action in clip.actions.items())
    return clip.id < 0 or not is_listed or clip.name != clip.lead.oldbones.file_name


def _add_reverted_files(export: Export, edit: Edit) -> None:
    """A file whose edit was saved and then taken back must lose it again."""
    stored = {path.name.lower(): data for path, data in edit.companions.values()}
    if not stored:
        return
    present, model = set(map(key_of, export.files)), key_of(export.context.path)
    for key, written in history_of(edit.record).items():
        data = stored.get(written.path.name.lower())
        is_with_model = key_of(written.model) == model
        if data is not None and is_with_model and key not in present:
            export.add(written.path, parse(data, written.path), edit)


def _check(export: Export) -> None:
    """A warning is only a note in an unedited file, or if it is about the folder of a copy."""
    context = export.context
    lookup = Lookup({path: file.data for path, file in export.files.items()})

    def findings(document: Any, path: Path) -> list[Finding]:
        there = replace(context, path=path, replaying=False, companions={}, lookup=lookup)
        return check_document(document, there)

    for path, file in export.files.items():
        edit = file.edit
        if isinstance(file.document, bytes):
            continue
        found = findings(file.document, path)
        imported = [edit.data, *(data for _, data in edit.companions.values())]
        loud = set() if file.data in imported else set(found)
        if loud and edit.path and edit.path.parent != path.absolute().parent:
            loud &= set(findings(file.document, edit.path.with_name(path.name)))
        missing = missing_textures() if any(each.missing_texture for each in found) else ()
        for each in found:
            if each.missing_texture.lower() in missing:
                export.known_faults.append(each)
                continue
            is_quiet = each.severity == "warning" and each not in loud
            context.report.add(replace(each, severity="note") if is_quiet else each)
