"""Turns a layout into straight functions that read and write it, as dataclasses makes __init__.

A plain loop over the fields adds a tenth to the import of NIF files, and a quarter to their export.
The source holds nothing but the names of declared fields; no byte of a file ever reaches it. For a
record with `flags: U16`, `scale: F32` and a `name`, the heart of the reader is:

    n0, n1 = step0(data, offset)            # one struct for neighbouring numbers: a Run
    record.flags = n0
    record.scale = n1
    record.name = step1(reader, record)     # any other field, through its Kind
"""

import struct
from collections.abc import Callable, Sequence
from copy import copy
from itertools import chain
from math import isnan
from typing import Any

from ..errors import FormatError
from .kinds import Kind
from .numbers import Matrix, Run, Scalar

#: A field's name, its kind and its condition; or no name and a Run.
Step = tuple[str, Any, str | Callable[[Any], object] | None]


def _pick(place: int | slice | list[slice]) -> str:
    """A value made of the variables into which a run is unpacked."""
    if isinstance(place, int):
        return f"n{place}"
    parts = place if isinstance(place, list) else range(place.start, place.stop)
    return f"({', '.join(map(_pick, parts))},)"


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _function(
    name: str, parameters: str, lines: list[str], scope: dict[str, Any]
) -> Callable[..., Any]:
    exec("\n".join([f"def {name}({parameters}):", *_indented(lines)]), scope)
    return scope[name]


def _body(
    steps: Sequence[Step],
    run_lines: Callable[[Run, str, dict[str, Any]], list[str]],
    field_lines: Callable[[str, Any, str, dict[str, Any]], list[str]],
    scope: dict[str, Any],
) -> list[str]:
    lines = []
    for index, (name, kind, holds) in enumerate(steps):
        step = f"step{index}"
        body = field_lines(name, kind, step, scope) if name else run_lines(kind, step, scope)
        if isinstance(holds, str):
            body = [f"if record.{holds}:", *_indented(body)]
        elif holds:
            scope[f"{step}_holds"] = holds
            body = [f"if {step}_holds(record):", *_indented(body)]
        lines += body
    return lines


def _read_run(run: Run, step: str, scope: dict[str, Any]) -> list[str]:
    size = run.packing.size
    scope |= {step: run.packing.struct.unpack_from, f"{step}_exact": run.packing.with_exact_nans}
    lines = [
        f"if offset + {size} > end:",
        f"    reader.offset = offset; raise reader.cut_off({size}, {run.noun!r})",
        f"numbers = {step}(data, offset)",
    ]
    if "f" in run.packing.codes:
        lines.append(f"if isnan(sum(numbers)): numbers = {step}_exact(numbers, data, offset)")
    lines.append(f"{_pick(slice(0, len(run.packing.codes)))} = numbers")
    first = 0
    for name, kind in run.fields:
        lines.append(f"record.{name} = {_pick(kind.place(first))}")
        first += len(kind.packing.codes)
    return [*lines, f"offset += {size}"]


def _read_field(name: str, kind: Any, step: str, scope: dict[str, Any]) -> list[str]:
    scope[step] = kind.read
    return [
        "reader.offset = offset",
        f"record.{name} = {step}(reader, record)",
        "offset = reader.offset",
    ]


class Unusual(int):
    """A stored number that differs from `usual`, which its record implied when it was read."""

    usual: int


def _unusual(stored: int, usual: int) -> Unusual:
    number = Unusual(stored)
    number.usual = usual
    return number


def name_part(error: FormatError, record: Any) -> None:
    if error.part is None and record.noun:
        name = getattr(record, "name", "")
        error.part = f'{record.noun} "{name[:80]}"' if name else record.noun


def compile_reader(
    cls: type,
    steps: Sequence[Step],
    factories: Sequence[tuple[str, Callable[[], object]]],
    stated: dict[str, Callable[[Any], int]],
    checked: bool,
) -> Callable[..., Any]:
    """The `read` of a record's Kind. `factories` fill the fields that a file may lack."""
    scope: dict[str, Any] = {"isnan": isnan, "unusual": _unusual, "name_part": name_part}
    scope |= {"new": object.__new__, "cls": cls, "FormatError": FormatError}
    scope |= {f"default_{name}": factory for name, factory in factories}
    body = [f"record.{name} = default_{name}()" for name, _ in factories]
    body += [*_body(steps, _read_run, _read_field, scope), "reader.offset = offset"]
    for name, usual_of in stated.items():
        scope[f"usual_{name}"] = usual_of
        body.append(f"if record.{name} != (usual := usual_{name}(record)):")
        body.append(f"    record.{name} = unusual(record.{name}, usual)")
    lines = [
        "data = reader.data; start = offset = reader.offset; end = reader.end",
        "record = new(cls)",
        "try:",
        *_indented(body + ["record.check()"] * checked),
        "except FormatError as error:",
        "    error.offset = start if error.offset is None else error.offset",
        "    name_part(error, record)",
        "    raise",
        "return record",
    ]
    return _function("read_record", "reader, owner", lines, scope)


def _spread(name: str, kind: Kind) -> str:
    if isinstance(kind, Scalar):
        return f"record.{name}"
    return f"*chain(*record.{name})" if isinstance(kind, Matrix) else f"*record.{name}"


def _write_run(run: Run, step: str, scope: dict[str, Any]) -> list[str]:
    scope |= {step: run.packing.struct.pack, f"{step}_slowly": run.write_one_by_one}
    lines = [f"numbers = ({', '.join(_spread(*field) for field in run.fields)},)"]
    if "f" in run.packing.codes:
        lines.append("if isnan(sum(numbers, 0.0)): raise ValueError")
    lines.append(f"out += {step}(*numbers)")
    return ["try:", *_indented(lines), "except unusual:", f"    {step}_slowly(out, record)"]


def _write_field(name: str, kind: Any, step: str, scope: dict[str, Any]) -> list[str]:
    scope[step] = kind.write
    return [f"{step}(out, record.{name}, record)"]


def compile_writer(
    steps: Sequence[Step], derived: dict[str, Callable[[Any], int]], checked: bool
) -> Callable[..., None]:
    """The `write` of a record's Kind. Numbers that are `derived` anew go on a copy."""
    unusual = (struct.error, OverflowError, TypeError, ValueError)
    scope: dict[str, Any] = {"isnan": isnan, "chain": chain, "unusual": unusual, "copy": copy}
    scope |= {"FormatError": FormatError, "name_part": name_part}
    body = []
    for name, compute in derived.items():
        scope[f"derive_{name}"] = compute
        body.append(f"if (number := derive_{name}(record)) != record.{name}:")
        body.append(f"    record = copy(record); record.{name} = number")
    body += ["record.check()"] * checked + _body(steps, _write_run, _write_field, scope)
    lines = [
        "try:",
        *_indented(body or ["pass"]),
        "except FormatError as error:",
        "    name_part(error, record)",
        "    raise",
    ]
    return _function("write_record", "out, record, owner", lines, scope)
