"""The files that an earlier save has changed, and that hold no edit any more."""

from ...core.context import Edit
from ...core.formats import parse
from ..stored.history import history_of, key_of
from .documents import Export


def add_reverted_files(export: Export, edit: Edit) -> None:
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
