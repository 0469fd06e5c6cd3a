"""Making an archive of loose files, and loose files of an archive. Neither holds one in memory."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from ..archives import WRITERS, doubts_about, files_of
from ..archives.archive import CHUNK, Archive, Member, refuse_too_many
from ..errors import FormatError, about_file
from ..report import Report, counted
from ..text import shown
from .disk import refuse_listing
from .lookup import Lookup
from .saving import replacing

_DEVICE = re.compile(r"(^|/)(con|prn|aux|nul|com\d|lpt\d) *(\.|/|$)", re.IGNORECASE)
_NOT_PACKED = re.compile(r"^\.|\.bak$|^thumbs\.db$|^desktop\.ini$", re.IGNORECASE)
_OVERWRITE = "Turn on Overwrite (--overwrite) to replace"


def files_to_pack(folder: Path, target: Path) -> dict[str, Path]:
    """By their names in the archive. Hidden files, backups and the archive itself stay out."""

    own = {os.path.realpath(path) for path in files_of(target)}
    files = {}
    for parent, folders, names in os.walk(folder, onerror=refuse_listing, followlinks=True):
        real = Path(os.path.realpath(parent))
        # A link may lead back to a folder above.
        folders[:] = [
            name
            for name in folders
            if name[0] != "." and not real.is_relative_to(os.path.realpath(real / name))
        ]
        for name in names:
            if not _NOT_PACKED.search(name) and str(real / name) not in own:
                files[Path(parent, name).relative_to(folder).as_posix()] = Path(parent, name)
    if not files:
        raise FormatError("this folder has no file to pack", path=folder)
    return files


def pack(files: Mapping[str, Path], target: Path, *, overwrite: bool = False) -> Report:
    """`files` are by their names in the archive."""
    with about_file(target), ExitStack() as stack:
        if (write := WRITERS.get(target.suffix.lower())) is None:
            raise FormatError(f"Oldbones packs only {', '.join(WRITERS)}")
        paths = files_of(target)
        if not overwrite and (taken := next(filter(Path.exists, paths), None)):
            raise FormatError(f"this file exists. {_OVERWRITE} it", path=taken)
        refuse_too_many(len(files))
        _refuse_rivals(sorted(files))
        members = [_member(name, files[name]) for name in sorted(files, key=str.lower)]
        target.parent.mkdir(parents=True, exist_ok=True)
        drafts = [stack.enter_context(replacing(path)) for path in paths]
        write(members, *(stack.enter_context(draft.open("wb")) for draft in drafts))
    report = Report(written=list(paths))
    for doubt in doubts_about(target, files):
        report.warn(doubt)
    return report


def _refuse_rivals(names: Sequence[str]) -> None:
    """On Linux, names may differ in letter case alone."""
    spellings: dict[str, str] = {}
    for name in names:
        if (rival := spellings.setdefault(name.lower(), name)) != name:
            raise FormatError(f'to the game, "{rival}" and "{name}" are one file. Remove one')
    for name in names:
        for slash in re.finditer("/", name):
            if file := spellings.get(name[: slash.start()].lower()):
                raise FormatError(f'to the game, "{file}" is both a file and a folder. Rename one')


def _member(name: str, path: Path) -> Member:
    def chunks() -> Iterator[bytes]:
        with about_file(path), path.open("rb") as stream:
            yield from iter(partial(stream.read, CHUNK), b"")
            if stream.tell() != size:
                raise FormatError("the file changed while it was being packed. Pack again")

    with about_file(path):
        size = path.stat().st_size
        if not path.is_file():
            raise FormatError("this is not a file")
    return Member(name, size, chunks)


def extract(
    archive: Archive, rows: Mapping[str, int], folder: Path, *, overwrite: bool = False
) -> Iterator[Path]:
    """Write these rows under these names. A file that is in the way stops it before the first."""
    targets = dict(zip(rows.values(), _targets(list(rows), folder), strict=True))
    taken = [
        path
        for row, path in targets.items()
        if not overwrite and os.path.lexists(path) and not _holds(path, archive, row)
    ]
    if taken:
        others = f", like {counted(len(taken) - 1, 'other')}" if taken[1:] else ""
        raise FormatError(f"this file exists and differs{others}. {_OVERWRITE}", path=taken[0])
    with about_file(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if (size := int(archive.sizes[list(targets)].sum())) > shutil.disk_usage(folder).free:
            raise FormatError(f"the files need {size:,} bytes, which is more than the disk has")
    for row, path in targets.items():
        if overwrite or not os.path.lexists(path):
            with about_file(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft, draft.open("wb") as stream:
                stream.writelines(archive.chunks(row))
        yield path


def _targets(names: Sequence[str], folder: Path) -> Iterator[Path]:
    """Folders whose names differ in letter case alone become one, as on Windows."""
    lookup, root = Lookup(), os.path.realpath(folder)
    spelled: dict[str, Path] = {"": folder}
    for name in names:
        key = ""
        for part in name.split("/"):
            parent, key = spelled[key], f"{key}/{part.lower()}"
            if key not in spelled:
                spelled[key] = lookup.place(parent, part)
        is_device = os.name == "nt" and _DEVICE.search(name)
        if is_device or not Path(os.path.realpath(spelled[key])).is_relative_to(root):
            raise FormatError(f"the name {shown(name)} leads out of this folder", path=folder)
        yield spelled[key]


def _holds(path: Path, archive: Archive, row: int) -> bool:
    with about_file(path):
        if not path.is_file() or path.stat().st_size != archive.sizes[row]:
            return False
        with path.open("rb") as stream:
            return all(stream.read(len(chunk)) == chunk for chunk in archive.chunks(row))
