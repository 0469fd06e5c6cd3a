"""What a save does to each file of a set, decided before the first is written.

Each file has three versions: what we last read or wrote (known), what Blender gives now (ours),
and what lies on disk (theirs).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import ConflictError, FormatError, about_file
from .disk import read_bytes
from .lookup import Lookup
from .saving import digest, write_all

Merge = Callable[[bytes | None, bytes, bytes, bool], bytes | None]
"""Takes the base, ours, theirs and whether ours wins a clash. None where it cannot be added to."""


@dataclass(frozen=True)
class Known:
    ours: str
    """The digest of what Blender gave."""
    on_disk: str
    """That of the file, which after a merge holds more."""
    base: bytes | None = None
    """For a table, what Blender gave."""

    @classmethod
    def of(cls, data: bytes) -> "Known":
        return cls(mark := digest(data), mark, data)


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

    def known_after(self) -> Known | None:
        """None where this step teaches nothing new."""
        output = self.output
        if self.data is None and not self.is_edited:
            return None
        on_disk = self.theirs if self.data is None else self.data
        return Known(digest(output.data), digest(on_disk or b""), output.merge and output.data)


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
        with about_file(output.path):
            step = _step(output, existing_spelling(output.path, lookup))
            if steps.setdefault(str(step.path).lower(), step).output.data != output.data:
                raise FormatError("two different files would get this name. Rename one")
    return list(steps.values())


def _step(output: Output, path: Path) -> Step:
    known, ours = output.known, output.data
    theirs = read_bytes(path) if path.is_file() else None
    is_edited = known is None or digest(ours) != known.ours
    changed = bool(known and theirs is not None and digest(theirs) != known.on_disk)
    step = Step(output, path, theirs, is_edited, changed)
    if theirs is None:
        is_wanted = is_edited or output.is_named or not output.is_source
        return replace(step, data=ours) if is_wanted else step
    if not output.is_named and (theirs == ours or not is_edited):
        return step
    holds_only_ours = known is not None and not changed and known.ours == known.on_disk
    if theirs == ours or (holds_only_ours and (output.merge is None or (known and known.base))):
        return replace(step, data=ours)
    if output.merge and theirs and (merged := _merged(step, output.merge, theirs)):
        return merged
    if changed:
        cause = "it has changed on disk" + " and in Blender" * is_edited
    else:
        cause = "" if output.is_named or holds_only_ours else "another file of this name is there"
    return replace(step, data=ours, conflict=cause)


def _merged(step: Step, merge: Merge, theirs: bytes) -> Step | None:
    ours, known = step.output.data, step.output.known
    base = known.base if known else None
    try:
        try:
            data, conflict = merge(base, ours, theirs, not step.changed_on_disk), ""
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
    conflicts = [step for step in writing if step.conflict]
    if conflicts and not overwrite:
        causes = "; ".join(f"{step.path}: {step.conflict}" for step in conflicts)
        reload = (
            "Reload from Disk, or turn" if any(s.changed_on_disk for s in conflicts) else "Turn"
        )
        raise ConflictError(
            f"{causes}. Nothing was written. {reload} on Overwrite, which keeps a backup"
        )
    return {step.path: step.data or b"" for step in writing}, {step.path for step in conflicts}


def carry_out(steps: Iterable[Step], *, overwrite: bool, backup: bool = False) -> list[Path]:
    """Returns the files that were written."""
    files, conflicts = to_write(steps, overwrite=overwrite)
    write_all(files, backup=backup, keep=conflicts)
    return list(files)
