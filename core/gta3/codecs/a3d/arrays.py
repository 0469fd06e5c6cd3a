"""`VertexArray` and `FaceArray`, whose rows are read in bulk."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .... import text
from ....errors import FormatError
from ....text.words import MAX_INTEGER, respell
from .tree import Block, Run, spell_name

_COMMENT = re.compile(r"(?:[#]|//)[^\r\n]*+")
TAIL = rf"[ \t,]*+(?:{_COMMENT.pattern})?(?:\r\n?+|\n)"
"""What may follow the last word of a line."""

_ROW_END = re.compile(r"[#/\r\n]")
_NUMBER = re.compile(r"(?<=[ \t,])([-+.0-9eE]+)")


@dataclass(frozen=True)
class ArrayKind:
    block: str
    key: str
    dtype: type[np.float64] | type[np.int64]
    rows: re.Pattern[str]
    wanted: str

    def read_run(self, source: str, start: int, indent: str) -> Run:
        """All the rows that follow one another from `start`."""
        found = self.rows.match(source, start)
        if found is None:
            row = _ROW_END.split(source[start:], maxsplit=1)[0]
            text.refuse_no_break_space(row, offset=start)
            raise FormatError(f"a {self.key} row needs {self.wanted}", offset=start)
        rows = found[0]
        bare = _COMMENT.sub("", rows) if "#" in rows or "/" in rows else rows
        words = bare.replace(",", " ").split()
        del words[::4]
        if self.dtype is np.int64:  # The pattern has checked these, and this takes half as long.
            indices = np.fromstring(" ".join(words), np.int64, sep=" ")
            return Run(indices.reshape(-1, 3), rows, indent, start)
        try:
            values = np.asarray_chkfinite(words, self.dtype).reshape(-1, 3)
        except ValueError:
            raise _bad_number(rows, start) from None
        return Run(values, rows, indent, start)

    def get(self, mesh: Block) -> NDArray[Any]:
        return self.joined(runs_of(mesh.block(self.block)))

    def joined(self, runs: list[Run]) -> NDArray[Any]:
        """The numbers, read-only, so that an edit which would be lost fails instead."""
        tables = [run.values for run in runs] or [np.empty((0, 3), self.dtype)]
        values = np.concatenate(tables)
        values.setflags(write=False)
        return values

    def set(self, mesh: Block, numbers: ArrayLike) -> None:
        """Rewrite the numbers that differ, add or remove rows, and correct `Number`."""
        values = self._fitted(numbers)
        array = mesh.need_block(self.block)
        if array.row("Number") or not runs_of(array):
            array.need_row("Number").set([len(values)])
        runs = runs_of(array)
        if not runs:
            if rows := "".join(self._spelled(f"{self.key}\t{{}}, {{}}, {{}}\n", values)):
                array.children.append(Run(self.read_run(rows, 0, "").values, rows))
            return
        starts = np.cumsum([len(run.values) for run in runs[:-1]], dtype=np.int64)
        for run, share in zip(runs, np.split(values, starts), strict=True):
            self._rewrite(run, share)
        array.remove(*(run for run in runs if not run.text))

    def _fitted(self, numbers: ArrayLike) -> NDArray[Any]:
        values = np.asarray(numbers, np.float64)
        values = values if values.size else values.reshape(0, 3)
        fits = values.shape[1:] == (3,) and np.isfinite(values).all()
        if fits and self.dtype is np.int64:
            fits = ((values >= 0) & (values <= MAX_INTEGER) & (values % 1 == 0)).all()
        if not fits:
            raise FormatError(f"each {self.key} needs {self.wanted}")
        return values.astype(self.dtype)

    def _spelled(self, template: str, values: NDArray[Any]) -> list[str]:
        spell = str if self.dtype is np.int64 else partial(text.spell_float, like="0")
        return [template.format(*map(spell, row)) for row in values.tolist()]

    def _rewrite(self, run: Run, values: NDArray[Any]) -> None:
        """Rows that agree at the start and at the end keep their lines."""
        lines = text.split_lines(run.text)
        end = text.line_end(run.text)
        if not lines[-1].endswith(("\r", "\n")) and len(values) > len(lines):
            lines[-1] += end
        shared = min(len(lines), len(values))
        differs = (run.values[::-1][:shared] != values[::-1][:shared]).any(axis=1)
        kept = int(np.argmax(np.append(differs, True)))
        paired = shared - kept
        result = lines[:paired]
        for at in np.flatnonzero((run.values[:paired] != values[:paired]).any(axis=1)):
            result[at] = _respell(lines[at], values[at].tolist())
        template = _NUMBER.sub("{}", _COMMENT.sub("", lines[0]).rstrip()) + end
        result += self._spelled(template, values[paired : len(values) - kept])
        run.text = "".join(result + lines[len(lines) - kept :])
        run.values = self.read_run(run.text + "}", 0, "").values if run.text else values


def _kind(key: str, dtype: type[np.float64] | type[np.int64], number: str, what: str) -> ArrayKind:
    row = rf"[ \t]*+(?ai:{key})" + rf"[ \t,]++{number}" * 3
    rows = re.compile(rf"(?:{row}(?>{TAIL}|[ \t,]*+(?=\}})))+")
    return ArrayKind(f"{key}Array", key, dtype, rows, what)


VERTICES = _kind("Vertex", np.float64, "[-+.0-9eE]++", "three numbers such as 1.5")
FACES = _kind("Face", np.int64, "[-+]?+[0-9]{1,18}+", "three vertex indices, counted from 0")
KINDS = {kind.block.lower(): kind for kind in (VERTICES, FACES)}


def runs_of(array: Block | None) -> list[Run]:
    return [node for node in array.children if type(node) is Run] if array else []


def row_offset(run: Run, index: int) -> int:
    return (run.offset or 0) + sum(map(len, text.split_lines(run.text)[:index]))


def _respell(line: str, values: list[float]) -> str:
    comment = _COMMENT.search(line)
    cut = comment.start() if comment else len(line)
    return respell(line[:cut], _NUMBER, values, spell_name) + line[cut:]


def _bad_number(rows: str, offset: int) -> FormatError:
    for line in text.split_lines(rows):
        try:
            for word in _NUMBER.findall(_COMMENT.sub("", line)):
                text.parse_float(word)
        except FormatError as error:
            return FormatError(error.cause, offset=offset)
        offset += len(line)
    return FormatError("these rows hold something that is not a number", offset=offset)
