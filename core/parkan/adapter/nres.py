"""One WEAR table of an NRes archive."""

import re

from ...changes import Changes
from ...context import Context
from ...errors import FormatError, about_file
from ...scene import Scene
from ...text import shown
from ..codecs import nres, wear
from ..properties import ENTRY_NAME, ENTRY_TO_OPEN, ENTRY_TO_WRITE
from .table import edited_table, entry_table, slot_holder, table_scene

_EXTENSION = ".wea"
_LISTED = 30
_NOT_IN_A_NAME = re.compile(r"[\0-\x1f/\\]")


def to_scene(document: nres.Document, context: Context) -> Scene:
    entry = _chosen(document.tables, ENTRY_TO_OPEN.of(context.options).strip())
    return table_scene(entry_table(entry), entry.name, context)


def _named(tables: list[nres.Entry], name: str) -> nres.Entry | None:
    """In any letter case, and with or without its extension."""
    keys = nres.name_key(name), nres.name_key(name + _EXTENSION)
    return next((each for key in keys for each in tables if nres.name_key(each.name) == key), None)


def _chosen(tables: list[nres.Entry], name: str) -> nres.Entry:
    if not tables:
        raise FormatError("the archive holds no WEAR table, which is all that opens from one")
    if not name and len(tables) == 1:
        return tables[0]
    if name and (entry := _named(tables, name)):
        return entry
    listed = ", ".join(shown(each.name) for each in tables[:_LISTED])
    if len(tables) > _LISTED:
        listed += f" and {len(tables) - _LISTED:,} more, which `oldbones info` lists"
    cause = f"there is no table {shown(name)}" if name else f"it holds {len(tables):,} tables"
    raise FormatError(f"{cause}. Set the option Entry to one of {listed}")


def apply(changes: Changes, document: nres.Document | None, context: Context) -> nres.Document:
    data = wear.serialise(edited_table(changes, context))
    node = slot_holder(changes.after)
    name = ENTRY_TO_WRITE.of(context.options).strip() or ENTRY_NAME.of(node.properties) or node.name
    archive = _on_disk(context) or document or nres.Document()
    if entry := _named(archive.tables, name):
        entry.data = data
        return archive
    if _NOT_IN_A_NAME.search(name):
        cause = f"the entry name {shown(name)} has a slash or a control character"
        raise FormatError(f"{cause}. Set the option Entry to a plain name")
    name = name if "." in name else name + _EXTENSION
    if archive.find(name):
        raise FormatError(f"the entry {shown(name)} is not a table. Give the table another name")
    archive.put(name, nres.WEAR, data)
    context.report.note(f"Added {shown(name)} to {context.path.name}")
    return archive


def _on_disk(context: Context) -> nres.Document | None:
    """An archive that is there keeps its other entries, which may be newer than the import."""
    path = context.path
    data = context.lookup.read(path) if context.lookup.is_file(path) else b""
    with about_file(path):
        return nres.parse(data) if data else None
