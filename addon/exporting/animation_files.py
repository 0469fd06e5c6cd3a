"""The files of a model's animations, in games that keep them apart from the model."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...core.context import Context, Edit
from ...core.errors import FormatError
from ...core.formats import target_type
from ...core.game.declaration import ALL_ACTIONS
from ...core.report import Finding, counted
from ..animation.clips import Clip
from ..blender.progress import with_progress
from ..stored.history import history_of, key_of
from .documents import Export, apply_edit
from .edits import Edits


def add_animation_files(export: Export, edits: Edits, model: Edit) -> None:
    """Those that are new or edited, or that an earlier save has left in another state."""
    context = export.context
    files = list(_animation_files(edits, model, context))
    taken = set(map(key_of, export.files)) if files else set()
    left = []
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
        apply_edit(export, target_type(path, edits.kind.game), edit, own, path)
        is_unedited = export.files[path].data == edit.data and not _is_new(clips[0])
        is_wanted = context.options.get(ALL_ACTIONS) or key_of(path) in history_of(edit.record)
        if is_unedited and not is_wanted and path != edit.path:
            del export.files[path]
            left.append(path)
    if ALL_ACTIONS in context.options:
        _note_left_behind(left, context)


def _note_left_behind(paths: list[Path], context: Context) -> None:
    if lacking := [at for at in paths if not context.lookup.first_file([at.parent], [at.name])]:
        message = f"{context.path.name} is saved without {counted(len(lacking), 'unedited action')}"
        context.report.add(Finding("note", message, remedy="Turn on All Actions to save them too"))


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
