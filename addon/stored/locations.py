"""Where the files that a record names lie now, if the .blend was copied or moved with them."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Text

from ...core.files.disk import in_archive

_FOLDER = "blend folder"

_moves: dict[int, tuple[str, Path] | None] = {}
"""By record: the .blend's folder when it was saved, and when it was opened. Undo leaves this."""


def native(path: str) -> Path:
    """A .blend from Windows may be opened on another system."""
    return Path(path if path.startswith("/") else path.replace("\\", "/"))


def _move_of(record: Text) -> tuple[str, Path] | None:
    if record.session_uid not in _moves:
        origin = record.library or record.library_weak_reference
        blend = bpy.path.abspath(origin.filepath) if origin else bpy.data.filepath
        old = record.get(_FOLDER)
        _moves[record.session_uid] = (old, Path(blend).parent) if old and blend else None
    move = _moves[record.session_uid]
    return move if move and move[0] == record.get(_FOLDER) else None


def located(record: Text, stored: str, *, even_if_absent: bool = False) -> Path:
    """The path relative to the .blend wins where it exists.

    `even_if_absent` is for the other files of a model that has moved: none of those that lay in
    the project's folder may lead back to the old one.
    """
    path, move = native(stored), _move_of(record)
    if move is None:
        return path
    try:
        relative = Path(os.path.relpath(path, native(move[0])))
    except ValueError:  # It is on another drive.
        return path
    moved = Path(os.path.normpath(move[1] / relative))
    is_inside = os.pardir not in relative.parts
    is_there = os.path.lexists(moved) or in_archive(moved)
    return moved if (even_if_absent and is_inside) or is_there else path


def relocate_images() -> None:
    """In a copy of the project, images show the copy's files, and are saved to those."""
    records = (text for text in bpy.data.texts if _FOLDER in text and not text.library)
    if (record := next(records, None)) is None:
        return
    for image in bpy.data.images:
        stored = image.filepath_raw
        is_absolute = stored and not stored.startswith("//") and not image.library
        if is_absolute and (path := located(record, stored)) != native(stored):
            image.filepath_raw = str(path)


def anchor(record: Text, blend: str) -> None:
    """Note the .blend that the record is being saved in. Its paths must be up to date."""
    record[_FOLDER] = str(Path(blend).absolute().parent)


def forget(*_: Any) -> None:
    _moves.clear()
