"""Text keys as one Marker for each line, and back."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ....errors import FormatError
from ....scene import Marker
from ...codecs import nif
from ..blocks.editor import Editor
from ..blocks.tree import chained

MAX_MARKERS = 20_000
_GROUP_KEY = re.compile(r"(?i)([^:]+):\s*+((?:loop\s++)?(?:start|stop))")
_LINE_END = re.compile(r"\r\n|\r|\n")


def text_key_blocks(document: nif.Document, holders: Iterable[Any]) -> list[tuple[Any, int, Any]]:
    """The holder, number and block of each set of text keys, each once."""
    found: dict[int, tuple[Any, int, Any]] = {}
    for holder in holders:
        for number, block in chained(document, holder.extra_data, nif.NiTextKeyExtraData):
            found.setdefault(number, (holder, number, block))
    return list(found.values())


def _lines(key: nif.TextKey) -> list[str]:
    return [line for line in _LINE_END.split(key.text) if line.strip()]


def read_markers(document: nif.Document, holders: Iterable[Any]) -> list[Marker]:
    keys = (key for *_, block in text_key_blocks(document, holders) for key in block.keys)
    lines = [(key.time, line) for key in keys for line in _lines(key)]
    if len(lines) > MAX_MARKERS:
        raise FormatError(f"{len(lines):,} lines of text keys, but the limit is {MAX_MARKERS:,}")
    return [Marker(time, line, id) for id, (time, line) in enumerate(lines, 1)]


def edited_keys(
    editor: Editor, blocks: Sequence[nif.NiTextKeyExtraData], markers: Sequence[Marker]
) -> list[list[nif.TextKey]]:
    """The keys of each block after the edit. New lines go to the first, or to one more list."""
    waiting = {marker.id: marker for marker in reversed(markers) if marker.id > 0}
    loose = [marker for marker in markers if waiting.get(marker.id) is not marker]
    result: list[list[nif.TextKey]] = []
    first_id = 1
    for block in blocks:
        result.append([])
        for key in block.keys:
            ids = range(first_id, first_id := first_id + len(_lines(key)))
            own = [waiting.pop(id) for id in ids if id in waiting]
            kept, moved = _edited_key(editor, key, own)
            result[-1] += kept
            loose += moved
    result = result or [[]]
    for marker in [*loose, *waiting.values()]:
        _insert(result[0], marker.time, editor.text(_spelled(marker.text)))
    return [
        keys if keys == old else sorted(keys, key=lambda key: key.time)
        for keys, old in zip(result, [block.keys for block in blocks] or [[]], strict=True)
    ]


def _edited_key(
    editor: Editor, key: nif.TextKey, markers: list[Marker]
) -> tuple[list[nif.TextKey], list[Marker]]:
    """The key if any of it is left, and the lines that have left it."""
    if not markers:
        return ([] if _lines(key) else [key]), []
    stays = any(not abs(each.time - key.time) > 0 for each in markers)
    time = key.time if stays else markers[0].time
    lines = [each.text for each in markers if not abs(each.time - time) > 0]
    lines = [line if line in _lines(key) else editor.text(_spelled(line)) for line in lines]
    line_end = found[0] if (found := _LINE_END.search(key.text)) else "\r\n"
    text = key.text if lines == _lines(key) else line_end.join(lines)
    moved = [each for each in markers if abs(each.time - time) > 0]
    return [nif.TextKey(time=time, text=text)], moved


def _spelled(line: str) -> str:
    """The game wants one space after the colon, and none before it."""
    found = _GROUP_KEY.fullmatch(line.strip())
    return f"{found[1].strip()}: {' '.join(found[2].split())}" if found else line


def _insert(keys: list[nif.TextKey], time: float, text: str) -> None:
    time = float(np.float32(time))
    for index, key in enumerate(keys):
        if abs(key.time - time) < 1e-5:
            keys[index] = nif.TextKey(time=key.time, text=key.text.rstrip("\r\n") + "\r\n" + text)
            return
    keys.append(nif.TextKey(time=time, text=text))


def write_markers(editor: Editor, holders: Sequence[Any], markers: Sequence[Marker]) -> None:
    """`holders` are those that the markers were read from. A first set goes on the first one."""
    found = text_key_blocks(editor.document, holders)
    edited = edited_keys(editor, [block for *_, block in found], markers)
    if not found and edited[0]:
        editor.append(holders[0], "extra_data", nif.NiTextKeyExtraData(keys=edited[0]))
    successors: dict[int, list[int]] = {}
    for (_, number, block), keys in zip(found, edited, strict=False):
        if keys != block.keys:
            successors[number] = [editor.add(replace(block, keys=keys), number)] if keys else []
    for holder in holders:
        chain = list(editor.document.chain(holder.extra_data))
        if not successors.keys().isdisjoint(chain):
            numbers = [new for old in chain for new in successors.get(old, [old])]
            editor.set_chain(holder, "extra_data", numbers)


class ModelTextKeys:
    """A model's text keys, which are edited before its tree is and must outlast their node."""

    def __init__(self, editor: Editor, holders: Sequence[Any]) -> None:
        self.editor = editor
        self.holders = holders
        self._sets: list[list[nif.TextKey]] = []

    def _sets_on(self, holders: Sequence[Any]) -> list[list[nif.TextKey]]:
        return [block.keys for *_, block in text_key_blocks(self.editor.document, holders)]

    def edit(self, old: Sequence[Marker], new: Sequence[Marker]) -> None:
        if not self._sets_on(self.holders):
            self._sets = [keys for keys in edited_keys(self.editor, [], new) if keys]
            return
        if new != old:
            write_markers(self.editor, self.holders, new)
        self._sets = self._sets_on(self.holders)

    def rehouse(self, holders: Sequence[Any]) -> None:
        """The root, which comes first, takes a new set and that of a node which was deleted."""
        kept = self._sets_on(holders)
        for keys in self._sets:
            if keys not in kept:
                self.editor.append(holders[0], "extra_data", nif.NiTextKeyExtraData(keys=keys))


def group_span(markers: Iterable[Marker], group: str) -> tuple[float, float] | None:
    times = {marker.text.lower().replace(" ", ""): marker.time for marker in markers}
    start, stop = (times.get(f"{group.lower()}:{end}") for end in ("start", "stop"))
    return None if start is None or stop is None else (start, stop)
