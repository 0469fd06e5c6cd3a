"""How much of the time is Blender's own, from native stacks that Linux's `perf` samples."""

import os
import signal
import subprocess
import time
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy

from .peers import Bench, ours
from .timing import empty_scene, row, silenced

_SAMPLES_A_SECOND = 500
_SECONDS_A_CASE = 3
_CASES = (
    "*.nif",
    "giant.pkmdl",
    "demon.long.ani",
    "*.col",
    "*.dff",
    "hum_scrollwriting_256.asc",
    "armor_worker.mdm",
)
_STEPS = ("between", "in", "out")


@contextmanager
def _recording(output: Path) -> Iterator[None]:
    options = f"-q -e cpu-clock -F {_SAMPLES_A_SECOND} -k monotonic --call-graph dwarf,8192"
    command = ["perf", "record", *options.split(), "-t", str(os.getpid()), "-o", str(output)]
    with subprocess.Popen(command) as perf:
        time.sleep(2)  # It says nothing when it has started.
        try:
            yield
        finally:
            perf.send_signal(signal.SIGINT)


def _samples(recorded: Path) -> Iterator[tuple[float, bool]]:
    """The time of each, and whether Blender's code is nearer to its top than Python's loop."""
    command = ["perf", "script", "--no-inline", "-F", "time,ip,sym,dso", "-i", str(recorded)]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    blender = str(Path(bpy.utils.resource_path("LOCAL")).parent)
    for sample in text.strip().split("\n\n"):
        moment, _, stack = sample.partition(":")
        yield float(moment), blender in stack.partition("_PyEval_EvalFrame")[0]


def _round_trip(bench: Bench, path: Path) -> list[float]:
    """The moments before the import, between it and the export, and after that."""
    load, save = ours()
    empty_scene()
    bench.clear_outputs()
    if path.suffix == ".ani":
        load(filepath=str(bench.file("demon.pkmdl")))
    start = time.monotonic()
    load(filepath=str(path))
    bpy.context.view_layer.update()
    middle = time.monotonic()
    save(filepath=str(bench.output(path)))
    return [start, middle, time.monotonic()]


def blenders_own(bench: Bench) -> None:
    recorded = bench.scratch / "perf.data"
    for pattern in _CASES:
        paths = bench.bare_nifs if pattern == "*.nif" else bench.files(pattern)
        moments: list[float] = []
        with silenced():
            for path in paths:
                _round_trip(bench, path)
            with _recording(recorded):
                while not moments or moments[-1] - moments[0] < _SECONDS_A_CASE:
                    moments += [moment for path in paths for moment in _round_trip(bench, path)]
        counts = Counter(
            (_STEPS[bisect(moments, moment) % 3], in_blender)
            for moment, in_blender in _samples(recorded)
        )
        shares = (counts[s, True] / (counts[s, True] + counts[s, False]) for s in ("in", "out"))
        row(f"`{pattern}`", *(f"{share:.0%}" for share in shares))
