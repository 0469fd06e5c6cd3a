"""What a save does to each file of a set, decided before the first is written.

Each file has three versions: what we last read or wrote (known), what Blender gives now (ours),
and what lies on disk (theirs).
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import ConflictError, FormatError, about_file
from .disk import in_archive, read_bytes, refuse_in_archive
from .lookup import Lookup
from .saving import digest, write_all

Merge = Callable[[bytes | None, bytes, bytes, bool], bytes | None]
"""Takes the base, ours, theirs and whether ours wins a clash. None where it cannot be added to."""

IntoArchive = Callable[[bytes | None, Mapping[str, bytes]], bytes]
"""Takes an archive, or None where there is none yet, and the entries that it is to get."""

UNSEEN = "unseen"
"""In place of a digest, for a file that Blender read without our noticing."""


@dataclass(frozen=True)
class Known:
    digest: str
    base: bytes | None = None
    """For a table: the version that ours was made from."""


@dataclass(frozen=True)
class Output:
    path: Path
    data: bytes
    known: Known | None = None
    is_named: bool = False
    """Whether the user named this very file."""
    is_source: bool = False
    """Whether the model was read from here."""
    merge: Merge | None = None
    into_archive: IntoArchive | None = None
    """For an entry of an archive that may be written."""


@dataclass(frozen=True)
class Step:
    output: Output
    path: Path
    """In the letter case that it has on disk."""
    theirs: bytes | None
    is_edited: bool
    changed_on_disk: bool
    data: bytes | None = None
    """What is written; None leaves the file alone."""
    conflict: str = ""
    """Why that would destroy something."""

    @property
    def file(self) -> Path:
        """The one on disk that holds it."""
        return self.path.parent if self.output.into_archive else self.path


def existing_spelling(path: Path, lookup: Lookup) -> Path:
    """The games ignore letter case, so a twin in another case would hide one of the two."""
    if path.exists() or path == path.parent:
        return path
    folder = existing_spelling(path.parent, lookup)
    return folder / lookup.listing(folder).get(path.name.lower(), path.name)


def plan(outputs: Iterable[Output]) -> list[Step]:
    lookup = Lookup()
    steps: dict[str, Step] = {}
    for output in outputs:
        if output.is_named and not output.into_archive:
            refuse_in_archive(output.path)
        with about_file(output.path):
            step = _step(output, existing_spelling(output.path, lookup))
            if steps.setdefault(str(step.path).lower(), step).output.data != output.data:
                raise FormatError("two different files would get this name. Rename one")
    return list(steps.values())


def _step(output: Output, path: Path) -> Step:
    known, ours = output.known, output.data
    is_there = Lookup().is_file(path) if in_archive(path) else path.is_file()
    theirs = read_bytes(path) if is_there else None
    is_edited = known is None or digest(ours) != known.digest
    is_as_known = known is not None and theirs is not None and digest(theirs) == known.digest
    changed = known is not None and theirs not in (None, ours) and not is_as_known
    step = Step(output, path, theirs, is_edited, changed)
    if theirs is None:
        is_wanted = is_edited or output.is_named or not output.is_source
        return replace(step, data=ours) if is_wanted else step
    if known and not output.is_named and (theirs == ours or not is_edited):
        return step
    if theirs == ours or (known and theirs == known.base):
        return replace(step, data=ours)
    if output.merge and theirs and (merged := _merged(step, output.merge, theirs, is_as_known)):
        return merged
    if known and known.digest == UNSEEN:
        cause = "it may have changed on disk since Blender read it (Image > Save settles that)"
    elif changed:
        cause = "it has changed on disk" + " and in Blender" * is_edited
    else:
        cause = "" if output.is_named or is_as_known else "another file of this name is there"
    return replace(step, data=ours, conflict=cause)


def _merged(step: Step, merge: Merge, theirs: bytes, is_our_work: bool) -> Step | None:
    ours, known = step.output.data, step.output.known
    base = known.base if known else None
    try:
        try:
            data, conflict = merge(base, ours, theirs, is_our_work), ""
        except ConflictError as error:
            data, conflict = merge(base, ours, theirs, True), error.cause
    except FormatError as error:
        data, conflict = ours, f"it cannot be merged with what is on disk ({error.cause})"
    if data is None:
        return None
    return step if data == theirs else replace(step, data=data, conflict=conflict)


def to_write(steps: Iterable[Step], *, overwrite: bool) -> tuple[dict[Path, bytes], set[Path]]:
    """The files, and those among them whose old contents must be kept. Refuses a conflict."""
    writing = [step for step in steps if step.data is not None]
    for step in writing:
        if not step.output.into_archive:
            refuse_in_archive(step.path)
    conflicts = [step for step in writing if step.conflict]
    if conflicts and not overwrite:
        raise _refusal(conflicts)
    files = {step.path: step.data or b"" for step in writing if not step.output.into_archive}
    for step in writing:
        if into_archive := step.output.into_archive:
            archive = step.file
            with about_file(archive):
                old = files.get(archive) or (read_bytes(archive) if archive.is_file() else None)
                files[archive] = into_archive(old, {step.path.name: step.data or b""})
    return files, {step.file for step in conflicts}


def carry_out(steps: Iterable[Step], *, overwrite: bool, backup: bool = False) -> list[Path]:
    """Returns the files that were written."""
    files, conflicts = to_write(steps, overwrite=overwrite)
    write_all(files, backup=backup, keep=conflicts)
    return list(files)


def _refusal(conflicts: list[Step]) -> ConflictError:
    causes = "; ".join(f"{step.path}: {step.conflict}" for step in conflicts)
    is_own = any(step.output.is_source for step in conflicts)
    remedy = "Reload from Disk" if is_own else "Choose another name"
    error = ConflictError(
        f"{causes}. Nothing was written. {remedy}, or turn on Overwrite, which keeps a backup"
    )
    error.files, error.can_reload = {step.path: step.conflict for step in conflicts}, is_own
    return error
