"""GTA III's IMG, which is nothing but sectors, and the DIR beside it that is its index."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..errors import FormatError, about_file
from .archive import Archive, Member, decoded, encoded, refuse_past, refuse_too_many

SECTOR = 2048
_ROW = np.dtype([("first", "<u4"), ("sectors", "<u4"), ("name", "S24")])


def pair(path: Path) -> tuple[Path, Path]:
    """The IMG and the DIR, given either. They may differ in letter case."""

    def with_suffix(suffix: str) -> Path:
        wanted = path.with_suffix(suffix.upper() if path.suffix.isupper() else suffix)
        if path.suffix.lower() == suffix:
            return path
        if wanted.exists() or not path.parent.is_dir():
            return wanted
        others = path.parent.iterdir()
        return next((each for each in others if each.name.lower() == wanted.name.lower()), wanted)

    return with_suffix(".img"), with_suffix(".dir")


def read(path: Path) -> Archive:
    image, index = pair(path)
    if not index.exists():
        with image.open("rb") as stream:
            if stream.read(4) == b"VER2":
                raise FormatError("this is an IMG of San Andreas, which Oldbones does not open")
        raise FormatError(f"its index, {index.name}, is missing. The two belong in one folder")
    with about_file(index):
        count, rest = divmod(index.stat().st_size, _ROW.itemsize)
        refuse_too_many(count)
        if rest:
            cause = "the file ends within an entry. It is cut off or damaged"
            raise FormatError(cause, offset=count * _ROW.itemsize)
        rows = np.frombuffer(index.read_bytes(), _ROW)
        names = decoded([name.partition(b"\0")[0] for name in rows["name"].tolist()])
    offsets, sizes = (rows[key].astype(np.int64) * SECTOR for key in ("first", "sectors"))
    if image.exists():
        # Some tools leave the last sector unfilled.
        end = image.stat().st_size
        refuse_past(end + -end % SECTOR, names, offsets, sizes)
        sizes = np.minimum(sizes, end - offsets).clip(0)
    return Archive(image, names, offsets, sizes)


def write(members: Sequence[Member], image: BinaryIO, index: BinaryIO) -> None:
    """An IMG has no folders, so each file goes in under its own name alone."""
    by_name: dict[bytes, Member] = {}
    rows, first = [], 0
    for member in members:
        name = encoded(member.name.rpartition("/")[2], _ROW["name"].itemsize - 1)
        if (rival := by_name.setdefault(name.lower(), member)) is not member:
            cause = f'an IMG has no folders to tell "{rival.name}" from "{member.name}"'
            raise FormatError(f"{cause}. Rename one")
        rows.append((first, sectors := -(-member.size // SECTOR), name))
        first += sectors
    index.write(np.array(rows, _ROW).tobytes())
    for member in members:
        image.writelines(member.chunks())
        image.write(bytes(-member.size % SECTOR))
