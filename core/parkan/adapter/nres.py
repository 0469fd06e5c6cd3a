"""One WEAR table of an NRes archive."""

import re

from ...changes import Changes
from ...changes.entries import merge_entries
from ...context import Context
from ...errors import FormatError
from ...scene import Scene
from ...text import code_page, shown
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
    archive = document or nres.Document()
    entry = _named(archive.tables, name)
    if entry is None:
        if _NOT_IN_A_NAME.search(name):
            cause = f"the entry name {shown(name)} has a slash or a control character"
            raise FormatError(f"{cause}. Set the option Entry to a plain name")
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
