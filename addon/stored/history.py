"""What exports have written, so that the next one can tell our work from somebody else's.

It is held in memory, out of Undo's reach, and goes into the source records when the .blend is
saved. What belongs to no imported model goes into a record of its own.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Text

from ...core.errors import FormatError
from ...core.files.plan import Known
from . import locations
from .source import Source

_OWN_RECORD = ".oldbones written files"
_KEY = "written"


@dataclass(frozen=True)
class Written:
    path: Path
    known: Known
    model: Path
    """The file that it was saved with."""
    subject: str
    """Tells apart the things that are exported from one .blend or one record."""


_histories: dict[int, dict[str, Written]] = {}
"""By the record's `session_uid`, or 0, and then by `key_of` the path."""


def key_of(path: Path) -> str:
    return str(path.resolve()).lower()


def history_of(record: Text | None) -> dict[str, Written]:
    number = record.session_uid if record else 0
    if number not in _histories:
        holder = record or bpy.data.texts.get((_OWN_RECORD, None))
        found = _read(holder) if holder and _KEY in holder else []
        _histories[number] = {key_of(each.path): each for each in found}
    return _histories[number]


def _read(record: Text) -> list[Written]:
    locate = Source(record).locate if "about" in record else partial(locations.located, record)
    return [
        Written(locate(path), Known(digest, record.get(f"{_KEY} {index}")), locate(model), subject)
        for index, (path, digest, model, subject) in enumerate(json.loads(record[_KEY]))
    ]


def _write(record: Text, history: dict[str, Written]) -> None:
    # Written over an old value, bytes would be cut at their first NUL.
    for key in [key for key in record.keys() if key.startswith(_KEY)]:  # noqa: SIM118
        del record[key]
    entries = history.values()
    record[_KEY] = json.dumps(
        [[str(e.path), e.known.digest, str(e.model), e.subject] for e in entries]
    )
    for index, each in enumerate(entries):
        if each.known.base is not None:
            record[f"{_KEY} {index}"] = each.known.base


def _store(blend: str, *_: Any) -> None:
    if history := history_of(None):
        own = bpy.data.texts.get((_OWN_RECORD, None)) or bpy.data.texts.new(_OWN_RECORD)
        _write(own, history)
        locations.anchor(own, blend)
    for record in bpy.data.texts:
        if "baseline" in record and not record.library:
            with suppress(FormatError):  # A later release's record stays as it is.
                history = history_of(record)
                Source(record).update_paths()
                _write(record, history)
                locations.anchor(record, blend)


def _forget(*_: Any) -> None:
    _histories.clear()
    locations.forget()


HANDLERS = (("save_pre", _store), ("load_post", _forget), ("load_factory_startup_post", _forget))
