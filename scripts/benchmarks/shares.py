"""Where the time goes, by sampling the stack. Needs a system with interval timers."""

import signal
from collections import Counter
from functools import partial
from pathlib import Path
from time import perf_counter
from types import FrameType

import bpy
from oldbones.addon import export_file, import_file

from .peers import Bench
from .timing import Job, empty_scene, row, silenced

_INTERVAL = 0.0005
_CASES = ("*.nif", "demon.long.ani", "*.col", "hum_scrollwriting_256.asc", "armor_worker.mdm")


def _sample(job: Job, spent: Counter[str]) -> None:
    """Time inside a call to Blender counts for the layer that made the call."""
    last = perf_counter()

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal last
        while frame and not frame.f_globals.get("__name__", "").startswith("oldbones."):
            frame = frame.f_back
        layer = frame.f_globals["__name__"].split(".")[1] if frame else "addon"
        now = perf_counter()
        spent[layer] += round((now - last) * 1e6)
        last = now

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, _INTERVAL, _INTERVAL)
    job()
    signal.setitimer(signal.ITIMER_REAL, 0)


def _open(path: Path) -> None:
    import_file(path, animations=False)
    bpy.context.view_layer.update()


def layers(bench: Bench) -> None:
    for pattern in _CASES:
        spent_in, spent_out = Counter[str](), Counter[str]()
        for path in bench.files(pattern) * bench.repeats:
            with silenced():
                empty_scene()
            if path.suffix == ".ani":
                _open(bench.file("demon.pkmdl"))
            _sample(partial(_open, path), spent_in)
            _sample(partial(export_file, bench.scratch / path.name), spent_out)
        shares = (f"{each['addon'] / each.total():.0%}" for each in (spent_in, spent_out))
        row(f"`{pattern}`", *shares)
