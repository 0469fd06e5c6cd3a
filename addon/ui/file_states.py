"""Which of the active model's files are edited, and which have changed on disk.

Finding out takes an export, so it waits for a pause in the user's work, and where a model is slow
to export, for the Refresh button.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from ...core.errors import FormatError
from ...core.files.disk import in_archive
from ...core.files.plan import Step
from ..blender.progress import redraw
from ..exporting.sources import source_plan
from ..scope import choose_scope
from .active_model import overview

_PAUSE = 1.0
_QUICK = 0.25
"""Seconds that an export may take without being asked for."""
_QUICK_OBJECTS = 500
_JOBS = ("RENDER", "RENDER_PREVIEW", "OBJECT_BAKE", "SHADER_COMPILATION")
"""An export may have to wait for these, and the window with it."""


@dataclass(frozen=True)
class FileState:
    path: Path
    text: str
    is_conflict: bool
    changed_on_disk: bool


@dataclass
class States:
    source: Path | None = None
    files: list[FileState] = field(default_factory=list)
    """Of the model's files, those of which there is something to say."""
    problem: str = ""
    stamps: dict[Path, object] = field(default_factory=dict)
    touched: float = 0.0
    """When Blender's data last changed, or 0 if not since this was worked out."""

    @property
    def is_stale(self) -> bool:
        return bool(self.touched) or any(_stamp(at) != old for at, old in self.stamps.items())


_states = States()
_slow: set[Path | None] = set()
"""The models whose last export was not quick."""


def _stamp(path: Path) -> object:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _state(step: Step, is_spared: bool) -> FileState:
    words = {
        "new": step.output.known is None,
        "edited": step.is_edited and step.output.known is not None,
        "changed on disk": step.changed_on_disk,
        "name taken": bool(step.conflict) and not step.changed_on_disk,
        "missing": step.theirs is None and step.output.known is not None and not is_spared,
    }
    text = ", ".join(word for word, holds in words.items() if holds)
    return FileState(step.path, text, bool(step.conflict), step.changed_on_disk)


def refresh() -> None:
    global _states
    states, started = States(overview().source), time.perf_counter()
    try:
        source = states.source
        steps = source_plan(choose_scope()) if source else []
        # The Mod Folder has none of the game's files until they are edited.
        is_spared = source is not None and (in_archive(source) or steps[0].output.path != source)
        states.files = [state for step in steps if (state := _state(step, is_spared)).text]
        states.stamps = {step.path: _stamp(step.path) for step in steps}
    except FormatError as error:
        error.path = error.path and Path(error.path).name  # The panel is narrow.
        states.problem = str(error)
    # An export evaluates copies, which must not count as the user's next edit.
    bpy.context.view_layer.update()
    _slow.discard(states.source)
    if time.perf_counter() - started > _QUICK:
        _slow.add(states.source)
    _states = states
    redraw()


def refreshes_itself() -> bool:
    is_cheap = overview().source not in _slow and len(bpy.context.scene.objects) < _QUICK_OBJECTS
    return is_cheap and bpy.context.mode in ("OBJECT", "POSE")


def current() -> States:
    """For drawing. It may be stale, and then a refresh is on its way if that is cheap."""
    source = overview().source
    states = _states if _states.source == source else States(source, touched=_states.touched or 1)
    is_due = states.is_stale and refreshes_itself()
    if is_due and not bpy.app.timers.is_registered(_refresh_in_a_pause):
        bpy.app.timers.register(_refresh_in_a_pause, first_interval=_PAUSE)
    return states


def _refresh_in_a_pause() -> float | None:
    windows = bpy.context.window_manager.windows
    is_busy = any(each.modal_operators or each.screen.is_animation_playing for each in windows)
    is_busy = is_busy or any(map(bpy.app.is_job_running, _JOBS))
    if is_busy or time.monotonic() - _states.touched < _PAUSE:
        return _PAUSE
    if refreshes_itself():
        refresh()
    return None


def touch(*_: Any) -> None:
    _states.touched = time.monotonic()


def _forget(*_: Any) -> None:
    global _states
    _states = States()


HANDLERS = (
    *((event, touch) for event in ("depsgraph_update_post", "undo_post", "redo_post")),
    ("load_post", _forget),
)
TIMERS = (_refresh_in_a_pause,)
