"""What a row holds in each of the lists of an ASC file."""

import re
from dataclasses import dataclass
from functools import cached_property

MAX_ROWS = 2_000_000
ALL_SMOOTHING_GROUPS = 2**32 - 1

# What a column holds. A loose float may be an old C library's NaN, "1.#QNAN0", and then reads as 0.
_COLUMNS = {
    "{row}": r"(\d{1,9}+)",
    "{int}": r"([-+]?\d{1,9}+)",
    "{edge}": r"(\d)",
    "{float}": r"([-+.\de]++)",
    "{loose}": r"([-+.\de]++(?:#\w++)?)",
    "{groups}": r"(\d{1,10}+(?:, ?\d{1,10}+){0,31})",
}
FLOAT_COLUMNS = ("{float}", "{loose}")
_COLUMN = re.compile(r"\{\w+\}")
_BEFORE_KEYWORD = re.compile(r"(?<=:)\s+|\s+(?=\*)")


@dataclass(frozen=True)
class Layout:
    """A row as 3ds Max writes it. Other exporters leave out what is in brackets."""

    template: str
    count: str | None = None  # the keyword that declares the number of rows

    @cached_property
    def columns(self) -> list[str]:
        return _COLUMN.findall(self.template)

    @cached_property
    def defaults(self) -> list[float]:
        return [float(kind == "{edge}") for kind in self.columns]

    @cached_property
    def blank_row(self) -> str:
        return _COLUMN.sub("{}", self.template).replace("[", "").replace("]", "")

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        source = re.sub(r"\s+", " ", _BEFORE_KEYWORD.sub("~", self.template))
        marks = {"*": r"\*", "[": "(?:", "]": ")?", "~": r"\s*+", " ": r"[ \t]++"}
        source = _COLUMN.sub(lambda kind: _COLUMNS[kind[0]], source.translate(str.maketrans(marks)))
        return re.compile(source, re.ASCII | re.IGNORECASE)


_XYZ = "\t{float}\t{float}\t{float}"
_ABC = "\t{int}\t{int}\t{int}"
_NORMAL = "\t{loose}\t{loose}\t{loose}"
LAYOUTS = {
    "MESH_VERTEX_LIST": Layout("*MESH_VERTEX {row}" + _XYZ, "MESH_NUMVERTEX"),
    "MESH_FACE_LIST": Layout(
        "*MESH_FACE    {row}:    A:    {int} B:    {int} C:    {int}"
        "[ AB:    {edge} BC:    {edge} CA:    {edge}]"
        "[\t *MESH_SMOOTHING[ {groups}]][ \t*MESH_MTLID {int}]",
        "MESH_NUMFACES",
    ),
    "MESH_TVERTLIST": Layout("*MESH_TVERT {row}\t{loose}\t{loose}[\t{loose}]", "MESH_NUMTVERTEX"),
    "MESH_TFACELIST": Layout("*MESH_TFACE {row}" + _ABC, "MESH_NUMTVFACES"),
    "MESH_CVERTLIST": Layout("*MESH_VERTCOL {row}" + _XYZ, "MESH_NUMCVERTEX"),
    "MESH_CFACELIST": Layout("*MESH_CFACE {row}" + _ABC, "MESH_NUMCVFACES"),
    "MESH_NORMALS": Layout(
        "*MESH_FACENORMAL {row}" + _NORMAL + 3 * ("\n\t*MESH_VERTEXNORMAL {int}" + _NORMAL)
    ),
    "CONTROL_POS_TRACK": Layout("*CONTROL_POS_SAMPLE {int}" + _XYZ),
    "CONTROL_ROT_TRACK": Layout("*CONTROL_ROT_SAMPLE {int}" + _XYZ + "\t{float}"),
    "CONTROL_SCALE_TRACK": Layout("*CONTROL_SCALE_SAMPLE {int}" + 2 * _XYZ + "\t{float}"),
}
