"""The body of *MESH_SOFTSKINVERTS, whose lines have no keywords."""

import re
from dataclasses import dataclass, field
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from ....errors import FormatError
from ....text import parse_float, parse_int, shown, spell_float
from ....text.spacing import LEAD_AND_LINE, count_line_ends, indent_of, quoted, unquoted
from .layouts import MAX_ROWS
from .rows import Floats

Integers = NDArray[np.int64]
_Influences = tuple[tuple[str, float], ...]

_WORD = re.compile(r'"[^"]*"|[^ \t]+')
_PLAIN_NAME = re.compile(r'[^\s{}*"]+')


@dataclass(eq=False)
class Skin:
    """A mesh's weights: `bones[bone_indices[i]]` moves `vertex_indices[i]` by `weights[i]`."""

    mesh_name: str
    vertex_count: int
    bones: list[str]
    vertex_indices: Integers
    bone_indices: Integers
    weights: Floats
    # Each line as it was read, with the spacing before it: the name, the count, the vertices.
    spelling: list[tuple[str, str]] = field(default_factory=list, repr=False)
    line: int | None = None


def read_skins(text: str, line: int) -> list[Skin]:
    if count_line_ends(text) > MAX_ROWS:
        raise FormatError(f"*MESH_SOFTSKINVERTS has more than {MAX_ROWS:,} lines", line=line)
    lines = LEAD_AND_LINE.findall(text)
    skins: list[Skin] = []
    start = 0
    while start < len(lines):
        line += count_line_ends(lines[start][0])
        end = start + 2
        # The vertices run up to the next mesh's name, whatever the count says.
        while end < len(lines) and _is_vertex(lines[end][1]):
            end += 1
        skins.append(_read_skin(lines[start:end], line))
        line += count_line_ends("".join(lead for lead, _ in lines[start + 1 : end]))
        start = end
    return skins


def _is_vertex(text: str) -> bool:
    return text[0].isdigit() and ('"' in text or text.split()[0].isdigit())


def _read_skin(lines: list[tuple[str, str]], line: int) -> Skin:
    def line_of(index: int) -> int:
        return line + count_line_ends("".join(lead for lead, _ in lines[1 : index + 1]))

    name = unquoted(lines[0][1])
    if len(lines) < 2:
        raise FormatError(f"expected the number of vertices after {shown(name)}", line=line)
    count = parse_int(lines[1][1], line_of(1))
    texts = [text for _, text in lines[2:]]
    if count != len(texts):
        cause = f"{count:,} vertices are declared for the skin of {shown(name)}"
        raise FormatError(f"{cause}, but {len(texts):,} follow. Correct the count", line=line_of(1))
    meanings: dict[str, _Influences] = dict.fromkeys(texts, ())
    for text in meanings:
        try:
            meanings[text] = _read_influences(text)
        except FormatError as error:
            error.line = line_of(2 + texts.index(text))
            raise
    rows = [meanings[text] for text in texts]
    bones: dict[str, int] = {}
    indices = [bones.setdefault(bone, len(bones)) for row in rows for bone, _ in row]
    return Skin(
        name,
        count,
        list(bones),
        np.repeat(np.arange(count, dtype=np.int64), np.fromiter(map(len, rows), np.int64)),
        np.array(indices, np.int64),
        np.array([weight for row in rows for _, weight in row], np.float64),
        lines,
        line,
    )


def _read_influences(text: str) -> _Influences:
    count, *words = _WORD.findall(text)
    if 2 * parse_int(count) != len(words):
        raise FormatError(f"expected {count} bones with a weight each, but found {shown(text)}")
    return tuple(zip(map(unquoted, words[::2]), map(parse_float, words[1::2]), strict=True))


def write_skin(skin: Skin, line_end: str) -> str:
    old = skin.spelling
    name = skin.mesh_name
    if old and unquoted(old[0][1]) == name:
        name = old[0][1]
    elif not _PLAIN_NAME.fullmatch(name) or name.isdigit():
        name = quoted(name)
    same_count = old and int(old[1][1]) == skin.vertex_count
    texts = [name, old[1][1] if same_count else str(skin.vertex_count)]
    meanings = {text: _read_influences(text) for text in {text for _, text in old[2:]}}
    spellings = {row: text for text, row in sorted(meanings.items())}
    for index, row in enumerate(_influences_by_vertex(skin), 2):
        if index < len(old) and meanings[old[index][1]] == row:
            texts.append(old[index][1])
            continue
        if row not in spellings:
            pairs = (f"\t{quoted(bone)}\t{spell_float(weight, '0')}" for bone, weight in row)
            spellings[row] = f"{len(row)}{''.join(pairs)}"
        texts.append(spellings[row])
    leads = [lead for lead, _ in islice(old, len(texts))]
    leads += [line_end + indent_of(old[-1][0] if old else None)] * (len(texts) - len(leads))
    return "".join(lead + text for lead, text in zip(leads, texts, strict=True))


def _influences_by_vertex(skin: Skin) -> list[_Influences]:
    vertices, bones = np.asarray(skin.vertex_indices), np.asarray(skin.bone_indices)
    if not (
        0 <= skin.vertex_count <= MAX_ROWS
        and len(vertices) == len(bones) == len(skin.weights)
        and ((vertices >= 0) & (vertices < skin.vertex_count)).all()
        and ((bones >= 0) & (bones < len(skin.bones))).all()
    ):
        cause = "each weight needs one of the skin's vertices and one of its bones"
        raise FormatError(cause, part=f"skin of {shown(skin.mesh_name)}")
    order = np.argsort(vertices, kind="stable")
    names = [skin.bones[index] for index in bones[order].tolist()]
    pairs = list(zip(names, np.asarray(skin.weights)[order].tolist(), strict=True))
    starts = np.searchsorted(vertices[order], np.arange(skin.vertex_count + 1)).tolist()
    return [tuple(pairs[start:end]) for start, end in pairwise(starts)]
