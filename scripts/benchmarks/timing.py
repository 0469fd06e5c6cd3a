"""Measuring, and printing the results as Markdown tables."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

Job = Callable[[], object]
Times = NDArray[np.float64]


def empty_scene() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def update() -> None:
    bpy.context.view_layer.update()


@contextmanager
def silenced() -> Iterator[None]:
    """Blender and the other tools print as they work, also from C."""
    sys.stdout.flush()
    kept = os.dup(1)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def seconds(job: Job) -> float:
    gc.collect()
    with silenced():
        start = perf_counter()
        job()
        return perf_counter() - start


def best(jobs: Sequence[Job], repeats: int) -> Times:
    """The jobs take turns, so that a machine whose speed drifts is fair to all of them."""
    return np.min([[seconds(job) for job in jobs] for _ in range(repeats)], axis=0)


class Trip(NamedTuple):
    """From an empty scene, through Blender and out again."""

    load: Job
    save: Job
    prepare: Job = lambda: None

    def show(self) -> None:
        """An import includes Blender's first update."""
        self.load()
        update()

    def clear(self) -> None:
        with silenced():
            empty_scene()
            self.prepare()
            update()


def in_and_out(trips: Sequence[Trip], repeats: int) -> Times:
    """The best time in and out of each. They take turns as in `best`."""
    steps = [step for trip in trips for step in (trip.clear, trip.show, trip.save)]
    return best(steps, repeats).reshape(-1, 3)[:, 1:]


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def milliseconds(time: float) -> str:
    return f"{time * 1000:,.0f} ms" if time >= 0.01 else f"{time * 1000:.1f} ms"
