"""How much of the time is Blender's own, from native stacks that py-spy samples."""

import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .peers import Bench, ours
from .timing import Trip, row, silenced

_SAMPLING = "record --native --format raw --rate 100 --duration 30"
_CASES = (
    "*.nif",
    "giant.pkmdl",
    "demon.long.ani",
    "*.col",
    "*.dff",
    "hum_scrollwriting_256.asc",
    "armor_worker.mdm",
)
_PYTHON_FRAME = re.compile(r"(?:\.py|>):\d+\)")
_BLENDER_FRAME = "(__init__.so)"
"""The library of the `bpy` module, on Linux."""


def _in(trip: Trip) -> None:
    trip.show()


def _out(trip: Trip) -> None:
    trip.save()


def _round_trips(trips: list[Trip]) -> None:
    with silenced():
        for trip in trips:
            trip.clear()
            _in(trip)
            _out(trip)


def _samples(recorded: Path) -> Iterator[tuple[str, bool]]:
    """The step of each, and whether Blender's code runs under its innermost line of Python."""
    for line in recorded.read_text().splitlines():
        stack, _, count = line.rpartition(" ")
        if step := re.search(r";_(in|out) \(", stack):
            yield from [(step[1], _BLENDER_FRAME in _PYTHON_FRAME.split(stack)[-1])] * int(count)


def blenders_own(bench: Bench) -> None:
    recorded = bench.scratch / "stacks.txt"
    command = ["py-spy", *_SAMPLING.split(), "--pid", str(os.getpid()), "--output", str(recorded)]
    load_demon = partial(ours()[0], filepath=str(bench.file("demon.pkmdl")))
    for pattern in _CASES:
        paths = bench.bare_nifs if pattern == "*.nif" else bench.files(pattern)
        prepare = [load_demon] if pattern.endswith(".ani") else []
        trips = [bench.trip(ours(), path, *prepare) for path in paths]
        _round_trips(trips)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as sampler:
            while sampler.poll() is None:
                _round_trips(trips)
        if sampler.returncode:
            raise SystemExit("py-spy could not sample this process. It may need root")
        counts = Counter(_samples(recorded))
        shares = (counts[s, True] / (counts[s, True] + counts[s, False]) for s in ("in", "out"))
        row(f"`{pattern}`", *(f"{share:.0%}" for share in shares))
