"""Runs files through Blender, with the progress and summary that convert and preview share."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from ..core.errors import FormatError
from ..core.report import counted
from .console import FAILED, FINE, say
from .flags import with_flags
from .inputs import Input
from .pool import Pool
from .tasks import Outcome, Task

_BAR_WIDTH = 30
_SECONDS_BETWEEN_LINES = 10


class Progress:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self, total: int) -> None:
        self.total = total
        self._started = self._last_line = time.monotonic()
        self._shown = 0

    def show(self, done: int) -> None:
        if self.total < 2:
            return
        now, filled = time.monotonic(), _BAR_WIDTH * done // self.total
        line = f"[{'#' * filled:<{_BAR_WIDTH}}] {done:,}/{self.total:,}"
        if done:
            line += f", {(now - self._started) * (self.total - done) / done:.0f} s left"
        if sys.stderr.isatty():
            self._shown = len(line)
            print(line, end="", file=sys.stderr, flush=True)
        elif now - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = now
            say(line)

    def clear(self) -> None:
        if self._shown:
            print(f"\r{' ' * self._shown}\r", end="", file=sys.stderr, flush=True)
            self._shown = 0


class Batch:
    def __init__(self, inputs: Sequence[Input], tasks: Sequence[Task]) -> None:
        self.inputs = inputs
        self.tasks = tasks
        self.done = 0
        self.warned = 0
        self.skipped: dict[str, list[Path]] = defaultdict(list)
        self.failed: list[Path] = []

    def run(self, jobs: int, timeout: float, accept: Callable[[Task, Outcome], None]) -> None:
        """`accept` takes the files of each task that succeeds, and may raise FormatError."""
        progress = Progress(len(self.tasks))
        try:
            with Pool(self.tasks, jobs, timeout) as pool:
                progress.show(0)
                for index, outcome in enumerate(pool.outcomes()):
                    progress.clear()
                    self._settle(self.inputs[index], self.tasks[index], outcome, accept)
                    progress.show(index + 1)
        finally:
            progress.clear()

    def _settle(
        self, source: Input, task: Task, outcome: Outcome, accept: Callable[[Task, Outcome], None]
    ) -> None:
        if outcome.skip_reason and not source.named:
            self.skipped[outcome.skip_reason].append(source.path)
            return
        for message in outcome.messages:
            say(f"{source.path}: {with_flags(message)}")
        try:
            if outcome.error:
                raise FormatError(outcome.error)
            accept(task, outcome)
        except FormatError as error:
            say(f"error: {with_flags(str(error))}")
            self.failed.append(source.path)
        else:
            self.done += 1
            self.warned += any(message.startswith("warning") for message in outcome.messages)

    def summarise(self, verb: str) -> int:
        """Returns the exit status."""
        if len(self.inputs) > 1 or not self.inputs[0].named:
            groups = {f"Skipped, {reason}": paths for reason, paths in self.skipped.items()}
            for heading, paths in (groups | {"Failed": self.failed}).items():
                for line in [f"{heading}:", *(f"  {path}" for path in paths)] if paths else ():
                    say(line)
            say(
                f"{counted(self.done, 'file')} {verb} ({self.warned:,} with warnings), "
                f"{sum(map(len, self.skipped.values())):,} skipped, {len(self.failed):,} failed"
            )
        return FAILED if self.failed or not self.done else FINE
