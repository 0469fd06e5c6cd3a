"""From an export's files to the plan that saves them, and the memory of what was saved."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bpy.types import Text

from ...core.errors import FormatError, about_file
from ...core.files.disk import read_bytes
from ...core.files.plan import Known, Merge, Output, Step, carry_out, plan
from ...core.files.saving import digest
from ...core.formats import type_of_document
from ...core.game.roles import Role
from ...core.text import code_page
from ..stored.history import Written, history_of, key_of
from .documents import Export, File
from .libraries import into_archive


@dataclass(frozen=True)
class _Entry:
    output: Output
    record: Text | None
    """In whose history it stands."""
    written: Written
    """What that says once it is saved."""


class Save:
    """One plan for the files of one or more exports."""

    def __init__(
        self, exports: Iterable[Export], *, is_named: bool, replace_tables: bool = False
    ) -> None:
        """`is_named` says whether the user named each export's first file."""
        entries = (
            each for export in exports for each in _entries(export, is_named, replace_tables)
        )
        self._entries = {entry.output.path: entry for entry in entries}
        self.steps: list[Step] = plan(entry.output for entry in self._entries.values())

    def carry_out(self, *, overwrite: bool, backup: bool) -> list[Path]:
        """Returns the files that were written."""
        try:
            written = carry_out(self.steps, overwrite=overwrite, backup=backup)
            self._remember()
        except KeyboardInterrupt:
            # It may have come just after the last file.
            if all(step.data is None or _holds(step.path, step.data) for step in self.steps):
                self._remember()
            raise
        return written

    def _remember(self) -> None:
        for step in self.steps:
            entry = self._entries[step.output.path]
            if step.is_edited or step.data is not None:
                history_of(entry.record)[key_of(step.path)] = entry.written


def _holds(path: Path, data: bytes) -> bool:
    try:
        return read_bytes(path) == data
    except FormatError:
        return False


def _entries(export: Export, is_named: bool, replace_tables: bool) -> Iterator[_Entry]:
    context, scope = export.context, export.scope
    # A text such as an archive's entry decides which part of a table the export is about.
    chosen = repr([value for value in context.options.values() if isinstance(value, str)])
    for path, file in export.files.items():
        role = (
            None if isinstance(file.document, bytes) else type_of_document(file.document, path).role
        )
        merge = _merger(role, path, export) if role and not replace_tables else None
        # Models share their textures.
        record = (file.edit.record or scope.record) if role else None
        known = _as_imported(path, file, export)
        is_source, subject = known is not None, chosen if known else chosen + export.subject
        earlier = history_of(record).get(key_of(path))
        if earlier and (earlier.subject == subject or role is None):
            known = earlier.known
        elif earlier and (merge or is_source or key_of(earlier.model) == key_of(context.path)):
            known = Known(earlier.known.digest, known.base if known else None)
        is_first = is_named and path == context.path
        output = Output(
            path, file.data, known, is_first, is_source, merge, into_archive(path, export)
        )
        if replace_tables and not is_source and role and role.merge:
            output = replace(output, known=None, is_named=True)
        after = Known(digest(file.data), file.data if role and role.merge else None)
        yield _Entry(
            output, record, Written(path.absolute(), after, context.path.absolute(), subject)
        )


def _as_imported(path: Path, file: File, export: Export) -> Known | None:
    """None if the model was not read from there."""
    if original := export.context.originals.get(path):
        return Known(original)
    edit = file.edit
    for source, data in [(edit.path, edit.data), *edit.companions.values()]:
        is_namesake = source is not None and source.name.lower() == path.name.lower()
        if source and is_namesake and data is not None and key_of(source) == key_of(path):
            return Known(digest(data), data)
    return None


def _merger(role: Role[object], path: Path, export: Export) -> Merge | None:
    codec, merge = role.codec, role.merge
    if merge is None:
        return None

    def merged(base: bytes | None, ours: bytes, theirs: bytes, prefer_ours: bool) -> bytes | None:
        with about_file(path), code_page.using(export.encoding):
            old = None if base is None else codec.parse(base)
            added = export.context.additions.get(path) if base is None else None
            document = merge(old, added or codec.parse(ours), codec.parse(theirs), prefer_ours)
            return None if document is None else codec.serialise(document)

    return merged
