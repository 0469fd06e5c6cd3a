"""Measuring, and printing the results as Markdown tables."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

import bpy

Job = Callable[[], object]


def empty_scene() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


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


def best(job: Job, repeats: int) -> float:
    return min(seconds(job) for _ in range(repeats))


def in_and_out(load: Job, save: Job, repeats: int, prepare: Job = lambda: None) -> list[float]:
    """The best time of each, from an empty scene. An import includes Blender's first update."""

    def load_and_show() -> None:
        load()
        bpy.context.view_layer.update()

    runs = []
    for _ in range(repeats):
        with silenced():
            empty_scene()
            prepare()
            bpy.context.view_layer.update()
        runs.append((seconds(load_and_show), seconds(save)))
    return [min(times) for times in zip(*runs, strict=True)]


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def milliseconds(time: float) -> str:
    return f"{time * 1000:,.0f} ms" if time >= 0.01 else f"{time * 1000:.1f} ms"
