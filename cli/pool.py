"""Long-lived Blender processes, so that no file can crash or hang the command itself."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread

from ..core.errors import FormatError
from .tasks import REPLY_MARK, WORKER_FLAG, Outcome, Task, drafting

TASKS_PER_WORKER = 500
"""Blender keeps a little memory from each file, so a worker is replaced after this many."""
START_SECONDS = 300

_PACKAGE = __name__.removesuffix(".cli.pool")
_STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]

Replies = SimpleQueue[tuple["_Worker", bytes | None]]


def _command_line() -> list[str]:
    """Starts another of whichever Blender is at hand."""
    if (bpy := sys.modules.get("bpy")) and bpy.app.binary_path:
        start = [bpy.app.binary_path, "--background", "--addons", _PACKAGE]
        return [*start, "--command", "oldbones", WORKER_FLAG]
    if not bpy and not find_spec("bpy"):
        raise FormatError(
            "this command needs Blender. Install Oldbones with its extra [blender], "
            "or run: blender --background --command oldbones"
        )
    # Scripts in the current folder, which may be a stranger's mod, must not stand in for modules.
    safe_path = [] if Path(__file__).parents[2] == Path.cwd() else ["-P"]
    return [sys.executable, *safe_path, "-m", f"{_PACKAGE}.cli.blender.worker"]


class _Worker:
    def __init__(self, folder: Path, replies: Replies) -> None:
        with drafting():
            folder.mkdir()
            (folder / "log").touch()
        self.folder = folder
        self.index: int | None = None
        """Of the task in hand. None while Blender starts."""
        self.served = 0
        self.deadline = time.monotonic() + START_SECONDS
        environment = dict.fromkeys(("TMPDIR", "TEMP"), str(folder))
        with (folder / "log").open("wb") as log:
            self.process = subprocess.Popen(
                _command_line(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={"OPENBLAS_NUM_THREADS": "1", **os.environ, **environment},
                # Ctrl-C then reaches only the command, which stops its workers itself.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # On Windows.
            )
        Thread(target=self._listen, args=[replies], daemon=True).start()

    def _listen(self, replies: Replies) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                if line.startswith(REPLY_MARK) and line.endswith(b"\n"):
                    replies.put((self, line.removeprefix(REPLY_MARK)))
        replies.put((self, None))

    def give(self, index: int, task: Task, seconds: float) -> None:
        assert self.process.stdin
        self.index, self.deadline = index, time.monotonic() + seconds
        self.served += 1
        with suppress(OSError):  # The listener reports a worker that has died.
            self.process.stdin.write(json.dumps(asdict(task)).encode() + b"\n")
            self.process.stdin.flush()

    def last_words(self) -> str:
        lines = (self.folder / "log").read_text(errors="replace").strip().splitlines()
        return lines[-1] if lines else "it gave no reason"

    def stop(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()
        shutil.rmtree(self.folder, ignore_errors=True)


class Pool:
    """Leaving the `with` block, for whatever reason, leaves no process and no temporary file."""

    def __init__(self, tasks: Sequence[Task], jobs: int, timeout: float) -> None:
        self.tasks = tasks
        self.jobs = jobs
        self.timeout = timeout
        self._waiting = deque(range(len(tasks)))
        self._finished: dict[int, Outcome] = {}
        self._workers: list[_Worker] = []
        self._started = 0
        self._replies: Replies = SimpleQueue()
        self._cleanup = ExitStack()

    def __enter__(self) -> "Pool":
        with drafting():
            scratch = TemporaryDirectory(prefix="oldbones-", ignore_cleanup_errors=True)
        self._folder = Path(self._cleanup.enter_context(scratch))
        for number in _STOP_SIGNALS:
            old = signal.getsignal(number)
            if old != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, _interrupt)
                self._cleanup.callback(signal.signal, number, old or signal.SIG_DFL)
        return self

    def __exit__(self, *_: object) -> None:
        with self._cleanup:
            for worker in self._workers:
                worker.stop()

    def outcomes(self) -> Iterator[Outcome]:
        """In the order of the tasks. An outcome's files last until the next one is asked for."""
        for index in range(len(self.tasks)):
            while index not in self._finished:
                self._hire()
                self._wait()
            yield self._finished.pop(index)
            shutil.rmtree(self._folder / str(index), ignore_errors=True)

    def _hire(self) -> None:
        starting = sum(worker.index is None for worker in self._workers)
        for _ in range(min(self.jobs - len(self._workers), len(self._waiting) - starting)):
            self._started += 1
            self._workers.append(_Worker(self._folder / f"worker{self._started}", self._replies))

    def _wait(self) -> None:
        first = min(self._workers, key=lambda worker: worker.deadline)
        try:
            # Short waits, since Windows does not interrupt one for Ctrl-C.
            worker, reply = self._replies.get(timeout=0.2)
        except Empty:
            worker, reply = None, None
        if worker in self._workers and worker is not None:
            if reply is None:
                self._lose(worker, f"Blender crashed on this file ({_ending(worker.process)})")
            else:
                self._receive(worker, reply)
        if first in self._workers and first.deadline < time.monotonic() and self._replies.empty():
            self._lose(first, f"not finished after {self.timeout:g} s. --timeout allows longer")

    def _receive(self, worker: _Worker, reply: bytes) -> None:
        if worker.index is not None:
            self._finished[worker.index] = Outcome(**json.loads(reply))
        if self._waiting and worker.served < TASKS_PER_WORKER:
            index = self._waiting.popleft()
            task = replace(self.tasks[index], folder=str(self._folder / str(index)))
            worker.give(index, task, self.timeout)
        else:
            self._dismiss(worker)

    def _lose(self, worker: _Worker, cause: str) -> None:
        if worker.index is None:
            raise FormatError(f"Blender did not start: {worker.last_words()}")
        self._finished[worker.index] = Outcome(error=f"{self.tasks[worker.index].source}: {cause}")
        self._dismiss(worker)

    def _dismiss(self, worker: _Worker) -> None:
        worker.stop()
        self._workers.remove(worker)


def _interrupt(*_: object) -> None:
    # A second Ctrl-C must not cut the tidying short.
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _ending(process: subprocess.Popen[bytes]) -> str:
    process.kill()
    status = process.wait()
    return (status < 0 and signal.strsignal(-status)) or f"exit status {status}"
