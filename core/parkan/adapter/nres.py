"""An NRes archive opens as one of its WEAR tables, or leads to one of its models."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...changes import Changes
from ...changes.entries import merge_entries
from ...context import Context
from ...errors import NOTHING_TO_SHOW, FormatError, UnusableError
from ...scene import Scene
from ...text import code_page, shown
from ..codecs import nres, wear
from ..properties import ENTRY_NAME, ENTRY_TO_OPEN, ENTRY_TO_WRITE
from .table import edited_table, entry_table, slot_holder, table_scene

_EXTENSION, _MODEL = ".wea", ".msh"
_LISTED = 30
_NOT_IN_A_NAME = re.compile(r"[\0-\x1f/\\]")


def to_scene(document: nres.Document, context: Context) -> Scene:
    entry = _chosen(document, context)
    if entry.is_model:
        raise FormatError(f"{shown(entry.name)} is a model. Open it as {context.path / entry.name}")
    if document.models and not ENTRY_TO_OPEN.of(context.options).strip():
        model = shown(document.models[0].name)
        context.report.warn(f"This is the archive's table. For a model, set Entry to {model}")
    return table_scene(entry_table(entry), entry.name, context)


def entry_to_open(document: nres.Document, context: Context) -> str | None:
    entry = _chosen(document, context)
    return entry.name if entry.is_model and not _NOT_IN_A_NAME.search(entry.name) else None


def entry_to_write(source: Path, options: Mapping[str, Any]) -> str | None:
    name = ENTRY_TO_WRITE.of(options).strip() or source.name
    if source.suffix.lower() != _MODEL or name.lower().endswith(_EXTENSION):
        return None
    _require_plain(name)
    return name if name.lower().endswith(_MODEL) else name + _MODEL


def _named(entries: list[nres.Entry], name: str) -> nres.Entry | None:
    """In any letter case, and with or without its extension."""
    keys = [nres.name_key(name + ending) for ending in ("", _EXTENSION, _MODEL)]
    return next((each for key in keys for each in entries if nres.name_key(each.name) == key), None)


def _chosen(document: nres.Document, context: Context) -> nres.Entry:
    name, entries = ENTRY_TO_OPEN.of(context.options).strip(), document.models + document.tables
    if not entries:
        raise UnusableError(
            NOTHING_TO_SHOW, "the archive holds no model and no WEAR table, and nothing else opens"
        )
    if not name and len(only := document.tables or entries) == 1:
        return only[0]
    if name and (entry := _named(entries, name)):
        return entry
    listed = ", ".join(shown(each.name) for each in entries[:_LISTED])
    if len(entries) > _LISTED:
        listed += f" and {len(entries) - _LISTED:,} more, which `oldbones info` lists"
    cause = f"there is no model or table {shown(name)}" if name else "it holds several"
    raise FormatError(f"{cause}. Set the option Entry to one of {listed}")


def _require_plain(name: str) -> None:
    if _NOT_IN_A_NAME.search(name):
        cause = f"the entry name {shown(name)} has a slash or a control character"
        raise FormatError(f"{cause}. Set the option Entry to a plain name")


def apply(changes: Changes, document: nres.Document | None, context: Context) -> nres.Document:
    data = wear.serialise(edited_table(changes, context))
    node = slot_holder(changes.after)
    name = ENTRY_TO_WRITE.of(context.options).strip() or ENTRY_NAME.of(node.properties) or node.name
    archive = document or nres.Document()
    entry = _named(archive.tables, name)
    if entry is None:
        _require_plain(name)
        name = name if "." in name else name + _EXTENSION
        _require_table(archive.find(name))
        entry = archive.put(name, nres.WEAR, data)
    entry.data = data
    context.additions[context.path] = nres.Document([entry])
    return archive


def _require_table(entry: nres.Entry | None) -> None:
    if entry and entry.type != nres.WEAR:
        cause = f"the entry {shown(entry.name)} is not a table"
        raise FormatError(f"{cause}. Give the table another name")


def merge(
    base: nres.Document | None, ours: nres.Document, theirs: nres.Document, prefer_ours: bool
) -> nres.Document:
    old = None if base is None else _contents(base)
    taken, removed = merge_entries(old, _contents(ours), _contents(theirs), prefer_ours)
    own = _by_name(ours)
    for name in taken:
        if own[name].type == nres.WEAR:
            _require_table(theirs.find(name))
        theirs.put(own[name].name, own[name].type, own[name].data)
    gone = [theirs.find(name) for name in removed]
    theirs.entries = [each for each in theirs.entries if not any(each is lost for lost in gone)]
    return theirs


def _by_name(archive: nres.Document) -> dict[str, nres.Entry]:
    """Of several with one name, the first counts."""
    return {code_page.lower(entry.name): entry for entry in reversed(archive.entries)}


def _contents(archive: nres.Document) -> dict[str, tuple[bytes, bytes]]:
    return {name: (entry.type, entry.data) for name, entry in _by_name(archive).items()}
