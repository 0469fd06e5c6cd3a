"""Turns a layout into straight functions that read and write it, as dataclasses makes __init__.

A loop over the fields would spend longer on dispatch than on the work. The source holds nothing but
the names of declared fields; no byte of a file ever reaches it.
"""

import struct
from collections.abc import Callable, Sequence
from itertools import chain
from math import isnan
from typing import Any

from .kinds import Kind, Reader
from .numbers import Matrix, Run, Scalar
from .sequences import Counted, Shortcut

#: A field's name, its kind and its condition; or no name and a Run.
Step = tuple[str, Any, Callable[[Any], object] | None]


def _pick(place: int | slice | list[slice]) -> str:
    if isinstance(place, list):
        return f"({', '.join(map(_pick, place))},)"
    return (
        f"numbers[{place.start}:{place.stop}]" if isinstance(place, slice) else f"numbers[{place}]"
    )


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _function(
    name: str, parameters: str, lines: list[str], scope: dict[str, Any]
) -> Callable[..., None]:
    exec("\n".join([f"def {name}({parameters}):", *_indented(lines or ["pass"])]), scope)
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
        if holds:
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
    first = 0
    for name, kind in run.fields:
        lines.append(f"record.{name} = {_pick(kind.place(first))}")
        first += len(kind.packing.codes)
    return [*lines, f"offset += {size}"]


def _shortcut_of(kind: Kind) -> Shortcut | None:
    owner = next(cls for cls in type(kind).__mro__ if "read" in vars(cls))
    return kind.shortcut() if isinstance(kind, Counted) and "shortcut" in vars(owner) else None


def _read_field(name: str, kind: Any, step: str, scope: dict[str, Any]) -> list[str]:
    scope[step] = kind.read
    call = [
        "reader.offset = offset",
        f"record.{name} = {step}(reader, record)",
        "offset = reader.offset",
    ]
    shortcut = _shortcut_of(kind)
    if shortcut is None:
        return call
    if kind.prefix is None:
        size, count, scope[f"{step}_count"] = 0, f"{step}_count(record)", kind.count_of
    else:
        size, scope[f"{step}_count"] = kind.prefix.size, kind.prefix.unpack_from
        count = f"{step}_count(data, offset)[0] if offset + {size} <= end else -1"
    scope |= {f"{step}_{key}": value for key, value in shortcut.names.items()}
    value = shortcut.expression.format_map({key: f"{step}_{key}" for key in shortcut.names})
    return [
        f"count = {count}",
        f"stop = offset + {size} + count * {shortcut.item_size}",
        "if count >= 0 and stop <= end:",
        *_indented([f"offset += {size}", f"record.{name} = {value}", "offset = stop"]),
        "else:",  # the kind's own reader words the refusal
        *_indented(call),
    ]


class Unusual(int):
    """A stored number that differs from `usual`, which its record implied when it was read."""

    usual: int


def _unusual(stored: int, usual: int) -> Unusual:
    number = Unusual(stored)
    number.usual = usual
    return number


def compile_reader(
    steps: Sequence[Step], stated: dict[str, Callable[[Any], int]]
) -> Callable[[Reader, Any], None]:
    """A function that reads each step into the attributes of a record, and marks unusual ones."""
    scope: dict[str, Any] = {"isnan": isnan, "unusual": _unusual}
    lines = ["data = reader.data; view = reader.view; offset = reader.offset; end = reader.end"]
    lines += _body(steps, _read_run, _read_field, scope)
    lines.append("reader.offset = offset")
    for name, usual_of in stated.items():
        scope[f"usual_{name}"] = usual_of
        lines.append(f"if record.{name} != (usual := usual_{name}(record)):")
        lines.append(f"    record.{name} = unusual(record.{name}, usual)")
    return _function("read_fields", "reader, record", lines, scope)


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


def _write_field(name: str, kind: Kind, step: str, scope: dict[str, Any]) -> list[str]:
    scope[step] = kind.write
    return [f"{step}(out, record.{name}, record)"]


def compile_writer(steps: Sequence[Step]) -> Callable[[bytearray, Any], None]:
    """A function that appends each step of a record."""
    unusual = (struct.error, OverflowError, TypeError, ValueError)
    scope: dict[str, Any] = {"isnan": isnan, "chain": chain, "unusual": unusual}
    lines = _body(steps, _write_run, _write_field, scope)
    return _function("write_fields", "out, record", lines, scope)
