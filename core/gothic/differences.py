"""For `diff`: the formats whose Documents would mislead if compared field by field."""

import re
from collections import Counter
from dataclasses import replace

from ..differences.change import Change, Changes
from ..differences.lines import line_changes
from ..differences.records import byte_changes, record_changes
from ..text import shown
from .codecs import three_ds, zen


def zen_differences(old: zen.Document, new: zen.Document) -> Changes:
    if not (isinstance(old, zen.World) and isinstance(new, zen.World)):
        yield from line_changes(zen.serialise(old), zen.serialise(new))
        return
    yield from byte_changes("", "header", old.opening, new.opening)
    yield from record_changes("mesh", old.mesh, new.mesh)
    yield from byte_changes("", "BSP tree", old.bsp_tree, new.bsp_tree)
    is_ascii = old.rest.startswith(b"\t[]") and new.rest.startswith(b"\t[]")
    if is_ascii:
        lines = line_changes(old.rest, new.rest)
        yield from (each._replace(place=f"after the mesh, {each.place}") for each in lines)
    else:
        yield from byte_changes("", "objects and waypoints", old.rest, new.rest)


def chunk_differences(old: three_ds.Chunk, new: three_ds.Chunk, place: str = "") -> Changes:
    yield from record_changes(place, replace(old, children=[]), replace(new, children=[]))
    before, after = _labelled(old), _labelled(new)
    for label in before | after:
        if label in before and label in after:
            says_nothing = isinstance(before[label], three_ds.Editor | three_ds.Mesh)
            inner = place if says_nothing else ", ".join(filter(None, (place, label)))
            yield from chunk_differences(before[label], after[label], inner)
        else:
            yield Change(place, f"{label} {'removed' if label in before else 'added'}")


def _labelled(chunk: three_ds.Chunk) -> dict[str, three_ds.Chunk]:
    """Its children, by labels such as `material faces "Rock"` and `chunk 0xA040`."""
    children, seen = {}, Counter[str]()
    for child in chunk.children:
        label = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(child).__name__).lower()
        if type(child) is three_ds.Chunk:
            label += f" 0x{child.id:04X}"
        elif not isinstance(child, three_ds.FileName) and (name := getattr(child, "name", "")):
            label += f" {shown(name)}"
        seen[label] += 1
        children[label if seen[label] == 1 else f"{label} ({seen[label]})"] = child
    return children
