"""Shows how far a long job has come, and what it has done."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import bpy

Step = TypeVar("Step")


def with_progress(steps: Sequence[Step]) -> Iterator[Step]:
    manager = bpy.context.window_manager
    manager.progress_begin(0, max(len(steps), 1))
    try:
        for done, step in enumerate(steps):
            manager.progress_update(done)
            yield step
    finally:
        manager.progress_end()


def redraw() -> None:
    """Blender does not redraw when Python sets a property of ours."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()
