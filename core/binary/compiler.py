"""Turns a layout into one straight function that reads it, much as dataclasses makes __init__.

A loop over the fields would spend longer on dispatch than on reading. The source holds nothing but
the names of declared fields; no byte of a file ever reaches it.
"""

from collections.abc import Callable, Sequence
from math import isnan
from typing import Any

from .kinds import Reader
from .numbers import Run

#: A field's name, its kind and its condition; or no name and a Run.
Step = tuple[str, Any, Callable[[Any], object] | None]


def _pick(place: int | slice | list[slice]) -> str:
    if isinstance(place, list):
        return f"({', '.join(map(_pick, place))},)"
    return (
        f"numbers[{place.start}:{place.stop}]" if isinstance(place, slice) else f"numbers[{place}]"
    )


def _run_lines(run: Run, step: str) -> list[str]:
    lines = [
        "start = reader.offset",
        f"reader.offset = end = start + {run.packing.size}",
        "if end > reader.end:",
        f"    reader.offset = start; raise reader.cut_off(end - start, {run.noun!r})",
        f"numbers = {step}.unpack_from(data, start)",
    ]
    if "f" in run.packing.codes:
        lines.append(f"if isnan(sum(numbers)): numbers = {step}_exact(numbers, data, start)")
    first = 0
    for name, kind in run.fields:
        lines.append(f"record.{name} = {_pick(kind.place(first))}")
        first += len(kind.packing.codes)
    return lines


def compile_reader(steps: Sequence[Step]) -> Callable[[Reader, Any], None]:
    """A function that reads each step into the attributes of a record."""
    scope: dict[str, Any] = {"isnan": isnan}
    lines = ["data = reader.data"]
    for index, (name, kind, holds) in enumerate(steps):
        step = f"step{index}"
        if isinstance(kind, Run):
            scope |= {step: kind.packing.struct, f"{step}_exact": kind.packing.with_exact_nans}
            lines += _run_lines(kind, step)
        else:
            scope |= {step: kind.read, f"{step}_holds": holds}
            condition = f"if {step}_holds(record): " if holds else ""
            lines.append(f"{condition}record.{name} = {step}(reader, record)")
    exec("\n    ".join(["def read_fields(reader, record):", *lines]), scope)
    return scope["read_fields"]
